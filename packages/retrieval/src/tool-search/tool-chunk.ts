import type { ToolDefinition } from '@keelson/core';
import { isObject } from '@keelson/core/extend';
import type { Chunk } from '../indexes/search-index.ts';

/** Embedding models limit their input, and the start of a description states what the tool does. */
const MAX_EMBEDDED_CHARS = 2000;
const NESTING_KEYWORDS = ['items', 'prefixItems', 'additionalProperties', 'anyOf', 'oneOf', 'allOf'];

/** Yields the property names, descriptions and enumerated strings of a JSON Schema, at any depth. */
function* listSchemaTexts(schema: unknown): Generator<string> {
  if (!isObject(schema)) return;
  for (const value of [schema.description, schema.enum, schema.const].flat()) {
    if (typeof value === 'string') yield value;
  }
  for (const schemasByName of [schema.properties, schema.$defs, schema.definitions].filter(isObject)) {
    for (const [name, subschema] of Object.entries(schemasByName)) {
      yield name;
      yield* listSchemaTexts(subschema);
    }
  }
  for (const subschema of NESTING_KEYWORDS.flatMap((keyword) => schema[keyword])) yield* listSchemaTexts(subschema);
}

export const toToolChunk = ({ name, description, inputSchema }: ToolDefinition): Chunk => ({
  title: name,
  text: description,
  context: [...listSchemaTexts(inputSchema)].join('\n'),
});

export const toEmbeddingInput = ({ name, description }: ToolDefinition): string =>
  `${name.replace(/[_-]+/g, ' ')}: ${description}`.slice(0, MAX_EMBEDDED_CHARS);

// Reads the files that a crew's settings name, other than included crews.
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { KeelsonError } from '@keelson/core';
import { getErrorMessage, isObject } from '@keelson/core/extend';
import { listMcpServers } from '@keelson/tools/mcp';
import { type ParseError, parse, printParseErrorCode } from 'jsonc-parser';
import { ConfigError } from './diagnostics.ts';
import { type Extensions, getPluginExtensions } from './extensions.ts';
import { parseYamlSource, readTextFile } from './source.ts';

/** Parses JSON that may have comments and trailing commas, as editors allow. */
function parseJsonFile(text: string, file: string): unknown {
  const errors: ParseError[] = [];
  const value: unknown = parse(text, errors, { allowTrailingComma: true });
  if (!errors[0]) return value;
  const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
  const position = { file, line: lines.length, column: (lines.at(-1) as string).length + 1 };
  const isFence = text.startsWith('```', errors[0].offset);
  const syntaxReason = isFence ? 'this is a Markdown fence. Remove it' : printParseErrorCode(errors[0].error);
  const reason = text.trim() ? syntaxReason : 'the file is empty';
  throw new ConfigError([{ ...position, path: '', message: `Invalid JSON: ${reason}.` }]);
}

/** Parses the text of a JSON file, or otherwise YAML. Throws a `ConfigError` with the position of a syntax error. */
export function parseDataFile(text: string, file: string): unknown {
  if (/\.jsonc?$/i.test(file)) return parseJsonFile(text, file);
  const { data, problems } = parseYamlSource(text, file);
  if (problems.length > 0) throw new ConfigError(problems);
  return data;
}

export function readSchemaFile(file: string): Record<string, unknown> {
  const schema = parseDataFile(readTextFile(file), file);
  if (isObject(schema)) return schema;
  throw new ConfigError([{ file, path: '', message: 'The file must contain a JSON Schema object.' }]);
}

export const readMcpServerNames = (file: string): string[] =>
  listMcpServers(parseJsonFile(readTextFile(file), file), file);

/** A `Config` loads synchronously, so the module cannot use top-level `await`. */
export function loadPluginFile(file: string): Extensions {
  const path = resolve(file);
  let pluginModule: object;
  try {
    pluginModule = createRequire(path)(path);
  } catch (cause) {
    const reason =
      (cause as NodeJS.ErrnoException)?.code === 'ERR_REQUIRE_ASYNC_MODULE'
        ? 'it uses top-level await. Await inside its functions, or load it with --plugin.'
        : getErrorMessage(cause).split('\nRequire stack')[0];
    throw new KeelsonError('invalid_config', `The plugin ${file} failed to load: ${reason}`, { cause });
  }
  return getPluginExtensions(pluginModule, file);
}

import { parseModelJson } from '../common/exact-json.ts';
import { exceedsMaxDepth, MAX_JSON_DEPTH } from '../common/json.ts';
import type { RequestSettings } from '../context-window/overflow.ts';
import { withSchemaInstructions } from '../schema/instructions.ts';
import { validateWithRepair } from '../schema/repair.ts';
import type { ValidationResult } from '../schema/schema.ts';
import type { Validator } from '../schema/validator.ts';

/**
 * Requests JSON output. Some servers call no tool once a format is set, so a request with tools gets only instructions,
 * and the native format is added when the output must be corrected.
 */
export function withOutputSchema(
  settings: RequestSettings,
  { format }: Validator,
  isNative: boolean,
  isCorrection: boolean,
): RequestSettings {
  if (isNative && !settings.tools && !settings.providerTools) return { ...settings, responseFormat: format };
  const withInstructions = { ...settings, system: withSchemaInstructions(settings.system, format.schema) };
  return isNative && isCorrection
    ? { ...withInstructions, responseFormat: format, toolChoice: 'none' }
    : withInstructions;
}

/** Returns the value of a response that is JSON, or else the values of its code fences, the last one first. */
function parseCandidates(text: string): unknown[] {
  const value = parseModelJson(text);
  if (value !== undefined) return [value];
  // A fence begins or ends a line; inside a JSON string, no backticks can do either.
  const sections = text.split(/^[ \t]*```[\w-]*|```[\w-]*[ \t\r]*$/m).slice(1);
  return sections
    .map(parseModelJson)
    .filter((candidate) => candidate !== undefined)
    .reverse();
}

/**
 * Returns the value between the first and the last bracket of `text`. There is none if the text has a second value or
 * an incomplete one. A value without strings, such as the citation `[1]`, may be part of the prose.
 */
function parseEmbeddedJson(text: string): unknown {
  const end = Math.max(...Array.from('{}[]', (bracket) => text.lastIndexOf(bracket))) + 1;
  const json = text.slice(text.search(/[{}[\]]/), end);
  return json.includes('"') ? parseModelJson(json) : undefined;
}

/** Parses and validates the JSON in a response: bare, in a code fence, or as the only value in other text. */
export async function parseStructuredOutput(text: string, validator: Validator): Promise<ValidationResult> {
  const candidates = parseCandidates(text);
  const embedded = candidates.length === 0 ? parseEmbeddedJson(text) : undefined;
  if (embedded !== undefined) candidates.push(embedded);
  let errors: string[] | undefined;
  for (const candidate of candidates) {
    if (exceedsMaxDepth(candidate)) return { errors: [`it is nested more than ${MAX_JSON_DEPTH} levels deep`] };
    const result = await validateWithRepair(validator, candidate, candidates.length === 1);
    if (!result.errors) return { value: result.value };
    errors ??= result.errors;
  }
  const hasProse = /[{[]/.test(text) && !/^[{[].*[}\]]$/s.test(text.trim());
  return {
    errors: errors ?? [
      hasProse ? 'it is not valid JSON: it is incomplete, or has text around it' : 'it is not valid JSON',
    ],
  };
}

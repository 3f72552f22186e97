import { isObject } from '@keelson/core/extend';

export interface ParsedSkill {
  readonly name: string | undefined;
  readonly description: string;
  readonly compatibility: string | undefined;
  /** Whether the author has reserved the skill for people, with `disable-model-invocation: true`. */
  readonly isHidden: boolean;
  readonly instructions: string;
}

const DELIMITER = /^---\s*$/;
/** A top-level field whose value is not quoted and is no block scalar, with its indented continuation lines. */
const PLAIN_FIELD = /^([\w-]+):[ \t]+([^\s"'|>].*(?:\n[ \t]+\S.*)*)/gm;

/** Other clients accept `description: Use when: …`, which is not YAML. As a block scalar, any text is. */
const convertToBlockScalars = (source: string) =>
  source.replace(PLAIN_FIELD, (_, key, value: string) => `${key}: >-\n  ${value.replace(/\s*\n\s*/g, ' ')}`);

async function parseFrontMatter(source: string): Promise<Record<string, unknown>> {
  const { parseDocument } = await import('yaml');
  // The failsafe schema keeps every scalar a string, such as the name `2048`.
  const parse = (text: string) => parseDocument(text, { schema: 'failsafe' });
  const original = parse(source);
  const document = original.errors.length > 0 ? parse(convertToBlockScalars(source)) : original;
  if (document.errors.length > 0) throw new Error(`Its front matter is not valid YAML: ${original.errors[0]?.message}`);
  const fields: unknown = document.toJS();
  return isObject(fields) ? fields : {};
}

/** Returns a text field on one line, or `undefined` if it is missing or blank. */
function getTextField(fields: Record<string, unknown>, name: string): string | undefined {
  const value = fields[name] ?? '';
  if (typeof value !== 'string') throw new Error(`The field ${name} must be text. Put its value in quotes.`);
  return value.trim().replace(/\s+/g, ' ') || undefined;
}

/** Parses the text of a `SKILL.md` whose lines end in `\n`. Throws with the cause if it cannot be used. */
export async function parseSkill(text: string): Promise<ParsedSkill> {
  const lines = text.trimStart().split('\n');
  if (!DELIMITER.test(lines[0] ?? '')) throw new Error('It must start with YAML front matter, after a line of "---".');
  const endIndex = lines.findIndex((line, index) => index > 0 && DELIMITER.test(line));
  if (endIndex === -1) throw new Error('Its front matter must end with a line of "---".');
  // With the first delimiter, an error has the line number of the file. Text from a web page has no-break spaces.
  const fields = await parseFrontMatter(lines.slice(0, endIndex).join('\n').replaceAll('\u00a0', ' '));
  const description = getTextField(fields, 'description');
  if (!description) throw new Error('Its front matter has no description.');
  const { compatibility } = fields;
  return {
    name: getTextField(fields, 'name'),
    description,
    compatibility: typeof compatibility === 'string' ? compatibility.trim() : undefined,
    isHidden: /^true$/i.test(String(fields['disable-model-invocation'])),
    instructions: lines
      .slice(endIndex + 1)
      .join('\n')
      .trim(),
  };
}

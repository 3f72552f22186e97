import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { assertConfig, formatSuggestion, getErrorMessage } from '@keelson/core/extend';
import { EXIT } from '../exit-codes.ts';
import { formatRunCommand } from '../run-flags.ts';
import { TEMPLATES } from '../templates/templates.ts';
import { printStderr } from '../terminal/output.ts';

const SCHEMA_PATH = 'node_modules/keelson/packages/workflow/agents.schema.json';
const CONFIG_TEMPLATE = `runtime:
  name: demo
  llm_provider: anthropic # or openai, gemini, ollama, ...
  model: claude-haiku-4-5-20251001
  api_key: env:ANTHROPIC_API_KEY # from the environment, or from .env

task:
  input: Which message queue suits a small team?

tools: # "keelson tools list" shows them all
  - name: web_search
  - name: web_fetch

agents:
  - id: researcher
    role: researcher # or planner, writer, critic, executor, or any text
    goal: Find the main options, with sources.
    tools: [web_search, web_fetch]

  - id: writer
    role: writer
    goal: Recommend one, in a page.
    depends: [researcher]
`;

/** Finds the installed schema in `directory` or an ancestor. */
function findSchema(directory: string): string | undefined {
  const path = join(directory, SCHEMA_PATH);
  if (existsSync(path)) return path;
  return dirname(directory) === directory ? undefined : findSchema(dirname(directory));
}

/** Editors resolve `$schema` against the directory of `file`. */
function formatSchemaComment(file: string): string {
  const directory = resolve(dirname(file));
  const schemaPath = findSchema(directory) ?? findSchema(resolve()) ?? resolve(SCHEMA_PATH);
  return `# yaml-language-server: $schema=${relative(directory, schemaPath).replaceAll(sep, '/')}\n`;
}

/** `path` is a YAML or JSON file, or else the directory of `agents.yaml`. */
export async function runInitCommand(
  path: string,
  { template }: { readonly template?: string | true },
): Promise<number> {
  const file = /\.(ya?ml|json)$/i.test(path) ? path : join(path, 'agents.yaml');
  const name = template === true ? 'research' : template;
  const files = name === undefined ? { 'agents.yaml': CONFIG_TEMPLATE } : TEMPLATES.get(name);
  assertConfig(
    files,
    `Unknown template "${name}". ${formatSuggestion(name ?? '', [...TEMPLATES.keys()], 'templates')}`,
  );
  const contents = new Map(
    Object.entries(files).map(([fileName, text]) =>
      fileName === 'agents.yaml' ? [file, formatSchemaComment(file) + text] : [join(dirname(file), fileName), text],
    ),
  );
  const existingFile = contents.keys().find((target) => existsSync(target));
  assertConfig(!existingFile, `${existingFile} already exists, and was not overwritten. Specify another path.`);
  try {
    await mkdir(dirname(file), { recursive: true });
    for (const [target, text] of contents) await writeFile(target, text, { flag: 'wx' });
  } catch (error) {
    printStderr(getErrorMessage(error));
    return EXIT.invalid;
  }
  const command = formatRunCommand(file === 'agents.yaml' ? undefined : file, {}, {});
  const nextStep =
    name === undefined
      ? `Put ANTHROPIC_API_KEY=... in .env or choose another model, then use "${command}".`
      : `It needs no key: use "${command}".`;
  printStderr(`Wrote ${[...contents.keys()].join(', ')}. ${nextStep}`);
  return EXIT.ok;
}

import { Console } from 'node:console';
import { existsSync, readFileSync, statSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Agent, KeelsonError, type Memory } from '@keelson/core';
import { assertConfig, createInputError, formatSuggestion, getErrorMessage } from '@keelson/core/extend';
import { exportSession } from '@keelson/evals';
import { getStoreKind, openStore, StoredRuns } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { isAgent } from '../module-exports.ts';
import { loadEnvFiles, loadStoreConfig, openDefaultStore } from '../project.ts';
import { formatEscapedJson, printStderr, printStdout } from '../terminal/output.ts';

interface ExportFlags {
  readonly run?: string;
  readonly agent?: string;
  readonly redact?: string;
  readonly output?: string;
}

const MAX_LISTED_IDS = 20;

async function importModule(path: string): Promise<Record<string, unknown>> {
  await loadEnvFiles(path);
  // Reserve stdout for the recording.
  globalThis.console = new Console(process.stderr);
  return import(pathToFileURL(path).href).catch((cause) => {
    throw new KeelsonError('invalid_config', `${path} failed to load: ${getErrorMessage(cause)}`, { cause });
  });
}

async function openModuleStore(path: string, sessionId: string, exportName: string | undefined): Promise<Memory> {
  const agents = Object.entries(await importModule(path)).filter(([, value]) => isAgent(value)) as [string, Agent][];
  assertConfig(agents.length > 0, `${path} exports no agent.`);
  const names = agents.map(([name]) => name);
  const selected = agents.filter(([name]) => name === (exportName ?? name));
  assertConfig(
    selected.length > 0,
    `${path} exports no agent "${exportName}". ${formatSuggestion(exportName ?? '', names, 'agents')}`,
  );
  const stores = [...new Set(selected.map(([, agent]) => agent.memory))];
  const owners: Memory[] = [];
  for (const store of stores) if ((await store.messages(sessionId)).length > 0) owners.push(store);
  assertConfig(
    owners.length <= 1,
    `Several stores have the session "${sessionId}". Pass --agent with one of ${names.join(', ')}.`,
  );
  return (owners[0] ?? stores[0]) as Memory;
}

async function openCrewStore(file: string | undefined): Promise<Memory> {
  const config = await loadStoreConfig(file);
  const store = config.settings.runtime?.store as string;
  return (await openDefaultStore(config)) ?? openStore(store, config.directory, { readOnly: true });
}

async function openSource(source: string | undefined, sessionId: string, { agent }: ExportFlags): Promise<Memory> {
  const kind = getStoreKind(source ?? '');
  assertConfig(
    kind !== 'unsupported',
    'A store URL must start with postgres://, postgresql://, redis:// or rediss://.',
  );
  const isPath = kind === 'sqlite';
  if (isPath && source && /\.[cm]?[jt]s$/.test(source)) return openModuleStore(source, sessionId, agent);
  assertConfig(
    agent === undefined,
    `--agent names an export of a module. For a crew's agent, use: keelson export AGENT --run ID`,
  );
  if (source === undefined || (isPath && /\.(ya?ml|json)$/i.test(source))) return openCrewStore(source);
  assertConfig(!isPath || existsSync(source), `${source} does not exist.`);
  return openStore(source, '.', { readOnly: true });
}

/** `key` is the id of an agent, or the key of one of its items or iterations. */
async function findCrewSessionId(memory: Memory, runId: string, key: string): Promise<string> {
  const { nodes } = await new StoredRuns(memory, { name: '', file: undefined }).getState(runId);
  const tasks = nodes.flatMap((node) => node.tasks).filter(({ sessionId }) => sessionId);
  const sessionId = tasks.find((task) => task.key === key)?.sessionId;
  if (sessionId) return sessionId;
  const suggestion = formatSuggestion(
    key,
    tasks.map((task) => task.key),
    'agents that have started',
    MAX_LISTED_IDS,
  );
  throw createInputError(`The run has no session of "${key}". ${suggestion}`);
}

/** A mistyped path must not replace a store or a source file. */
function validateOutputPath(path: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  assertConfig(path !== '' && !stats?.isDirectory(), `--output needs the path of a file, and "${path}" is not one.`);
  assertConfig(
    !stats?.size || (path.endsWith('.json') && readFileSync(path).includes('"keelson-recording"')),
    `--output would overwrite ${path}, which is not a recording in a .json file. Pass another path.`,
  );
}

async function loadRedactor(path: string): Promise<(text: string) => string> {
  const { default: redact } = await importModule(path);
  assertConfig(typeof redact === 'function', `The default export of ${path} must be a function from text to text.`);
  return redact as (text: string) => string;
}

export async function runExportCommand(
  session: string,
  source: string | undefined,
  flags: ExportFlags,
): Promise<number> {
  const { run, output } = flags;
  if (output !== undefined) validateOutputPath(output);
  const redact = flags.redact === undefined ? undefined : await loadRedactor(flags.redact);
  const memory = await openSource(source, session, flags);
  await using resources = new AsyncDisposableStack();
  resources.defer(() => memory.close?.());
  const id = run === undefined ? session : await findCrewSessionId(memory, run, session);
  const recording = await exportSession({ id, memory }, { redact });
  const text = `${formatEscapedJson(recording)}\n`;
  if (output === undefined) printStdout(text);
  else {
    await mkdir(dirname(output), { recursive: true })
      .then(() => writeFile(output, text))
      .catch((cause) => {
        throw new KeelsonError('invalid_config', `Cannot write ${output}: ${getErrorMessage(cause)}`, { cause });
      });
    printStderr(`Wrote ${recording.messages.length} messages to ${output}.`);
  }
  return EXIT.ok;
}

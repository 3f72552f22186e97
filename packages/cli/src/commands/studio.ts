import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { assertConfig } from '@keelson/core/extend';
import { createProject, createRequestHandler, type ProjectState, StorePool } from '@keelson/studio/extend';
import { getStoreKind, openStore } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { DEFAULT_FILE, type ProjectFlags } from '../project.ts';
import { StopSignal } from '../stop-signal.ts';
import { startLocalServer } from '../studio/local-server.ts';
import { isModuleFile, ProjectLoader } from '../studio/project-loader.ts';
import { printStderr, printStdout } from '../terminal/output.ts';

export interface StudioFlags extends ProjectFlags {
  readonly port?: number;
  readonly store?: string;
}

const DEFAULT_FILES = [DEFAULT_FILE, 'agents.ts', 'agents.mts', 'agents.js', 'agents.mjs'];

function findFile(givenFile: string | undefined): string {
  const file = givenFile ?? DEFAULT_FILES.find((name) => existsSync(name));
  const hint = 'Pass a crew, a module that exports agents, or --store.';
  assertConfig(file !== undefined, `The current directory has no agents.yaml, agents.ts or agents.js. ${hint}`);
  assertConfig(statSync(file, { throwIfNoEntry: false })?.isFile(), `${file} is not a file. ${hint}`);
  return file;
}

/** Connects at once, so that a wrong location is reported in the terminal. */
async function connectStore(url: string, readOnly: boolean, resources: AsyncDisposableStack) {
  assertConfig(
    url.trim() !== '' && getStoreKind(url) !== 'unsupported',
    '--store takes the path of a SQLite file, a postgres:// URL or a redis:// URL.',
  );
  const memory = resources.adopt(await openStore(url, '.', { readOnly }), (store) => store.close?.());
  await memory.sessions({ limit: 1 });
  return { url, memory };
}

export async function runStudioCommand(givenFile: string | undefined, flags: StudioFlags): Promise<number> {
  const isReadOnly = givenFile === undefined && flags.store !== undefined;
  const file = isReadOnly ? undefined : findFile(givenFile);
  assertConfig(
    (file !== undefined && !isModuleFile(file)) || (flags.plugin ?? flags.model ?? flags.baseUrl) === undefined,
    '--plugin, --model and --base-url apply only to a crew, such as agents.yaml.',
  );
  await using resources = new AsyncDisposableStack();
  const store = flags.store === undefined ? undefined : await connectStore(flags.store, isReadOnly, resources);
  const pool = resources.adopt(new StorePool(store?.memory), (stores) => stores.close());

  const loader =
    file === undefined ? undefined : resources.use(await ProjectLoader.start({ file, flags, pool, store }));
  const source = loader ?? { state: await createStoreState(store as NonNullable<typeof store>, pool) };
  const handler = createRequestHandler(
    () => source.state,
    () => 'studio',
  );
  const server = resources.use(await startLocalServer(handler, flags.port));
  resources.defer(() => handler.close());

  const { signal } = resources.use(new StopSignal());
  printStderr(isReadOnly ? 'The studio is read-only, at:' : `The studio for ${file} is at:`);
  printStdout(`${server.url}\n`);
  void loader?.watch(signal, server.waitForRuns);
  await once(signal, 'abort');
  return EXIT.ok;
}

async function createStoreState(
  { url, memory }: Awaited<ReturnType<typeof connectStore>>,
  pool: StorePool,
): Promise<ProjectState> {
  const kind = getStoreKind(url);
  const name = kind === 'sqlite' ? basename(url) : `${kind} store`;
  return { project: await createProject({ name, isReadOnly: true, memory, urls: [url] }, pool), revision: 0 };
}

import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { sqlite } from 'keelson/memory/sqlite';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createApiClient } from '../../../studio/test/client.ts';
import { createTempDirectory } from '../../../workflow/test/crew.ts';
import { CLI_ARGUMENTS, ROOT_DIRECTORY, runCli } from '../../test/command.ts';

const SESSION = { id: 's' };
const MODULE = `import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
import { greeting } from './greeting';
import suffix from './suffix.cjs';
const reply: string = [greeting, suffix, process.env.SHOP_NAME].join(' ');
export default { helper: Agent.builder().provider(scripted(() => reply)).build() };
`;

/** Creates a project in which `keelson` resolves to this checkout. */
function createProject(files) {
  const directory = createTempDirectory({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(ROOT_DIRECTORY, join(directory, 'node_modules/keelson'));
  return directory;
}

async function startStudio(args, cwd, env) {
  const child = spawn(process.execPath, [...CLI_ARGUMENTS, 'studio', '--port', '0', ...args], {
    cwd,
    env: { ...process.env, ...env },
  });
  onTestFinished(() => child.kill('SIGKILL'));
  child.stderr.resume();
  const [address] = await once(createInterface(child.stdout), 'line');
  const url = new URL(address);
  const api = createApiClient(fetch, `${url.origin}/${url.searchParams.get('token')}/`);
  return {
    ...api,
    url,
    /** Replaces a file as an editor does, and resolves to the project once it has been loaded again. */
    async saveFile(name, content) {
      const { revision } = await api.get('project');
      writeFileSync(join(cwd, 'swap'), content);
      renameSync(join(cwd, 'swap'), join(cwd, name));
      await vi.waitFor(async () => expect((await api.get('project')).revision).toBeGreaterThan(revision), 30_000);
      return api.get('project');
    },
    async getReply(session = SESSION) {
      await api.post('session/messages', session, { input: 'Hi' });
      return (await api.get('session/messages', session)).entries.at(-1).message.content;
    },
    async stop() {
      child.kill('SIGINT');
      return (await once(child, 'exit'))[0];
    },
  };
}

test('reloads a module and its imports, recovers from errors, keeps its sessions, and saves a test', async () => {
  const directory = createProject({
    'agents.ts': MODULE,
    'suffix.cjs': 'module.exports = "from";',
    '.env': 'SHOP_NAME=Acme',
    'package.json': '{ "type": "commonjs" }',
  });
  const studio = await startStudio([], directory);
  expect(await studio.get('project')).toMatchObject({ agents: [], loadError: expect.stringContaining('greeting') });
  const project = await studio.saveFile('greeting.ts', 'export const greeting = "Hello";');
  expect([project.loadError, project.agents[0].name, await studio.getReply()]).toEqual([
    undefined,
    'helper',
    'Hello from Acme',
  ]);

  const { ended } = await studio.watchSession(SESSION);
  const { loadError } = await studio.saveFile('greeting.ts', 'export const greeting = ;');
  expect(loadError).toMatch(/greeting\.ts:1\b/);
  expect(await studio.getReply()).toBe('Hello from Acme');
  await studio.saveFile(
    'greeting.ts',
    'export const greeting = ""; setImmediate(() => Promise.reject(new Error("Late")));',
  );
  await vi.waitFor(async () => expect((await studio.get('project')).loadError).toContain('Error: Late'), 30_000);
  await studio.saveFile('greeting.ts', 'export const greeting = "Hej";');
  await studio.saveFile('suffix.cjs', 'module.exports = "fra";');
  await studio.saveFile('.env', 'SHOP_NAME=Fjell');
  await ended;
  expect(await studio.getReply()).toBe('Hej fra Fjell');
  expect((await studio.get('session', SESSION)).messageCount).toBe(6);

  // Node itself needs a complete file name, and an ES module package.
  writeFileSync(join(directory, 'package.json'), '{ "type": "module" }');
  await studio.saveFile('agents.ts', MODULE.replace('./greeting', './greeting.ts'));
  const name = '../Greets "Åse"';
  const saved = await studio.post('session/test', SESSION, { name });
  expect(saved.paths).toEqual(['test/greets-åse.test.mts', 'test/greets-åse.recording.json']);
  expect(await studio.post('session/test', SESSION, { name })).toMatchObject({ httpStatus: 409, code: 'file_exists' });
  const result = spawnSync(process.execPath, [CLI_ARGUMENTS[0], ...saved.command.split(' ').slice(1)], {
    cwd: directory,
    encoding: 'utf8',
  });
  expect([result.status, result.stdout]).toEqual([0, expect.stringContaining('pass 1')]);
  expect(await studio.stop()).toBe(0);
});

test('reloads a crew and its plugin, and chats with its agents', async () => {
  const formatPlugin = (reply) =>
    `import { scripted } from 'keelson/testing'; export const providers = { scripted: scripted(() => '${reply}') };`;
  const crew =
    'plugins: [./plugin.mjs]\nruntime: { name: desk, llm_provider: scripted, model: m }\nagents: [{ id: writer, role: writer }]\n';
  const directory = createProject({ 'agents.yaml': crew, 'plugin.mjs': formatPlugin('One') });
  const studio = await startStudio([], directory);
  expect(await studio.get('project')).toMatchObject({
    name: 'desk',
    agents: [{ name: 'writer' }],
    crews: [{ name: 'desk' }],
  });
  expect(await studio.getReply()).toBe('One');
  expect((await studio.saveFile('plugin.mjs', formatPlugin('Two'))).loadError).toBeUndefined();
  expect(await studio.getReply()).toBe('Two');
  expect((await studio.saveFile('agents.yaml', crew.replace('role', 'rol'))).loadError).toContain('agents.yaml:3');
  expect((await studio.saveFile('agents.yaml', crew)).loadError).toBeUndefined();
  expect([
    (await studio.get('session', SESSION)).messageCount,
    existsSync(join(directory, '.keelson/runs.db')),
  ]).toEqual([4, true]);
});

test('opens a store read-only, only with its token and at a local host name', async () => {
  const directory = createTempDirectory();
  const memory = sqlite(join(directory, 'agent.db'));
  await memory.append('s', [{ role: 'user', content: 'Hi' }], { at: 0 });
  await memory.close();
  const bytes = readFileSync(join(directory, 'agent.db'));
  const studio = await startStudio(['--store', 'agent.db'], directory);
  expect((await studio.get('sessions')).sessions).toMatchObject([{ title: 'Hi' }]);
  expect(await studio.request('DELETE', 'session', SESSION)).toMatchObject({ code: 'read_only' });

  const { hostname, port, search, searchParams } = studio.url;
  const token = searchParams.get('token');
  async function getStatus(path, headers) {
    const [response] = await once(get({ hostname, port, path, headers }), 'response');
    return response.resume().statusCode;
  }
  expect([hostname, await getStatus(`/${search}`)]).toEqual(['127.0.0.1', 303]);
  for (const path of [
    '/',
    '/api/sessions',
    `/?token=${'0'.repeat(token.length)}`,
    `/${token}0/api/sessions`,
    `/${token}/../api/sessions`,
  ])
    expect(await getStatus(path), path).toBe(401);
  const path = `/${token}/api/sessions`;
  expect(await getStatus(path, { host: `localhost:${port}` })).toBe(200);
  for (const headers of [{ host: `rebound.test:${port}` }, { host: 'localhost.test' }, { origin: 'http://other.test' }])
    expect(await getStatus(path, headers)).toBe(403);

  const busy = await runCli(['studio', '--store', 'agent.db', '--port', port], { cwd: directory });
  expect(busy).toMatchObject({ code: 2, stderr: expect.stringContaining('Pass another --port') });
  expect([await studio.stop(), readFileSync(join(directory, 'agent.db')).equals(bytes)]).toEqual([0, true]);
  expect(readdirSync(directory)).toEqual(['agent.db']);
});

test.each([
  [['--store', 'data/wrong.db'], 'the file does not exist'],
  [[], 'has no agents.yaml'],
])('reports %j, and creates no file', async (args, message) => {
  const cwd = createTempDirectory();
  const { code, stdout, stderr } = await runCli(['studio', '--port', '0', ...args], { cwd });
  expect([code === 0, stdout, stderr, readdirSync(cwd)]).toEqual([false, '', expect.stringContaining(message), []]);
});

test('the example has a session, a question, an approval and a gate to show', async () => {
  const env = { SHOP_DATABASE: join(createTempDirectory(), 'shop.db') };
  const cwd = join(ROOT_DIRECTORY, 'examples/studio');
  expect(
    spawnSync(process.execPath, [CLI_ARGUMENTS[0], 'seed.ts'], { cwd, env: { ...process.env, ...env } }).status,
  ).toBe(0);
  const studio = await startStudio(['agents.ts'], cwd, env);
  const { items } = await studio.get('inbox');
  expect(items.map(({ type, source }) => `${source.type} ${type}`).sort()).toEqual([
    'crew approval',
    'session approval',
    'session input',
  ]);
  const { id, source } = items.find((item) => item.approval?.call.name === 'refund');
  expect(await studio.post('inbox', {}, { id, source, decision: { approved: true } })).toMatchObject({
    status: 'done',
  });
  const { entries } = await studio.get('session/messages', { id: source.sessionId });
  expect(entries.at(-1).message.content).toContain('Refunded $129');
});

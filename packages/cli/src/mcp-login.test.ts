import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { scripted } from 'keelson/testing';
import { Runtime } from 'keelson/workflow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startRawHttpServer } from '../../tools/test/mcp.ts';
import { authorize, startProtectedServer } from '../../tools/test/oauth-server.ts';
import { createTempDirectory } from '../../tools/test/support.ts';
import { CLI_ARGUMENTS, runCli } from '../test/command.ts';

const formatCrew = (toolsYaml) => `runtime: { llm_provider: test, model: m }
agents: [{ id: a, role: executor, goal: Go, tools: [web] }]
${toolsYaml}`;

/** The commands get a plugin for the provider `test`, and a browser that consents as "ada". */
function createProject(files) {
  const cwd = createTempDirectory({
    ...files,
    'plugin.mjs': 'export const providers = { test: () => { throw new Error("Unused"); } };',
    'browser.mjs': `#!${process.execPath}\nawait fetch(process.argv[2], { headers: { 'x-account': 'ada' } });`,
  });
  chmodSync(join(cwd, 'browser.mjs'), 0o700);
  const home = createTempDirectory();
  vi.stubEnv('HOME', home);
  vi.stubEnv('BROWSER', join(cwd, 'browser.mjs'));
  onTestFinished(() => vi.unstubAllEnvs());
  function runCrew(toolName) {
    const test = () => scripted([{ toolCalls: [{ name: toolName }] }, ({ messages }) => messages.at(-1).content]);
    const runtime = Runtime.fromFile(join(cwd, 'agents.yaml'), { providers: { test }, quiet: true });
    return runtime.run({ input: 'Go.' }).then(
      ({ output }) => output,
      ({ message }) => message,
    );
  }
  return { cwd, home, runCrew, runMcp: (...args) => runCli(['mcp', ...args, '--plugin', 'plugin.mjs'], { cwd }) };
}

test('a crew names the command, and then uses its tokens, with the scopes that a call has demanded', async () => {
  const server = await startProtectedServer();
  const tools = `tools: [{ name: web, mcp: { url: "${server.config.url}", oauth: { client_id: mine, scopes: read } } }]`;
  const { cwd, home, runCrew, runMcp } = createProject({ 'agents.yaml': formatCrew(tools) });
  const hint = `Run: keelson mcp login web ${join(cwd, 'agents.yaml')}`;
  expect(await runCrew('web__whoami')).toContain(`"web" requires a sign-in. ${hint}`);

  expect(await runMcp('login', 'web')).toMatchObject({
    code: 0,
    stdout: '',
    stderr: expect.stringContaining('Signed in to web.'),
  });
  const directory = join(home, '.keelson/credentials');
  expect([directory, join(directory, 'mcp.db')].map((path) => statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
  expect(await runCrew('web__whoami')).toBe('ada');
  expect(await runCrew('web__write')).toContain(`for the scope write. ${hint}`);
  await runMcp('login', 'web');
  expect(await runCrew('web__write')).toBe('ada');

  expect((await runMcp('logout', 'web')).stderr).toBe('Signed out of web.\n');
  expect(server.authorizationServer.revokedTokens).toHaveLength(1);
  expect(await runCrew('web__whoami')).toContain(hint);
});

test('a pasted redirect completes a sign-in by URL, which a server in mcp_file then uses', async () => {
  const server = await startProtectedServer();
  const { url } = server.config;
  const { cwd, runCrew } = createProject({
    'agents.yaml': formatCrew('mcp_file: mcp.json'),
    'mcp.json': JSON.stringify({ mcpServers: { web: { url } } }),
  });
  const child = spawn(process.execPath, [...CLI_ARGUMENTS, 'mcp', 'login', url, '--no-browser'], { cwd });
  onTestFinished(() => child.kill('SIGKILL'));
  const exit = once(child, 'exit');
  const lines = [];
  for await (const line of createInterface({ input: child.stderr })) {
    lines.push(line);
    if (line.startsWith('http')) child.stdin.write(`mistake\n  ${await authorize(line, 'bob')}\r\n`);
  }
  expect([(await exit)[0], ...lines.slice(-2)]).toEqual([
    0,
    expect.stringContaining('not the address'),
    expect.stringContaining('Signed in'),
  ]);
  expect(await runCrew('web__whoami')).toBe('bob');
});

test('a server that needs no sign-in creates no token file, and login says so', async () => {
  const { url } = await startRawHttpServer('json');
  const { home, runCrew, runMcp } = createProject({
    'agents.yaml': formatCrew(`tools: [{ name: web, mcp: { url: "${url}" } }]`),
  });
  await runCrew('web__none');
  const [login, misspelled] = await Promise.all([runMcp('login', 'web'), runMcp('logout', 'wbe')]);
  expect(login).toMatchObject({ code: 1, stderr: expect.stringContaining('requires no sign-in') });
  expect(misspelled).toMatchObject({ code: 2, stderr: expect.stringMatching(/no MCP server "wbe".*web/) });
  expect(readdirSync(home)).toEqual([]);
});

import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
import { mcp } from 'keelson/tools/mcp';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory, hasToolResult } from '../../workflow/test/crew.ts';
import { startModelServer } from '../../workflow/test/model-server.ts';
import { CLI_ARGUMENTS, formatCrewFile, runCli } from '../test/command.ts';

const AGENTS_YAML = `agents:
  - { id: first, role: researcher }
  - { id: second, role: executor, depends: first, tools: shell }
`;
const PLUGIN = `console.log('Loaded');
export const tools = [{ name: 'greet', description: 'Greets', inputSchema: {}, execute: () => console.log('Called') ?? 'Hi' }];`;

const respond = (body) => {
  if (!body.tools) return 'Notes';
  return hasToolResult(body) ? body.messages.at(-1).content : { name: 'shell', input: { command: 'echo ran' } };
};

test.each(['legacy', 'auto'])('serves a crew, an agent and tools, with version negotiation %s', async (mode) => {
  const { url, requests } = await startModelServer(respond);
  const file = formatCrewFile(url, AGENTS_YAML).replace(
    'model: m',
    'model: m\n  name: desk\n  api_key: sk-a-secret-key',
  );
  const path = join(createTempDirectory({ 'agents.yaml': file }), 'agents.yaml');
  const cwd = createTempDirectory({});
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode } },
  );
  const onElicit = vi.fn(() => ({ action: 'accept', content: { approved: true } }));
  client.setRequestHandler('elicitation/create', onElicit);
  const args = [...CLI_ARGUMENTS, 'mcp', path, '--crew', '--agent', 'first', '--tool', 'read_file'];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
  onTestFinished(() => client.close());
  const callTool = async (name, args, options) =>
    (await client.callTool({ name, arguments: args }, options)).content[0].text;

  expect(client.getProtocolEra()).toBe(mode === 'auto' ? 'modern' : 'legacy');
  expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(['read_file', 'first', 'desk']);
  expect(await callTool('first', { prompt: 'Research' })).toBe('Notes');
  expect(await callTool('read_file', { path: 'agents.yaml' })).toContain('api_key: [redacted]');
  const onprogress = vi.fn();
  expect(await callTool('desk', { prompt: 'Build it' }, { onprogress })).toContain('ran');
  expect(onElicit.mock.calls).toMatchObject([[{ params: { message: expect.stringContaining('echo ran') } }, {}]]);
  expect(onprogress).toHaveBeenCalledWith(expect.objectContaining({ message: 'Finished first' }));
  expect(requests.map(({ messages }) => messages[1].content)).toEqual([
    'Research',
    'Build it',
    ...Array(2).fill(expect.stringContaining('Notes')),
  ]);
});

test("serves a plugin's tools to Keelson's client, without a crew file", async () => {
  const cwd = createTempDirectory({ 'plugin.mjs': PLUGIN });
  const args = [...CLI_ARGUMENTS, 'mcp', '--plugin', 'plugin.mjs'];
  const source = mcp({ mcpServers: { own: { command: process.execPath, args, cwd } } });
  onTestFinished(() => source.close());
  const provider = scripted([{ toolCalls: [{ name: 'own__greet', arguments: {} }] }, 'Done']);
  const { messages } = await Agent.builder().provider(provider).tools(source).build().execute('Go');
  expect(messages[2]).toMatchObject({ content: 'Hi', isError: false });
});

test('exits when stdin ends, and reports a configuration error before it serves', async () => {
  const cwd = createTempDirectory({ 'crew.yaml': formatCrewFile('http://127.0.0.1:9', AGENTS_YAML) });
  expect(await runCli(['mcp', 'crew.yaml'], { cwd, stdin: 'not json\n' })).toMatchObject({ code: 0, stdout: '' });
  for (const [args, message] of [
    [[], 'agents.yaml was not found'],
    [['crew.yaml', '-a', 'frist'], 'Did you mean "first"?'],
  ])
    expect(await runCli(['mcp', ...args], { cwd })).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
});

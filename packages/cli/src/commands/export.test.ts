import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Agent } from 'keelson';
import { exportSession, replaySession } from 'keelson/evals';
import { sqlite } from 'keelson/memory/sqlite';
import { scripted } from 'keelson/testing';
import { Runtime } from 'keelson/workflow';
import { expect, onTestFinished, test } from 'vitest';
import { createTempDirectory } from '../../../workflow/test/crew.ts';
import { ROOT_DIRECTORY, runCli } from '../../test/command.ts';

const getSourceUrl = (path) => pathToFileURL(join(ROOT_DIRECTORY, 'packages', path)).href;
const MODULE = `
import { Agent } from '${getSourceUrl('core/src/index.ts')}';
import { scripted } from '${getSourceUrl('core/src/testing/index.ts')}';
import { sqlite } from '${getSourceUrl('memory/src/sqlite.ts')}';
console.log('Loaded.');
export const other = Agent.builder().provider(scripted([])).build();
export const support = Agent.builder().provider(scripted([])).memory(sqlite('chats.db')).build();`;
const CREW = `
runtime: { llm_provider: test, model: test, store: chats.db }
task: { input: The task }
agents: [{ id: writer, role: writer }]`;

async function createProject() {
  const cwd = createTempDirectory({
    'agents.mjs': MODULE,
    'agents.yaml': CREW,
    'redact.mjs': `export default (text) => text.replaceAll('Ada', '[name]');`,
  });
  const memory = sqlite(join(cwd, 'chats.db'));
  onTestFinished(() => memory.close());
  const agent = Agent.builder()
    .provider(scripted(['Hello, Ada.\u001b[2J']))
    .memory(memory)
    .build();
  await agent.session('chat-1').say('I am Ada.');
  return { cwd, agent, run: (...args) => runCli(['export', ...args], { cwd }) };
}

test.each([[['chats.db']], [['agents.mjs']], [[]]])('a session of %j is printed', async (source) => {
  const { agent, run } = await createProject();
  const { code, stdout } = await run('chat-1', ...source);
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toEqual(await exportSession(agent.session('chat-1')));
});

test("a crew's agent is found by its run, and written redacted to a file that replays", async () => {
  const { cwd, agent, run } = await createProject();
  const runtime = Runtime.fromFile(join(cwd, 'agents.yaml'), {
    providers: { test: scripted(['By Ada.']) },
    quiet: true,
  });
  const { runId } = await runtime.run();
  const result = await run('writer', '--run', runId.slice(0, 8), '--redact', 'redact.mjs', '-o', 'test/writer.json');
  expect(result).toEqual({ code: 0, stdout: '', stderr: 'Wrote 2 messages to test/writer.json.\n' });
  const recording = JSON.parse(readFileSync(join(cwd, 'test/writer.json'), 'utf8'));
  expect((await replaySession(agent, recording)).finalResponse).toBe('By [name].');
  expect((await run('writr', '--run', runId)).stderr).toContain('Did you mean "writer"?');
});

test.each([
  [['chat-2', 'chats.db'], 'The session "chat-2" has no messages'],
  [['chat-1', 'missing.db'], 'missing.db does not exist'],
  [['chat-1', 'agents.mjs', '--agent', 'suport'], 'Did you mean "support"?'],
  [['chat-1', 'chats.db', '-o', 'chats.db'], 'would overwrite chats.db'],
])('%j is refused', async (args, message) => {
  const { cwd, run } = await createProject();
  expect(await run(...args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
  expect(existsSync(join(cwd, 'missing.db'))).toBe(false);
});

import { spawn } from 'node:child_process';
import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
import { shellTool } from 'keelson/tools';
import { expect, onTestFinished } from 'vitest';
import { createTempDirectory, isRunning } from './support.ts';

/** A model that calls `shell` with the JSON of each user message. */
function respondWithCall({ messages }) {
  const { role, content } = messages.at(-1);
  return role === 'user' ? { toolCalls: [{ name: 'shell', arguments: JSON.parse(content) }] } : 'Done.';
}

/** `call(input, sessionId)` runs one turn, and returns the tool's result. A string is short for `{ command }`. */
export function createShell(options = {}, { cwd = createTempDirectory(), configure = (builder) => builder } = {}) {
  const tool = shellTool(options);
  onTestFinished(tool.close);
  const provider = scripted(Array(2000).fill(respondWithCall));
  const agent = configure(Agent.builder().provider(provider).tool(tool).workingDirectory(cwd)).build();
  async function call(input, sessionId = 'main', runOptions = {}) {
    const text = JSON.stringify(typeof input === 'string' ? { command: input } : input);
    const { messages } = await agent.session(sessionId).say(text, runOptions);
    return messages.findLast(({ role }) => role === 'tool');
  }
  return { agent, tool, cwd, call, getContent: async (...args) => (await call(...args)).content };
}

export const getJobId = (content) => /job_id "(\w+)"/.exec(content)[1];

export const waitForExit = (pid) => expect.poll(() => isRunning(pid), { timeout: 30_000 }).toBe(false);

/** Starts a process whose session makes one call, and prints its result. `epilogue` runs afterwards. */
export function spawnApplication(options, input, { cwd, epilogue = '', env = process.env }) {
  const script = `import { Agent } from 'keelson';
    import { scripted } from 'keelson/testing';
    import { shellTool } from 'keelson/tools';
    const [options, input, cwd] = JSON.parse(process.argv[1]);
    const provider = scripted([{ toolCalls: [{ name: 'shell', arguments: input }] }, 'Done.']);
    const agent = Agent.builder().provider(provider).tool(shellTool(options)).workingDirectory(cwd).build();
    console.log((await agent.session('s').say('Go.')).messages[2].content);
    ${epilogue}`;
  const args = [
    '--conditions=keelson-source',
    '--input-type=module',
    '-e',
    script,
    JSON.stringify([options, input, cwd]),
  ];
  const application = spawn(process.execPath, args, {
    cwd: new URL('../../..', import.meta.url),
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void application.kill('SIGKILL'));
  return application;
}

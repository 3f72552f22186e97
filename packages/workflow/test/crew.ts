import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ProviderError, tool } from 'keelson';
import { scripted } from 'keelson/testing';
import { Runtime } from 'keelson/workflow';
import { onTestFinished } from 'vitest';

export function createTempDirectory(files = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'keelson-crew-'));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(directory, name), content);
  return directory;
}

export const createOverloadedError = () => new ProviderError('server_error', 'Overloaded.', { retryable: true });
export const createCallResponse = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });
export const hasToolResult = ({ messages }) => messages.at(-1).role === 'tool';

/** Creates a tool that records the input of each call. */
export function createCountingTool(name, fields = {}) {
  const calls = [];
  const execute = (input) => {
    calls.push(input);
    return fields.execute?.(input) ?? 'ok';
  };
  return { calls, tool: tool({ name, description: name, inputSchema: { type: 'object' }, ...fields, execute }) };
}

/**
 * Creates a crew with a scripted provider. An agent's `reply` receives the request and its 1-based number; the default
 * response is "ID done". Requests are not retried, so that each failure reaches the scheduler.
 */
export function createTestCrew(agents, { runtime: settings, declared, model, ...options } = {}) {
  const requests = new Map(agents.map(({ id }) => [id, []]));
  const replies = new Map(agents.map(({ id, reply }) => [id, reply]));
  const provider = scripted((request) => {
    const id = /Your goal: (\S+)/.exec(request.system)[1];
    const number = requests.get(id).push(request);
    return replies.get(id)?.(request, number) ?? `${id} done`;
  }, model);
  const runtime = Runtime.fromConfig(
    {
      runtime: { llm_provider: 'test', model: 'test', ...settings },
      task: { input: 'The task' },
      tools: declared,
      agents: agents.map(({ reply: _reply, ...agent }) => ({ role: 'writer', goal: agent.id, ...agent })),
    },
    { providers: { test: provider }, retry: { maxRetries: 0 }, ...options },
  );
  return { runtime, requests: (id) => requests.get(id) };
}

export const getStatuses = ({ agents }) =>
  Object.fromEntries(Object.entries(agents).map(([id, { status }]) => [id, status]));

/** Creates a crew of steps and agents. `reply` receives an agent's goal and first message. */
export function createStepCrew(settings, { reply = (goal) => `${goal} done`, ...options } = {}) {
  const requests = [];
  const provider = scripted(({ system, messages }) => {
    const request = { goal: /Your goal: (.*)/.exec(system)?.[1], prompt: messages[0].content, system };
    requests.push(request);
    return reply(request.goal, request.prompt);
  });
  const runtimeOptions = { providers: { test: provider }, retry: { maxRetries: 0 }, quiet: true, ...options };
  const runtime =
    typeof settings === 'string'
      ? Runtime.fromFile(settings, runtimeOptions)
      : Runtime.fromConfig(
          { ...settings, runtime: { llm_provider: 'test', model: 'test', ...settings.runtime } },
          runtimeOptions,
        );
  return { runtime, requests, provider };
}

export const getRejection = (promise) =>
  promise.then(
    () => Promise.reject(new Error('Expected the promise to reject.')),
    (error) => error,
  );

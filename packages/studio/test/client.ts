import { Agent, inMemory } from 'keelson';
import { createStudioHandler } from 'keelson/studio';
import { scripted } from 'keelson/testing';
import { expect, onTestFinished, vi } from 'vitest';

export const BASE_URL = 'http://127.0.0.1/admin/studio/';

export const createBuilder = (script, memory = inMemory()) =>
  Agent.builder().name('support').provider(scripted(script)).memory(memory);

export const createCall = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });

/** Calls the API under `baseUrl` through `fetchResponse`. */
export function createApiClient(fetchResponse, baseUrl) {
  function send(method, path, query = {}, body = undefined) {
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
    const headers = { 'content-type': 'application/json' };
    return fetchResponse(
      new Request(`${baseUrl}api/${path}?${search}`, { method, headers, body: JSON.stringify(body) }),
    );
  }
  /** Resolves to the body. That of a failure also has `httpStatus`. */
  async function request(...args) {
    const response = await send(...args);
    if (response.status === 204) return undefined;
    return response.ok ? response.json() : { httpStatus: response.status, ...(await response.json()) };
  }
  return {
    request,
    get: (path, query) => request('GET', path, query),
    post: (path, query, body = {}) => request('POST', path, query, body),
    /** Collects the events of a session until the test ends. */
    async watchSession(query) {
      const reader = (await send('GET', 'session/events', query)).body.pipeThrough(new TextDecoderStream()).getReader();
      onTestFinished(() => reader.cancel().catch(() => {}));
      const events = [];
      async function readEvents() {
        for (let text = '', chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
          const blocks = (text + chunk.value).split('\n\n');
          text = blocks.pop();
          for (const block of blocks) if (block.startsWith('data: ')) events.push(JSON.parse(block.slice(6)));
        }
      }
      const ended = readEvents();
      const waitForEvent = (expected) =>
        vi.waitFor(() => expect(events).toContainEqual(expect.objectContaining(expected)), {
          timeout: 20_000,
          interval: 10,
        });
      await waitForEvent({ type: 'session' });
      return { events, ended, waitForEvent };
    },
  };
}

export function createStudio(options) {
  const handler = createStudioHandler({ authenticate: () => 'tester', ...options });
  onTestFinished(() => handler.close());
  return { handler, ...createApiClient(handler, BASE_URL) };
}

/** Returns a store, and a function that returns all that has ever been written to it, as text. */
export function createObservedMemory(memory = inMemory()) {
  const writes = [];
  const observe =
    (method) =>
    (...args) => {
      writes.push([method, ...args]);
      return memory[method](...args);
    };
  const observed = { ...memory, append: observe('append'), swap: observe('swap'), delete: observe('delete') };
  return { memory: observed, writes, getWrittenText: () => JSON.stringify(writes) };
}

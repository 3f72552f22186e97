import { inMemory, NO_USAGE } from 'keelson';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { createPendingPromise, getRejection } from '../../../../test/support/helpers.ts';
import { createFailingMemory, createTestAgent } from '../../test/support.ts';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const DAY_MS = 86_400_000;
const RESPONSE = { text: 'ok', usage: { inputTokens: 10, outputTokens: 90 } };
/** The reservation and the cut charge of an unstreamed call with the prompt "Hi". */
const [RESERVED_TOKENS, CUT_TOKENS] = [566, 505];

/** Creates an agent with its own store client, which fails while `isDown` is true. */
function createClient(memory, script = () => RESPONSE, tokens = 1000, middleware = []) {
  const connection = { isDown: false };
  const { agent, provider } = createTestAgent(script, (builder) =>
    builder
      .memory(createFailingMemory(() => connection.isDown, memory))
      .maxTokens(500)
      .budget({ tokens, per: () => 'acme' })
      .use({ middleware }),
  );
  return Object.assign(connection, { agent, provider });
}

async function startCall(memory, tokens = 1000) {
  const response = Promise.withResolvers();
  const client = createClient(memory, () => response.promise, tokens);
  const run = client.agent.execute('Hi');
  await vi.advanceTimersByTimeAsync(0);
  function finishCall() {
    client.isDown = false;
    response.resolve(RESPONSE);
    return run;
  }
  return Object.assign(client, { finishCall });
}

async function getSpending(memory) {
  const spending = createClient(memory).agent.spending('acme');
  await vi.advanceTimersByTimeAsync(4000);
  return spending;
}

async function expireCall(memory, tokens = 1000) {
  const client = await startCall(memory, tokens);
  client.isDown = true;
  await vi.advanceTimersByTimeAsync(11_000);
  await getSpending(memory);
  return client;
}

test.each([60_000, DAY_MS, -DAY_MS])('a clock step of %i ms does not expire a live reservation', async (stepMs) => {
  const memory = inMemory();
  const [holder, waiter] = [await startCall(memory), createClient(memory)];
  const run = waiter.agent.execute('Hi');
  vi.setSystemTime(Date.now() + stepMs);
  expect(await getSpending(memory)).toMatchObject({ tokens: 0, reserved: { tokens: RESERVED_TOKENS } });
  expect(waiter.provider.requests).toEqual([]);
  await holder.finishCall();
  await vi.advanceTimersByTimeAsync(100);
  await run;
  expect(await getSpending(memory)).toEqual({ tokens: 200 });
});

test('a store outage does not expire the reservation of another process', async () => {
  const memory = inMemory();
  const clients = [await startCall(memory, 2000), await startCall(memory, 2000)];
  for (const client of clients) client.isDown = true;
  await vi.advanceTimersByTimeAsync(20_000);
  clients[1].isDown = false;
  await vi.advanceTimersByTimeAsync(1500);
  expect(await memory.get('spending', 'acme')).toMatchObject({ tokens: 0 });
});

test('a late settlement after a reset is not a credit', async () => {
  const memory = inMemory();
  const [expired, { agent }] = [await expireCall(memory), createClient(memory)];
  expect(await agent.spending('acme')).toEqual({ tokens: CUT_TOKENS });
  await agent.resetSpending('acme');
  await agent.execute('Hi');
  await expired.finishCall();
  expect(await agent.spending('acme')).toEqual({ tokens: 200 });
});

test('a late settlement after a clock step replaces the cut charge', async () => {
  const memory = inMemory();
  const [expired, { agent }] = [await expireCall(memory, 2000), createClient(memory, undefined, 2000)];
  vi.setSystemTime(Date.now() + 7 * DAY_MS);
  await agent.execute('Hi');
  await expired.finishCall();
  expect(await agent.spending('acme')).toEqual({ tokens: 200 });
});

test('short calls expire the reservations of crashed processes, and the stored value stays bounded', async () => {
  const memory = inMemory();
  for (let index = 0; index < 100; index++) (await startCall(memory, 1e6)).isDown = true;
  vi.clearAllTimers();
  const { agent } = createClient(memory, undefined, 1e6);
  for (let index = 0; index < 2; index++) {
    await vi.advanceTimersByTimeAsync(11_000);
    await agent.execute('Hi');
  }
  const stored = await memory.get('spending', 'acme');
  expect(stored.tokens).toBe(100 * CUT_TOKENS + 200);
  expect(JSON.stringify(stored).length).toBeLessThan(8000);
});

test('a settlement that failed through a long outage is written by the next call', async () => {
  const memory = inMemory();
  function startOutage() {
    client.isDown = true;
    return RESPONSE;
  }
  const client = createClient(memory, [startOutage, RESPONSE]);
  await client.agent.execute('Hi');
  await vi.advanceTimersByTimeAsync(300_000);
  client.isDown = false;
  const run = client.agent.execute('Hi');
  expect(await getSpending(memory)).toEqual({ tokens: 200 });
  await run;
});

test('a charge with no reservation is counted once if its acknowledgement is lost', async () => {
  const memory = inMemory();
  let losesAcknowledgement = false;
  async function swap(...args) {
    const isWritten = await memory.swap(...args);
    if (!losesAcknowledgement) return isWritten;
    losesAcknowledgement = false;
    throw new Error('Connection reset.');
  }
  async function wrapModelCall(_, next) {
    await next().catch(() => (losesAcknowledgement = true));
    const usage = { ...NO_USAGE, inputTokens: 100 };
    return { message: { role: 'assistant', content: 'ok' }, finishReason: 'stop', usage };
  }
  const middleware = [{ name: 'answer', wrapModelCall }];
  await createClient({ ...memory, swap }, [new Error('Failed.')], 1000, middleware).agent.execute('Hi');
  await vi.advanceTimersByTimeAsync(1000);
  expect(await memory.get('spending', 'acme')).toEqual({ tokens: 100, nanoUsd: 0, resets: 0, limit: { tokens: 1000 } });
});

test('waiting calls survive a transient store failure, and fail after a persistent one', async () => {
  const memory = inMemory();
  await startCall(memory);
  const waiter = createClient(memory);
  const onError = vi.fn();
  for (let index = 0; index < 3; index++) waiter.agent.execute('Hi').catch(({ code }) => onError(code));
  for (const [isDown, durationMs] of [
    [false, 100],
    [true, 70],
    [false, 1000],
  ]) {
    waiter.isDown = isDown;
    await vi.advanceTimersByTimeAsync(durationMs);
  }
  expect(onError).not.toHaveBeenCalled();
  waiter.isDown = true;
  await vi.advanceTimersByTimeAsync(1000);
  expect(onError.mock.calls.flat()).toEqual(['storage', 'storage', 'storage']);
});

test('an abort does not wait for a settlement on an unresponsive store', async () => {
  const memory = inMemory();
  const swap = vi.fn(memory.swap);
  const script = () => swap.mockImplementation(createPendingPromise)();
  const { agent } = createClient({ ...memory, swap }, script);
  const controller = new AbortController();
  const onError = vi.fn();
  getRejection(agent.execute('Hi', { signal: controller.signal })).then(({ code }) => onError(code));
  await vi.advanceTimersByTimeAsync(0);
  controller.abort();
  await vi.advanceTimersByTimeAsync(200);
  expect(onError).toHaveBeenCalledWith('aborted');
});

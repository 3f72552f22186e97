import { setImmediate } from 'node:timers/promises';
import * as fc from 'fast-check';
import { Agent, inMemory, ProviderError } from 'keelson';
import { scripted } from 'keelson/testing';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createPendingPromise, getRejection } from '../../../../test/support/helpers.ts';
import { createFailingMemory, createSecondClient, createTestAgent } from '../../test/support.ts';

afterEach(() => vi.useRealTimers());

const RESPONSE = { text: 'ok', usage: { inputTokens: 10, outputTokens: 90 } };
/** The input reservation of the prompt "Hi". */
const INPUT_BOUND = 66;

const createAgent = (memory, script, tokens, configure = (builder) => builder) =>
  createTestAgent(script, (builder) => configure(builder.memory(memory).budget({ tokens, per: () => 'acme' })));

describe('a call that only other reservations prevent', () => {
  test('waits in arrival order, and its maxTokens is not lowered by them', async () => {
    const { agent, provider } = createAgent(inMemory(), () => setImmediate(RESPONSE), 20_000);
    const prompts = Array.from({ length: 50 }, (_, index) => `${index}`);
    await Promise.all(prompts.map((prompt) => agent.execute(prompt)));
    expect(provider.requests.map(({ messages, maxTokens }) => [messages[0].content, maxTokens])).toEqual(
      prompts.map((prompt) => [prompt, 8192]),
    );
    expect(await agent.spending('acme')).toEqual({ tokens: 5000 });
  });

  test('stops waiting at an abort, and leaves nothing reserved', async () => {
    const memory = inMemory();
    const [requested, response] = [Promise.withResolvers(), Promise.withResolvers()];
    const { agent } = createAgent(memory, () => requested.resolve() ?? response.promise, 1000);
    const firstRun = agent.execute('Hi');
    await requested.promise;
    const signal = AbortSignal.timeout(20);
    expect(
      await getRejection(createAgent(createSecondClient(memory), [], 1000).agent.execute('Hi', { signal })),
    ).toMatchObject({ code: 'aborted' });
    response.resolve(RESPONSE);
    await firstRun;
    await vi.waitFor(async () =>
      expect(await memory.get('spending', 'acme')).toEqual({
        tokens: 100,
        nanoUsd: 0,
        resets: 0,
        limit: { tokens: 1000 },
      }),
    );
  });

  test('is not starved by the backlog of another process', async () => {
    const memory = inMemory();
    const { agent, provider } = createAgent(
      memory,
      () => ({ ...RESPONSE, usage: { inputTokens: 1, outputTokens: 0 }, delayMs: 2 }),
      8000,
    );
    let isServed = false;
    async function sendRuns() {
      while (!isServed && provider.requests.length < 2000) await agent.execute('Hi');
    }
    const senders = [sendRuns(), sendRuns()];
    await createAgent(createSecondClient(memory), [RESPONSE], 8000).agent.execute('Hi');
    isServed = true;
    await Promise.all(senders);
    expect(provider.requests.length).toBeLessThan(2000);
  });

  test('does not deadlock on budgets that are declared in different orders', async () => {
    const memory = inMemory();
    const createOrderedAgent = (accounts) =>
      accounts
        .reduce(
          (builder, account) => builder.budget({ tokens: 5000, per: () => account }),
          Agent.builder().memory(memory),
        )
        .provider(scripted(() => setImmediate(RESPONSE)))
        .build();
    const agents = [createOrderedAgent(['a', 'b']), createOrderedAgent(['b', 'a'])];
    await Promise.all([...agents, ...agents].map((agent) => agent.execute('Hi')));
    expect(await agents[0].spending('b')).toEqual({ tokens: 400 });
  });

  test('does not deadlock if middleware awaits another run on the same account', async () => {
    const memory = inMemory();
    const judge = createAgent(memory, [RESPONSE], 1000).agent;
    const middleware = [{ name: 'judge', wrapModelCall: (_, next) => judge.execute('Hi').then(() => next()) }];
    const { agent } = createAgent(memory, [RESPONSE], 1000, (builder) => builder.use({ middleware }));
    await agent.execute('Hi');
    expect(await agent.spending('acme')).toEqual({ tokens: 200 });
  });
});

test('spending is exact and within the limit, for any runs, clients and failed writes', () => {
  const run = fc.record({ client: fc.nat(2), outputTokens: fc.nat(200) });
  // A failed write may or may not have been applied.
  const faults = fc.array(fc.constantFrom('none', 'none', 'before', 'after'), { maxLength: 12 });
  return fc.assert(
    fc.property(
      fc.array(run, { maxLength: 8 }),
      fc.integer({ min: 300, max: 1500 }),
      faults,
      async (runs, limit, writeFaults) => {
        const memory = inMemory();
        const remainingFaults = [...writeFaults];
        async function swap(...args) {
          const fault = remainingFaults.shift();
          const isWritten = fault !== 'before' && (await memory.swap(...args));
          if (fault === 'before' || fault === 'after') throw new Error('Connection reset.');
          return isWritten;
        }
        const clients = [0, 1, 2].map(() => ({ ...memory, swap }));
        let usedTokens = 0;
        const startRun = ({ client, outputTokens }) => {
          async function respond() {
            await setImmediate();
            usedTokens += INPUT_BOUND + outputTokens;
            return { text: 'ok', usage: { inputTokens: INPUT_BOUND, outputTokens } };
          }
          return createAgent(clients[client], respond, limit, (builder) => builder.maxTokens(200)).agent.execute('Hi');
        };
        for (const { reason } of await Promise.allSettled(runs.map(startRun))) {
          if (reason?.code === 'budget_exceeded')
            expect(reason.details.spent + reason.details.required).toBeGreaterThan(limit);
          else if (reason) expect(reason.code).toBe('storage');
        }
        const { agent } = createAgent(memory, [], limit);
        await vi.waitFor(async () => expect(await agent.spending('acme')).toMatchObject({ tokens: usedTokens }), {
          timeout: 20_000,
          interval: 10,
        });
        expect(usedTokens).toBeLessThanOrEqual(limit);
      },
    ),
    { numRuns: 60 },
  );
});

describe('the reservation of a process that stops writing', () => {
  async function abandonCall(startRun) {
    vi.useFakeTimers();
    const memory = inMemory();
    const response = Promise.withResolvers();
    const connection = { isDown: false };
    const { agent } = createAgent(
      createFailingMemory(() => connection.isDown, memory),
      () => response.promise,
      1000,
      (builder) => builder.maxTokens(500),
    );
    const run = startRun(agent);
    await vi.advanceTimersByTimeAsync(30_000);
    const survivor = createAgent(memory, [RESPONSE], 1000, (builder) => builder.maxTokens(400)).agent;
    expect(await survivor.spending('acme')).toEqual({ tokens: 0, usd: 0, reserved: { tokens: INPUT_BOUND + 500 } });
    connection.isDown = true;
    const waitingRun = survivor.execute('Hi');
    await vi.advanceTimersByTimeAsync(12_000);
    await waitingRun;
    return { survivor, connection, response, run };
  }

  test.each([
    ['a streamed call', (agent) => Array.fromAsync(agent.execute('Hi')), 6],
    ['an unstreamed call', (agent) => agent.execute('Hi'), 505],
  ])('is charged as %s that was cut, and a late settlement corrects that', async (_, startRun, cutTokens) => {
    const { survivor, connection, response, run } = await abandonCall(startRun);
    expect(await survivor.spending('acme')).toEqual({ tokens: cutTokens + 100 });
    connection.isDown = false;
    response.resolve(RESPONSE);
    await run;
    expect(await survivor.spending('acme')).toEqual({ tokens: 200 });
  });
});

test('a thousand concurrent calls share their writes, and the stored value stays small', async () => {
  const sizes = [];
  const memory = createFailingMemory(
    (method, args) => method === 'swap' && sizes.push(JSON.stringify(args[3]).length) < 0,
  );
  const { agent } = createAgent(memory, () => setImmediate(RESPONSE), 1e9);
  await Promise.all(Array.from({ length: 1000 }, () => agent.execute('Hi')));
  expect(await agent.spending('acme')).toEqual({ tokens: 100_000 });
  expect(Math.max(...sizes)).toBeLessThan(300);
  expect(sizes.length).toBeLessThan(1100);
});

test('a budget lowers a maxTokens that the server rejects, and keeps the accepted value', async () => {
  const script = ({ maxTokens }) =>
    maxTokens > 3000 ? new ProviderError('invalid_request', 'max_tokens is too large.') : RESPONSE;
  const { agent, provider } = createAgent(inMemory(), script, 1e6);
  await agent.execute('Hi');
  await agent.execute('Hi');
  expect(provider.requests.map(({ maxTokens }) => maxTokens)).toEqual([8192, 4096, 2048, 2048]);
  const fixed = createAgent(inMemory(), script, 1e6, (builder) => builder.maxTokens(4000));
  expect(await getRejection(fixed.agent.execute('Hi'))).toMatchObject({ code: 'invalid_request' });
});

test('a cut stream that ignored maxTokens is charged for what arrived', async () => {
  const error = new ProviderError('stream_cut', 'Reset.');
  const { agent } = createAgent(inMemory(), [{ text: 'abc '.repeat(5000), error }], 1000, (builder) =>
    builder.maxTokens(100),
  );
  await getRejection(Array.fromAsync(agent.execute('Hi')));
  expect(await agent.spending('acme')).toEqual({ tokens: 5005 });
});

test('a one-hour cache write is reserved at twice the input price', async () => {
  const configure = (builder) =>
    builder
      .maxTokens(1)
      .providerOptions({ cache_control: { ttl: '1h' } })
      .budget({ usd: 0, per: 'run' });
  const { agent } = createTestAgent(createPendingPromise, configure, { price: { input: 1e6, output: 0 } });
  expect((await getRejection(agent.execute('Hi'))).details.required).toBe(2 * INPUT_BOUND);
});

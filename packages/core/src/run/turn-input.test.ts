import { inMemory, sessionScope, toolResult } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createFailingMemory,
  createSecondClient,
  createTestAgent,
  getContents,
} from '../../test/support.ts';

/** The input "work" calls a tool that waits for `release`. Any other last message is repeated. */
function createClient(memory, configure = (b) => b) {
  const [started, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const work = createTestTool('work', () => {
    started.resolve();
    return released.promise;
  });
  const script = ({ messages }) =>
    messages.at(-1).content === 'work' ? createCallResponse('work') : `re:${messages.at(-1).content}`;
  const client = createTestAgent(script, (b) => configure(b.memory(memory).tool(work)));
  return { ...client, started: started.promise, release: (result = 'worked') => released.resolve(result) };
}

const listWaitingInputs = (memory) => memory.list(sessionScope('s'), 'waiting-input:');
const waitForInputs = (memory, count) =>
  vi.waitFor(async () => expect(await listWaitingInputs(memory)).toHaveLength(count), 5000);

describe('messageId', () => {
  test('gives the result of its turn again, concurrently, later and in another process', async () => {
    const memory = inMemory();
    const [first, second] = [createClient(memory), createClient(createSecondClient(memory))];
    const results = await Promise.all(
      [first, first, second].map(({ session }) => session.say('a', { messageId: '1' })),
    );
    await first.session.say('b', { messageId: '2' });
    const late = second.session.say('changed', { messageId: '1' });

    expect([...results, await late].map(({ finalResponse }) => finalResponse)).toEqual(Array(4).fill('re:a'));
    expect([await Array.fromAsync(late), (await late).usage.totalTokens]).toEqual([['re:a'], 0]);
    expect(getContents(await first.session.messages())).toEqual(['a', 're:a', 'b', 're:b']);
    expect([first.provider.requests.length + second.provider.requests.length, await listWaitingInputs(memory)]).toEqual(
      [2, []],
    );
  });

  test('finishes a last turn that failed, and refuses an earlier one', async () => {
    const { session } = createTestAgent([new Error('down'), '1', new Error('down'), 'ok']);
    const options = { messageId: 'a', schema: { type: 'integer' } };
    await getRejection(session.say('a', options));
    expect((await session.say('a', options)).output).toBe(1);
    await getRejection(session.say('b', { messageId: 'b' }));
    await session.say('c');
    expect((await session.say('a', options)).output).toBe(1);
    await expect(session.say('b', { messageId: 'b' })).rejects.toMatchObject({ code: 'turn_superseded' });
  });

  test('repeats no work after stopWhen, whatever its condition reads, and in a fork', async () => {
    const { session, provider } = createTestAgent([createCallResponse('a'), 'next'], (b) =>
      b.tool(createTestTool('a', () => 'ok')).stopWhen(({ step }) => step === 1),
    );
    const { messages } = await session.say('a', { messageId: '1' });
    const repeatInput = async (target) =>
      expect(await target.say('a', { messageId: '1' })).toMatchObject({ status: 'done', messages });
    await repeatInput(session);
    await session.say('b');
    await repeatInput(session);
    await repeatInput(await session.fork());
    expect(provider.requests).toHaveLength(2);
  });

  test('does not report an earlier turn that failed after a call as stopped by stopWhen', async () => {
    const { session } = createTestAgent([createCallResponse('a'), new Error('down'), 'next'], (b) =>
      b.tool(createTestTool('a', () => 'ok')).stopWhen(() => false),
    );
    await getRejection(session.say('a', { messageId: '1' }));
    await session.say('b');
    await expect(session.say('a', { messageId: '1' })).rejects.toMatchObject({ code: 'turn_superseded' });
  });

  test('names the agent that answered an earlier turn', async () => {
    const billing = createTestAgent(['second'], (b) => b.name('billing')).agent;
    const { session } = createTestAgent(['first', createCallResponse('transfer_to_billing')], (b) =>
      b.handoff(billing),
    );
    await session.say('a', { messageId: '1' });
    await session.say('b');
    expect(await session.say('a', { messageId: '1' })).toMatchObject({ finalResponse: 'first', agentName: 'agent' });
  });

  test('is not rejected as busy by its own turn, in the same tick', async () => {
    const { session } = createClient(inMemory());
    const runs = ['1', '1', '2', '2'].map((messageId) => session.say('a', { messageId, whenBusy: 'reject' }));
    const outcomes = runs.map((run) =>
      run.then(
        ({ finalResponse }) => finalResponse,
        ({ code }) => code,
      ),
    );
    expect(await Promise.all(outcomes)).toEqual(['re:a', 're:a', 'session_busy', 'session_busy']);
  });

  test.each([{ messageId: '' }, { messageId: 1 }, { whenBusy: 'wait' }])('%j is rejected', async (options) => {
    await expect(createTestAgent([]).session.say('a', options)).rejects.toMatchObject({ code: 'invalid_config' });
  });
});

describe.each([
  ['the same process', (memory) => memory],
  ['another process', createSecondClient],
])('a busy session, from %s', (_, getClient) => {
  async function startTurn(configure) {
    const memory = inMemory();
    const [first, second] = [createClient(memory, configure), createClient(getClient(memory), configure)];
    const running = first.session.say('work', { messageId: 'work' });
    await first.started;
    return { memory, first, second, running };
  }

  test('rejects an input only while its turn runs', async () => {
    const { first, second, running } = await startTurn();
    await expect(second.session.say('a', { whenBusy: 'reject' })).rejects.toMatchObject({ code: 'session_busy' });
    first.release();
    await running;
    expect(getContents((await second.session.say('b', { whenBusy: 'reject' })).messages).slice(3)).toEqual([
      're:worked',
      'b',
      're:b',
    ]);
  });

  test('is steered before its next step, and both callers get the result', async () => {
    const { memory, first, second, running } = await startTurn();
    const steering = second.session.say('stop there', { whenBusy: 'steer' });
    const queued = second.session.say('later');
    await waitForInputs(memory, 2);
    first.release();

    expect((await Promise.all([running, steering, queued])).map(({ finalResponse }) => finalResponse)).toEqual([
      're:stop there',
      're:stop there',
      're:later',
    ]);
    expect(getContents(await first.session.messages())).toEqual([
      'work',
      '',
      'worked',
      'stop there',
      're:stop there',
      'later',
      're:later',
    ]);
    expect((await Array.fromAsync(running.events())).filter(({ type }) => type === 'user-message')).toMatchObject([
      { message: { steered: true } },
    ]);
    expect(await listWaitingInputs(memory)).toEqual([]);
  });

  test('gives its result to a repeated messageId instead of rejecting it', async () => {
    const { memory, first, second, running } = await startTurn();
    const repeated = second.session.say('work', { messageId: 'work', whenBusy: 'reject' });
    await waitForInputs(memory, 1);
    first.release();
    expect((await repeated).messages).toEqual((await running).messages);
  });

  test('stays stopped although a steering input and a repeated one wait for its result', async () => {
    const memory = inMemory();
    const script = ({ messages }) => ({ text: 'late', delayMs: messages.at(-1).steered ? 60_000 : 0 });
    const hasSteered = Promise.withResolvers();
    const first = createClient(memory, (b) =>
      b.prepareStep(({ step }) => (step > 0 ? { provider: scripted(script) } : undefined)),
    );
    const second = createClient(getClient(memory));
    first.agent.on('user-message', hasSteered.resolve);
    const runs = [first.session.say('work', { messageId: 'work' })];
    await first.started;
    runs.push(second.session.say('a', { whenBusy: 'steer' }), second.session.say('work', { messageId: 'work' }));
    const errors = Promise.all(runs.map(getRejection));
    await waitForInputs(memory, 2);
    first.release();
    await hasSteered.promise;

    expect(await second.session.stop()).toBe(true);
    expect(await errors).toMatchObject(Array(3).fill({ code: 'aborted', details: { isStopped: true } }));
    expect([second.provider.requests, await listWaitingInputs(memory)]).toEqual([[], []]);
    expect((await second.session.say('work', { messageId: 'work' })).finalResponse).toBe('re:a');
  });

  test('is still one turn after a steering input: toolChoice does not apply again, and sources are kept', async () => {
    const { memory, first, second, running } = await startTurn((b) => b.toolChoice('required'));
    const steering = second.session.say('a', { whenBusy: 'steer' });
    await waitForInputs(memory, 1);
    first.release(toolResult({ content: 'worked', sources: [{ title: 'Handbook' }] }));
    for (const result of await Promise.all([running, steering]))
      expect(result).toMatchObject({ finalResponse: 're:a', sources: [{ title: 'Handbook' }] });
  });

  test('stores a waiting input only as its guards leave it, and checks it once', async () => {
    const check = vi.fn(({ text }) =>
      text === 'denied' ? { type: 'deny' } : { type: 'rewrite', text: text.replace('secret', '***') },
    );
    const { memory, first, second, running } = await startTurn((b) => b.guard({ name: 'g', on: ['input'], check }));
    await expect(second.session.say('denied')).rejects.toMatchObject({ code: 'guard_denied' });
    const queued = second.session.say('a secret');
    await waitForInputs(memory, 1);
    expect(JSON.stringify(await memory.list(sessionScope('s')))).not.toMatch(/secret|denied/);
    first.release();
    await running;
    expect([(await queued).finalResponse, check.mock.calls.length]).toEqual(['re:a ***', 3]);
  });

  test('drops a waiting input whose run is aborted', async () => {
    const { memory, first, second, running } = await startTurn();
    const controller = new AbortController();
    const steering = getRejection(second.session.say('a', { whenBusy: 'steer', signal: controller.signal }));
    await waitForInputs(memory, 1);
    controller.abort();
    expect((await steering).code).toBe('aborted');
    first.release();
    expect([(await running).finalResponse, await listWaitingInputs(memory)]).toEqual(['re:worked', []]);
  });

  test('leaves the input of a live process to that process', async () => {
    const { memory, first, second, running } = await startTurn();
    const resumed = first.session.resume();
    const queued = second.session.say('a');
    await waitForInputs(memory, 1);
    first.release();
    await Promise.all([running, resumed, queued]);
    expect([first.provider.requests.length, second.provider.requests.length]).toEqual([2, 1]);
  });
});

test('a step reads none of the queued inputs, so that a long queue takes linear time', async () => {
  const memory = inMemory();
  const list = vi.spyOn(memory, 'list');
  const { session, release } = createClient(memory);
  const runs = Array.from({ length: 20 }, () => session.say('work'));
  await waitForInputs(memory, 19);
  list.mockClear();
  release();
  await Promise.all(runs);
  expect(list.mock.settledResults.flatMap(({ value }) => value)).toEqual([]);
});

describe('after a crash', () => {
  /** Leaves an interrupted turn, an expired lease and two waiting inputs. */
  async function crash() {
    const memory = inMemory();
    let isDead = false;
    const { session, started, release } = createClient(createFailingMemory(() => isDead, memory));
    const runs = Promise.allSettled(['work', 'a', 'b'].map((text) => session.say(text)));
    await started;
    await waitForInputs(memory, 2);
    isDead = true;
    release();
    await runs;
    const lease = await memory.get(sessionScope('s'), 'turn');
    await memory.swap(sessionScope('s'), 'turn', lease, { ...lease, since: 0 });
    return createClient(memory).session;
  }

  test.concurrent('resume() finishes the turn, and answers each waiting input once', { timeout: 20_000 }, async () => {
    const session = await crash();
    expect((await session.resume()).finalResponse).toBe('re:b');
    expect(getContents((await session.resume()).messages).slice(3)).toEqual([
      expect.stringMatching(/^re:Outcome unknown/),
      'a',
      're:a',
      'b',
      're:b',
    ]);
  });

  test.concurrent('say() keeps the waiting inputs before its own, and is not rejected as busy', {
    timeout: 20_000,
  }, async () => {
    const session = await crash();
    expect(await session.isRunning()).toBe(false);
    expect(getContents((await session.say('c', { whenBusy: 'reject' })).messages).slice(3)).toEqual([
      'a',
      'b',
      'c',
      're:c',
    ]);
  });
});

test('watch() and waitForTurn() reject a signal that is not an AbortSignal', async () => {
  const { session } = createTestAgent([]);
  const signal = new AbortController();
  expect(() => session.watch({ signal })).toThrow(/must be an AbortSignal/);
  await expect(session.waitForTurn({ signal })).rejects.toThrow(/must be an AbortSignal/);
});

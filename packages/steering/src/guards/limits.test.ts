import { inMemory, sessionScope } from 'keelson';
import { allowTools, callLimit, denyTools, rateLimit, repeatLimit } from 'keelson/steering';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createCallStep, createFixture, expectConfigError, repeatItems } from '../../test/support.ts';

afterEach(() => vi.useRealTimers());

describe('tool lists', () => {
  const tools = { read: {}, read_all: {}, gh_open: {}, my_gh_open: {} };
  test.each([
    [allowTools(['read', 'gh_*']), ['read', 'gh_open']],
    [allowTools([]), []],
    [denyTools(['read', 'gh_*']), ['read_all', 'my_gh_open']],
  ])('match whole names: %#', async (guard, expected) => {
    const { builder, executedTools } = createFixture([createCallStep(...Object.keys(tools)), 'done'], tools);
    await builder.guard(guard).build().execute('go');
    expect(executedTools).toEqual(expected);
  });
});

describe('callLimit', () => {
  test('counts each turn separately when one resume() answers waiting inputs', async () => {
    const store = inMemory();
    let isDown = false;
    const swap = (...args) => (isDown ? Promise.reject(new Error('down')) : store.swap(...args));
    const failStore = async () => {
      await vi.waitFor(async () => expect(await store.list(sessionScope('s'), 'waiting-input:')).toHaveLength(1));
      isDown = true;
      return new Error('down');
    };
    const script = [failStore, createCallStep('a'), 'first', createCallStep('a'), 'second'];
    const { builder, executedTools } = createFixture(script, { a: {} });
    const session = builder
      .memory({ ...store, swap })
      .guard(callLimit({ a: 1 }))
      .build()
      .session('s');
    await Promise.allSettled([session.say('one'), session.say('two')]);
    isDown = false;

    expect((await session.resume()).finalResponse).toBe('second');
    expect(executedTools).toEqual(['a', 'a']);
  });

  test('counts within a step and across steps, and a wildcard shares its limit', async () => {
    const script = [createCallStep('a1', 'b'), createCallStep('a2', 'a1', 'a2', 'b'), createCallStep('a1'), 'done'];
    const { builder, executedTools } = createFixture(script, { a1: {}, a2: {}, b: {} });
    const agent = builder.guard(callLimit({ 'a*': 3 })).build();
    const { messages } = await agent.execute('go');
    expect(executedTools).toEqual(['a1', 'b', 'a2', 'a1', 'b']);
    expect(messages.at(-2).content).toContain('calls to a* in this turn (3)');
  });

  test.each([
    ['turn', 3],
    ['session', 2],
  ])('per %s, separately for each session', async (per, expected) => {
    const { builder, executedTools } = createFixture(
      ({ messages }) => (messages.at(-1).role === 'user' ? createCallStep('a', 'a') : 'done'),
      {
        a: {},
      },
    );
    const agent = builder.guard(callLimit({ a: 1 }, { per })).build();
    await Promise.all([agent.session('x').say('go'), agent.session('y').say('go')]);
    await agent.session('x').say('again');
    expect(executedTools).toHaveLength(expected);
  });

  test('does not count calls that another guard denied', async () => {
    const { builder, executedTools } = createFixture(
      [createCallStep(['a', { bad: true }]), createCallStep('a'), 'done'],
      { a: {} },
    );
    const argumentGuard = {
      name: 'arguments',
      on: ['tool-call'],
      check: ({ call }) => ({ type: call.arguments.bad ? 'deny' : 'allow' }),
    };
    await builder
      .guard(callLimit({ a: 1 }))
      .guard(argumentGuard)
      .build()
      .execute('go');
    expect(executedTools).toEqual(['a']);
  });
});

describe.each([
  ['callLimit', (max) => callLimit({ a: max })],
  ['rateLimit', (max) => rateLimit({ calls: max, perMs: 3_600_000 })],
  ['repeatLimit', (max) => repeatLimit({ max })],
])('%s counts a call once', (_, createLimitGuard) => {
  test('when it is approved later', async () => {
    const { builder, executedTools } = createFixture([...repeatItems(3, createCallStep('a')), 'done'], {
      a: { needsApproval: true },
    });
    const session = builder.guard(createLimitGuard(2)).build().session('s');
    let result = await session.say('go');
    while (result.status === 'needs_approval') result = await session.approve(result.approvals[0].id);
    expect(executedTools).toHaveLength(2);
  });

  test('when it is run again after a crash', async () => {
    const memory = inMemory();
    let hasCrashed = false;
    const append = async (id, messages, options) => {
      if (messages[0].role !== 'tool' || hasCrashed) return memory.append(id, messages, options);
      hasCrashed = true;
      throw new Error('disk full');
    };
    const failingMemory = new Proxy(memory, {
      get: (target, key) => (key === 'append' ? append : target[key]?.bind(target)),
    });
    const { builder, executedTools } = createFixture([createCallStep('a'), createCallStep('a'), 'done'], {
      a: { idempotent: true },
    });
    const session = builder.memory(failingMemory).guard(createLimitGuard(1)).build().session('s');
    await expect(session.say('go')).rejects.toMatchObject({ code: 'storage' });
    const { messages } = await session.resume();
    expect(executedTools).toHaveLength(2);
    expect(messages.filter(({ role }) => role === 'tool').map(({ isError }) => isError)).toEqual([false, true]);
  });
});

test('rateLimit uses a sliding window that is stored per session', async () => {
  vi.useFakeTimers({ toFake: ['Date'] });
  const { builder, executedTools } = createFixture(
    ({ messages }) => (messages.at(-1).role === 'user' ? createCallStep('a', 'free') : 'done'),
    {
      a: {},
      free: {},
    },
  );
  const storedBuilder = builder.memory(inMemory());
  const sayAfter = async (ms, id = 's') => {
    vi.advanceTimersByTime(ms);
    const agent = storedBuilder.guard(rateLimit({ calls: 2, perMs: 60_000, tools: ['a'] })).build();
    return (await agent.session(id).say('go')).messages.findLast(({ name }) => name === 'a').content;
  };
  expect(await sayAfter(0)).toBe('ok');
  expect(await sayAfter(30_000)).toBe('ok');
  expect(await sayAfter(10_000)).toContain('allowed in 20 s');
  expect(await sayAfter(0, 'other')).toBe('ok');
  expect(await sayAfter(20_000)).toBe('ok');
  expect(await sayAfter(0)).toContain('allowed in 30 s');
  expect(executedTools.filter((name) => name === 'free')).toHaveLength(6);
});

describe('repeatLimit', () => {
  const edits = Array.from({ length: 6 }, (_, n) => ['edit', { n }]);
  test.each([
    ['a loop, and denials do not reset it', repeatItems(8, createCallStep('a')), 3],
    [
      'a loop with keys in another order',
      repeatItems(3, createCallStep(['a', { x: 1, y: 2 }]), createCallStep(['a', { y: 2, x: 1 }])),
      3,
    ],
    ['a loop of two calls', repeatItems(8, createCallStep('a'), createCallStep('edit')), 7],
    ['a loop of two calls in one step', repeatItems(8, createCallStep('edit', 'a')), 7],
    ['duplicates in one step', [createCallStep(...repeatItems(6, 'a'))], 3],
    ['tests after each edit', edits.flatMap((edit) => [createCallStep(edit), createCallStep('a')]), 12],
    ['an edit and a test in one step', [...repeatItems(3, createCallStep('a')), createCallStep(edits[0], 'a')], 5],
    ['results that change', repeatItems(8, createCallStep('clock')), 8],
    ['an exempt tool', repeatItems(8, createCallStep('poll')), 8],
  ])('%s', async (_, script, expected) => {
    let ticks = 0;
    const { builder, executedTools } = createFixture([...script, 'done'], {
      a: {},
      edit: {},
      poll: {},
      clock: () => ticks++,
    });
    await builder
      .guard(repeatLimit({ except: ['poll'] }))
      .build()
      .execute('go');
    expect(executedTools).toHaveLength(expected);
  });

  test('resets its counts in each turn', async () => {
    const { builder, executedTools } = createFixture(repeatItems(3, createCallStep('a'), 'done'), { a: {} });
    const session = builder
      .guard(repeatLimit({ max: 1 }))
      .build()
      .session('s');
    for (const text of ['1', '2', '3']) await session.say(text);
    expect(executedTools).toHaveLength(3);
  });
});

test.each([
  [() => allowTools('read'), 'requires an array'],
  [() => denyTools(['a.b']), '"a.b"'],
  [() => callLimit(3), 'names and counts'],
  [() => callLimit({ a: undefined }), 'integer'],
  [() => callLimit({ a: 1 }, { per: 'day' }), "'turn' or 'session'"],
  [() => rateLimit({ calls: 1 }), 'perMs'],
  [() => repeatLimit({ mx: 1 }), 'Did you mean "max"'],
])('rejects invalid options: %#', (createGuard, message) => expect(createGuard).toThrow(expectConfigError(message)));

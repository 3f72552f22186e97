import { Agent, KeelsonError, NO_USAGE, ProviderError, sessionScope, Type } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../test/support/helpers.ts';
import { openStore } from './open-store.ts';
import { STORES, useServer } from './stores.ts';

/** Streams `texts`, and waits for `release` before the last one. An error in `texts` is thrown. */
function createPausingProvider(texts) {
  const [paused, released] = [Promise.withResolvers(), Promise.withResolvers()];
  const provider = {
    model: { provider: 'test', id: 'test', supportsStructured: true },
    async complete(_request, { onDelta }) {
      for (const [index, text] of texts.entries()) {
        if (index === texts.length - 1) {
          paused.resolve();
          await released.promise;
        }
        if (text instanceof Error) throw text;
        onDelta?.({ type: 'text-delta', text });
      }
      return { message: { role: 'assistant', content: texts.join('') }, finishReason: 'stop', usage: NO_USAGE };
    },
  };
  return { provider, paused: paused.promise, release: released.resolve };
}

const joinText = (events) => events.map(({ type, text }) => (type === 'text-delta' ? text : '')).join('');

describe.each(STORES)('$name', ({ start }) => {
  const server = useServer(start);

  /** Two clients of one store, of which the first runs `provider`. */
  async function createClients(provider, tools = []) {
    const address = await server.createDatabase();
    const stores = [openStore(address), openStore(address)];
    onTestFinished(() => Promise.all(stores.map((store) => store.close())));
    const [local, remote] = stores.map((store) =>
      Agent.builder().provider(provider).tools(tools).memory(store).build().session('s'),
    );
    return { local, remote, memory: stores[1] };
  }

  async function startPausedTurn(texts, options) {
    const { provider, paused, release } = createPausingProvider(texts);
    const clients = await createClients(provider);
    const run = clients.local.say('hi', options);
    const outcome = Array.fromAsync(run).catch((error) => error);
    await paused;
    return { ...clients, run, outcome, release };
  }

  test.each(['local', 'remote'])('a %s watcher gets a turn from its start, and leaves nothing stored', async (name) => {
    const turn = await startPausedTurn(['{"a":"b', 'c', 'd"}'], { schema: Type.Object({ a: Type.String() }) });
    const events = [];
    for await (const event of turn[name].watch()) {
      events.push(event);
      if (joinText(events) === '{"a":"bc') turn.release();
    }
    const result = await turn.run;
    expect(joinText(events)).toBe('{"a":"bcd"}');
    expect(events.flatMap(({ value }) => value ?? []).slice(-2)).toEqual([{ a: 'bc' }, { a: 'bcd' }]);
    expect(events.at(-1)).toEqual({
      type: 'finish',
      result,
      runId: (await Array.fromAsync(turn.run.events()))[0].runId,
      sessionId: 's',
    });
    expect((await turn.memory.list(sessionScope('s'))).map(({ key }) => key)).toEqual(['turn']);
    expect([await Array.fromAsync(turn[name].watch()), await turn[name].stop(), await turn[name].isRunning()]).toEqual([
      [],
      false,
      false,
    ]);
  });

  test.each(['local', 'remote'])('a %s stop aborts the turn, and a queued input then runs', async (name) => {
    const turn = await startPausedTurn(['a', 'b']);
    const watcher = turn[name].watch()[Symbol.asyncIterator]();
    await watcher.next();
    const queued = turn.local.say('next');
    expect([await turn[name].isRunning(), await turn[name].stop()]).toEqual([true, true]);
    expect(await turn.outcome).toMatchObject({ code: 'aborted', details: { isStopped: true } });
    const { error } = (await Array.fromAsync(watcher)).at(-1);
    expect([KeelsonError.hasCode(error, 'aborted'), error.result.finalResponse]).toEqual([true, 'a']);
    turn.release();
    expect((await queued).finalResponse).toBe('ab');
  });

  test('a watcher that arrives just before the end gets the whole turn, with its failure', async () => {
    const { remote, memory, release, outcome } = await startPausedTurn([
      'a',
      new ProviderError('billing', 'No credit.', { status: 402 }),
    ]);
    const swap = vi.spyOn(memory, 'swap');
    const watching = Array.fromAsync(remote.watch());
    await vi.waitFor(() => expect(swap).toHaveResolved(), { interval: 10 });
    await new Promise((resolve) => setTimeout(resolve, 10));
    release();
    const [events] = await Promise.all([watching, outcome]);
    expect(events).toMatchObject([
      { text: 'a' },
      { type: 'error', error: { code: 'billing', message: 'No credit.', status: 402 } },
    ]);
    expect(ProviderError.is(events[1].error)).toBe(true);
  });

  test('a watcher that leaves does not affect the turn', async () => {
    const { local, remote, memory, release, run } = await startPausedTurn(['a', 'b']);
    for (const session of [local, remote]) {
      for await (const _ of session.watch()) break;
      const controller = new AbortController();
      expect(
        await Array.fromAsync(session.watch({ signal: controller.signal }), () => controller.abort()),
      ).toHaveLength(1);
    }
    release();
    expect((await run).finalResponse).toBe('ab');
    await vi.waitFor(async () => expect(await memory.list(sessionScope('s'), 'events:')).toEqual([]), 8000);
  }, 20_000);

  test('a watcher gets tool progress that is not JSON, and the events of a sub-agent', async () => {
    const gate = Promise.withResolvers();
    const report = createTestTool('report', (_, { onProgress }) => {
      onProgress({ count: 1n });
      return gate.promise;
    });
    const child = Agent.builder()
      .provider(scripted([{ toolCalls: [{ name: 'report' }] }, 'child']))
      .tool(report)
      .build();
    const provider = scripted([{ toolCalls: [{ name: 'child', arguments: { prompt: 'a' } }] }, 'done']);
    const { local, remote } = await createClients(provider, [child.asTool({ name: 'child', description: '' })]);
    const waiting = remote.waitForTurn({ messageCount: 0 });
    const run = local.say('hi');
    await waiting;
    const nested = [];
    for await (const { event } of remote.watch()) {
      if (event) nested.push(event);
      if (event?.type === 'tool-progress') gate.resolve('reported');
    }
    expect(nested.find(({ progress }) => progress).progress).toEqual({ count: '1' });
    expect([nested.at(-1).result.finalResponse, (await run).finalResponse]).toEqual(['child', 'done']);
    expect((await getRejection(remote.waitForTurn({ signal: AbortSignal.timeout(20) }))).code).toBe('aborted');
  });

  test('stop and watch end if the holder of the lease has died', { timeout: 20_000 }, async () => {
    const { remote, memory } = await createClients(scripted([]));
    await memory.swap(sessionScope('s'), 'turn', undefined, { log: 'log', holder: 'dead', turn: 1, since: 0 });
    expect(await Promise.all([remote.stop(), Array.fromAsync(remote.watch())])).toEqual([false, []]);
    expect(await memory.list('signals:dead')).toEqual([]);
  });
});

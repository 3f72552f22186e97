import * as fc from 'fast-check';
import { inMemory } from 'keelson';
import { afterEach, expect, test, vi } from 'vitest';
import { createSecondClient, createTestAgent } from '../../test/support.ts';

const createAgent = (memory) =>
  createTestAgent(
    () => 'ok',
    (b) => b.memory(memory),
  ).agent;

afterEach(() => vi.useRealTimers());

test('pages give each matching session once, whether or not the store applies the prefix', () =>
  fc.assert(
    fc.property(
      fc.uniqueArray(
        fc.tuple(fc.constantFrom('a/', 'b/', 'subagent:', 't/'), fc.nat(30)).map((parts) => parts.join('')),
        { size: 'medium' },
      ),
      fc.constantFrom(undefined, 'b/', 's', 't/'),
      fc.integer({ min: 1, max: 5 }),
      fc.boolean(),
      async (ids, prefix, limit, ignoresPrefix) => {
        const store = inMemory();
        for (const id of ids) await store.append(id, [{ role: 'user', content: 'hi' }], { at: 0 });
        const agent = createAgent(
          ignoresPrefix ? { ...store, sessions: ({ cursor, limit }) => store.sessions({ cursor, limit }) } : store,
        );
        const listedIds = [];
        let cursor;
        do {
          const page = await agent.sessions({ prefix, limit, cursor });
          cursor = page.cursor;
          expect(cursor === undefined ? page.sessions.length <= limit : page.sessions.length === limit).toBe(true);
          listedIds.push(...page.sessions.map(({ id }) => id));
        } while (cursor !== undefined);
        expect(listedIds).toEqual(
          ids.filter((id) => id.startsWith(prefix ?? '') && !id.startsWith('subagent:')).sort(),
        );
      },
    ),
  ));

test('updatedAt is the time at which the log last grew', async () => {
  const memory = inMemory();
  const [agent, other] = [createAgent(memory), createAgent(createSecondClient(memory))];
  const readTime = async () => (await other.sessions()).sessions[0].updatedAt;
  vi.useFakeTimers({ toFake: ['Date'], now: 1000 });
  await agent.session('s').say('a');
  vi.setSystemTime(2000);
  await other.session('s').resume();
  expect(await readTime()).toBe(1000);
  await agent.session('s').say('b');
  expect(await readTime()).toBe(2000);
});

test('metadata is merged atomically, and has a size limit', async () => {
  const session = createAgent(inMemory()).session('s');
  await Promise.all([session.setMetadata({ a: 1, removed: 1 }), session.setMetadata({ b: { c: null } })]);
  expect(await session.setMetadata({ removed: null, a: undefined })).toEqual({ a: 1, b: { c: null } });
  await expect(session.setMetadata({ a: 'x'.repeat(100_000) })).rejects.toThrow(/at most 100000 characters/);
  for (const patch of ['title', new Map([['a', 2]])])
    await expect(session.setMetadata(patch)).rejects.toThrow(/needs an object/);
  await expect(session.setMetadata({ b: { count: 1n } })).rejects.toThrow(/"count" of setMetadata\(\) is a BigInt/);
  expect(await session.getMetadata()).toEqual({ a: 1, b: { c: null } });
});

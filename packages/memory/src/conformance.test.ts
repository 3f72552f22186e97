import * as fc from 'fast-check';
import { inMemory, sessionScope } from 'keelson';
import { memoryConformance } from 'keelson/testing';
import { describe, expect, it } from 'vitest';
import { openStore } from '../test/open-store.ts';
import { STORES, useServer } from '../test/stores.ts';

describe('in memory', () => {
  for (const { name, run } of memoryConformance(inMemory)) it(name, run);
});

const name = fc.string({ unit: fc.constantFrom('a', '%', '\0', '\ud83d', '\ude00'), maxLength: 1 });
const value = fc.constantFrom(undefined, null, '', { a: 1, b: 2 }, { b: 2, a: 1 });
const messages = fc.array(fc.record({ role: fc.constant('user'), content: fc.string({ unit: 'binary' }) }), {
  maxLength: 2,
});
const holding = fc.option(fc.record({ key: name, value: fc.constantFrom(null, '') }), { nil: undefined, freq: 2 });
const scope = name.map(sessionScope);
const operation = fc.oneof(
  fc.tuple(fc.constant('append'), name, messages, fc.record({ at: fc.nat(2), holding })),
  fc.tuple(fc.constant('messages'), name, fc.record({ from: fc.nat(2) })),
  fc.tuple(fc.constant('swap'), scope, name, fc.oneof(fc.constant(undefined), value), value),
  fc.tuple(fc.constant('get'), scope, name),
  fc.tuple(fc.constant('list'), scope, name),
  fc.tuple(fc.constant('delete'), name),
);

describe.each(STORES)('$name', ({ start }) => {
  const server = useServer(start);
  const createStore = async () => openStore(await server.createDatabase());
  for (const { name, run } of memoryConformance(createStore)) it(name, run);

  it('returns the same results as the in-memory store for random operations', async () => {
    const [store, referenceStore] = [await createStore(), inMemory()];
    for (const [method, ...args] of await fc.sample(operation, { numRuns: 1500 })) {
      const results = [await store[method](...args), await referenceStore[method](...args)];
      if (method === 'list') for (const entries of results) entries.sort((a, b) => (a.key < b.key ? -1 : 1));
      expect(JSON.stringify(results[0]), JSON.stringify([method, args])).toBe(JSON.stringify(results[1]));
    }
    await store.close();
  });

  it('completes pending writes on close(), and reopens on the next operation', async () => {
    const store = await createStore();
    const written = store.swap('scope', 'key', undefined, 1);
    await Promise.all([store.close(), store.close()]);
    expect(await written).toBe(true);
    expect(await store.get('scope', 'key')).toBe(1);
    await store.close();
  });

  it('omits the sessions that do not start with the prefix, whatever the cursor', async () => {
    for (const store of [await createStore(), inMemory()]) {
      for (const id of ['a', 'b', 'c', 'c:1', 'd']) await store.append(id, [{ role: 'user', content: '' }], { at: 0 });
      const { cursor } = await store.sessions({ limit: 1 });
      expect(await store.sessions({ prefix: 'c', cursor })).toEqual({ ids: ['c', 'c:1'] });
      expect(await store.sessions({ prefix: 'c:', limit: 1 })).toEqual({ ids: ['c:1'] });
      expect(await store.sessions({ prefix: 'a', cursor: 'c' })).toEqual({ ids: [] });
      await store.close?.();
    }
  });

  it('rejects invalid arguments', async () => {
    const store = await createStore();
    await expect(store.messages(7)).rejects.toMatchObject({
      code: 'invalid_input',
      message: expect.stringContaining('must be a string, not number'),
    });
    const createOptionMatcher = (option) => ({ code: 'invalid_config', details: { option } });
    await expect(store.messages('s', { from: -1 })).rejects.toMatchObject(createOptionMatcher('from'));
    await expect(store.append('s', [], {})).rejects.toMatchObject(createOptionMatcher('at'));
    await expect(store.sessions({ limit: 0 })).rejects.toMatchObject(createOptionMatcher('limit'));
    await expect(store.sessions({ limt: 1 })).rejects.toMatchObject({
      code: 'invalid_config',
      message: expect.stringContaining('Did you mean "limit"?'),
    });
  });
});

describe('memoryConformance()', () => {
  const faults = {
    'ignores holding': (store) => ({ append: (id, log, { at }) => store.append(id, log, { at }) }),
    'corrupts lone surrogates': (store) => ({ messages: (id, options) => store.messages(id.toWellFormed(), options) }),
    'checks holding and writes non-atomically': (store) => ({
      async append(id, log, { at, holding }) {
        if (!(await store.append(id, [], { at, holding }))) return false;
        await new Promise((resolve) => setTimeout(resolve));
        return store.append(id, log, { at });
      },
    }),
  };
  it.each(Object.entries(faults))('fails a store that %s', async (_, fault) => {
    const cases = memoryConformance(() => {
      const store = inMemory();
      return { ...store, ...fault(store) };
    });
    await expect(Promise.all(cases.map(({ run }) => run()))).rejects.toThrow(/expected .*, got/);
  });
});

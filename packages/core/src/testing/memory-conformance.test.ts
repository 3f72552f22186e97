import { inMemory } from 'keelson';
import { memoryConformance } from 'keelson/testing';
import { expect, test } from 'vitest';

const transformLog = (transform) => (store) => ({
  messages: async (...args) => transform(await store.messages(...args)),
});
const transformKeys = (transform) => (store) => ({
  get: (scope, key) => store.get(scope, transform(key)),
  swap: (scope, key, ...values) => store.swap(scope, transform(key), ...values),
});
const replaceInLog = (replacer) => transformLog((log) => JSON.parse(JSON.stringify(log, replacer)));
const OPTIONAL_FIELDS = ['marker', 'providerData', 'needsApproval', 'outcome', 'attachments', 'unreadable', 'isText'];

function createNotifications(toEventType) {
  const target = new EventTarget();
  return {
    publish: async (channel) => void target.dispatchEvent(new Event(toEventType(channel))),
    async subscribe(channel, listener) {
      target.addEventListener(toEventType(channel), listener);
      return () => target.removeEventListener(toEventType(channel), listener);
    },
  };
}

const MUTANTS = {
  ...Object.fromEntries(
    OPTIONAL_FIELDS.map((field) => [
      `drops ${field}`,
      replaceInLog((key, value) => (key === field ? undefined : value)),
    ]),
  ),
  'drops null': replaceInLog((_, value) => value ?? undefined),
  'reorders fields': transformLog((log) => log.map(({ role, content, ...rest }) => ({ role, content, ...rest }))),
  'deduplicates messages': transformLog((log) => [
    ...new Map(log.map((item) => [JSON.stringify(item), item])).values(),
  ]),
  'caps a log': transformLog((log) => log.slice(0, 1000)),
  'folds the case of keys': transformKeys((key) => key.toLowerCase()),
  'truncates keys': transformKeys((key) => key.slice(0, 255)),
  'caps a listing of values': (store) => ({ list: async (...args) => (await store.list(...args)).slice(0, 1000) }),
  'caps a listing of sessions': (store) => ({
    async sessions(options) {
      const [page, { ids }] = [await store.sessions(options), await store.sessions({ limit: 1000 })];
      return { ...page, ids: page.ids.filter((id) => ids.includes(id)) };
    },
  }),
  'folds the case of a session prefix': (store) => ({
    sessions: (options) => store.sessions({ ...options, prefix: options?.prefix?.toLowerCase() }),
  }),
  'folds the case of channels': () => ({ notifications: createNotifications((channel) => channel.toLowerCase()) }),
  'checks only that the holding key exists': (store) => ({
    async append(id, log, { at, holding }) {
      const value = holding && ((await store.get(`session:${id}`, holding.key)) ?? holding.value);
      return store.append(id, log, { at, holding: holding && { ...holding, value } });
    },
  }),
  'compares values without regard to case': (store) => ({
    async swap(scope, key, expected, next) {
      const current = await store.get(scope, key);
      const isEqual = JSON.stringify(current)?.toLowerCase() === JSON.stringify(expected)?.toLowerCase();
      return isEqual && store.swap(scope, key, current, next);
    },
  }),
  'creates a value non-atomically': (store) => ({
    async swap(scope, key, expected, next) {
      if (expected !== undefined) return store.swap(scope, key, expected, next);
      if ((await store.get(scope, key)) !== undefined) return false;
      await store.swap(scope, key, undefined, next);
      return true;
    },
  }),
};

test.each(Object.entries(MUTANTS))('memoryConformance fails a store that %s', async (_, mutate) => {
  const cases = memoryConformance(() => {
    const store = inMemory();
    return { ...store, ...mutate(store) };
  });
  const runCases = async () => {
    for (const { run } of cases) await run();
  };
  await expect(runCases()).rejects.toThrow(/expected .*, got/);
});

test('memoryConformance passes a store that ignores the session prefix and has its own notifications', async () => {
  const cases = memoryConformance(() => {
    const store = inMemory();
    const sessions = (options) => store.sessions({ ...options, prefix: undefined });
    return { ...store, sessions, notifications: createNotifications(String) };
  });
  for (const { run } of cases) await expect(run()).resolves.toBeUndefined();
});

import { withTimeout } from '../common/timeout.ts';
import { type Memory, type Notifications, sessionScope, updateValue } from '../storage/memory.ts';
import type { Awaitable, Json } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import { SAMPLE_LOG } from './sample-log.ts';

export interface ConformanceCase {
  readonly name: string;
  /** Rejects with the expected and actual values if the store violates the contract. */
  run(): Promise<void>;
}

/**
 * Returns the contract of `Memory` as cases for any test runner. `create` must return an empty store on each call; the
 * case closes it.
 */
export function memoryConformance(create: () => Awaitable<Memory>): ConformanceCase[] {
  return Object.entries({
    ...logCases,
    ...valueCases,
    ...textCases,
    ...raceCases,
    ...pagingCases,
    ...notificationCases,
  }).map(([name, runCase]) => ({
    name,
    async run() {
      const memory = await create();
      try {
        await runCase(memory);
      } finally {
        await memory.close?.();
      }
    },
  }));
}

type Cases = Record<string, (memory: Memory) => Promise<void>>;

/** Compares JSON text, so key order is significant. */
function assertJsonEqual(label: string, actual: unknown, expected: unknown): void {
  const [actualJson, expectedJson] = [actual, expected].map((value) => JSON.stringify(value) ?? 'undefined');
  if (actualJson !== expectedJson)
    throw new Error(`${label}: expected ${expectedJson?.slice(0, 300)}, got ${actualJson?.slice(0, 300)}`);
}

const createUserMessages = (...texts: string[]): Message[] => texts.map((content) => ({ role: 'user', content }));
const createRange = (length: number) => Array.from({ length }, (_, index) => index);
const listKeys = async (memory: Memory, scope: string, prefix?: string) =>
  (await memory.list(scope, prefix)).map(({ key }) => key).sort();

async function listAllSessions(memory: Memory, limit: number, cursor?: string, prefix?: string): Promise<string[]> {
  const page = await memory.sessions({ limit, cursor, ...(prefix !== undefined && { prefix }) });
  if (page.cursor === undefined) return [...page.ids];
  assertJsonEqual('the size of a page before the last', page.ids.length, limit);
  assertJsonEqual('a cursor equal to the previous one', page.cursor === cursor, false);
  return [...page.ids, ...(await listAllSessions(memory, limit, page.cursor, prefix))];
}

const SCOPE = sessionScope('s');
const holding = { key: 'turn', value: { by: 'a' } };

/** More than 1,000, which is a common default for the page size of a database client. */
const MANY_NAMES = createRange(1100)
  .map((index) => `name-${index}`)
  .sort();

async function writeManyNames(writeName: (name: string) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < MANY_NAMES.length; start += 20)
    await Promise.all(MANY_NAMES.slice(start, start + 20).map(writeName));
}

const logCases: Cases = {
  async 'round-trips every field of a message, in order'(memory) {
    await memory.append('s', SAMPLE_LOG, { at: 0 });
    const log = await memory.messages('s');
    assertJsonEqual('the length of the log', log.length, SAMPLE_LOG.length);
    for (const [index, message] of SAMPLE_LOG.entries()) assertJsonEqual(`message ${index}`, log[index], message);
  },
  async 'keeps the order of separate appends'(memory) {
    const log = createUserMessages(...createRange(12).map(String));
    for (const [at, message] of log.entries()) await memory.append('s', [message], { at });
    assertJsonEqual('the log', await memory.messages('s'), log);
    assertJsonEqual('the log from 9', await memory.messages('s', { from: 9 }), log.slice(9));
  },
  async 'lists more than 1,000 sessions'(memory) {
    await writeManyNames((id) => memory.append(id, createUserMessages('a'), { at: 0 }));
    const ids = await listAllSessions(memory, 100);
    assertJsonEqual('the number of ids', ids.length, MANY_NAMES.length);
    assertJsonEqual('the ids', ids.sort(), MANY_NAMES);
  },
  async 'reads a log in order, from any index'(memory) {
    assertJsonEqual('an unknown session', await memory.messages('s'), []);
    const log = createUserMessages(...createRange(2500).map(String));
    assertJsonEqual('the first append', await memory.append('s', log.slice(0, 2), { at: 0 }), true);
    assertJsonEqual('the second append', await memory.append('s', log.slice(2), { at: 2 }), true);
    assertJsonEqual('the log', await memory.messages('s'), log);
    for (const from of [0, 1, 2499, 2500, 9000]) {
      assertJsonEqual(`the log from ${from}`, await memory.messages('s', { from }), log.slice(from));
    }
  },
  async 'appends only at the end of the log'(memory) {
    assertJsonEqual(
      'past the end of an empty log',
      await memory.append('s', createUserMessages('x'), { at: 1 }),
      false,
    );
    await memory.append('s', createUserMessages('a', 'b'), { at: 0 });
    for (const at of [0, 1, 3])
      assertJsonEqual(`at ${at} of 2`, await memory.append('s', createUserMessages('x', 'y', 'z'), { at }), false);
    assertJsonEqual('the log', await memory.messages('s'), createUserMessages('a', 'b'));
  },
  async 'appends only while the `holding` value matches'(memory) {
    await memory.swap(sessionScope('other'), 'turn', undefined, holding.value);
    assertJsonEqual('with no value', await memory.append('s', createUserMessages('x'), { at: 0, holding }), false);
    assertJsonEqual('the sessions', await memory.sessions(), { ids: [] });
    await memory.swap(SCOPE, 'turn', undefined, holding.value);
    assertJsonEqual('with the value', await memory.append('s', createUserMessages('a'), { at: 0, holding }), true);
    assertJsonEqual(
      'with the value, at the wrong index',
      await memory.append('s', createUserMessages('x'), { at: 0, holding }),
      false,
    );
    await memory.swap(SCOPE, 'turn', holding.value, { by: 'b' });
    assertJsonEqual('with another value', await memory.append('s', createUserMessages('x'), { at: 1, holding }), false);
    assertJsonEqual('the log', await memory.messages('s'), createUserMessages('a'));
  },
  async 'checks the conditions of an empty append, and creates no session'(memory) {
    assertJsonEqual('at the end', await memory.append('s', [], { at: 0 }), true);
    assertJsonEqual('past the end', await memory.append('s', [], { at: 1 }), false);
    assertJsonEqual('with a missing `holding` value', await memory.append('s', [], { at: 0, holding }), false);
    await memory.swap(SCOPE, 'key', undefined, 1);
    assertJsonEqual('the sessions', await memory.sessions(), { ids: [] });
  },
  async 'lists each session once, across pages'(memory) {
    const ids = createRange(105).map((index) => `s${index}`);
    await Promise.all(ids.map((id) => memory.append(id, createUserMessages('a', 'b'), { at: 0 })));
    assertJsonEqual('the default page size', (await memory.sessions()).ids.length, 100);
    assertJsonEqual('the cursor of a full last page', (await memory.sessions({ limit: 105 })).cursor, undefined);
    const listed = await listAllSessions(memory, 7);
    assertJsonEqual('the ids', listed.toSorted(), ids.sort());
    assertJsonEqual('the order', await listAllSessions(memory, 50), listed);
    const { cursor } = await memory.sessions({ limit: 3 });
    for (const id of listed.slice(0, 4)) await memory.delete(id);
    assertJsonEqual('the pages after a deletion', await listAllSessions(memory, 50, cursor), listed.slice(4));
    assertJsonEqual('the first page after it', (await memory.sessions({ limit: 2 })).ids, listed.slice(4, 6));
    await memory.delete(listed.at(-1) as string);
    assertJsonEqual('the cursor once the last is deleted', (await memory.sessions({ limit: 100 })).cursor, undefined);
  },
  async 'deletes a session with its values, and nothing else'(memory) {
    for (const id of ['s', 's2']) await memory.append(id, createUserMessages('a', 'b'), { at: 0 });
    const others = [sessionScope('s2'), 's'];
    for (const scope of [SCOPE, ...others]) await memory.swap(scope, 'turn', undefined, holding.value);
    await memory.delete('s');
    await memory.delete('unknown');
    assertJsonEqual('the log', await memory.messages('s'), []);
    assertJsonEqual('the values', await memory.list(SCOPE), []);
    assertJsonEqual('the sessions', await memory.sessions(), { ids: ['s2'] });
    assertJsonEqual('another log', await memory.messages('s2'), createUserMessages('a', 'b'));
    for (const scope of others) assertJsonEqual(`the scope ${scope}`, await listKeys(memory, scope), ['turn']);
    assertJsonEqual(
      'an append by the old holder',
      await memory.append('s', createUserMessages('x'), { at: 0, holding }),
      false,
    );
    assertJsonEqual('an append after the deletion', await memory.append('s', createUserMessages('c'), { at: 0 }), true);
    assertJsonEqual('the new log', await memory.messages('s'), createUserMessages('c'));
  },
  async 'deletes the values of a session that has no messages'(memory) {
    await memory.swap(SCOPE, 'key', undefined, 1);
    await memory.delete('s');
    assertJsonEqual('the value', await memory.get(SCOPE, 'key'), undefined);
  },
};

const valueCases: Cases = {
  async 'lists and deletes more than 1,000 values'(memory) {
    await memory.append('s', createUserMessages('a'), { at: 0 });
    await writeManyNames((key) => memory.swap(SCOPE, key, undefined, 1));
    for (const prefix of [undefined, 'name-'])
      assertJsonEqual('the number of values', (await memory.list(SCOPE, prefix)).length, MANY_NAMES.length);
    assertJsonEqual('the keys with a rare prefix', await listKeys(memory, SCOPE, 'name-999'), ['name-999']);
    await memory.delete('s');
    assertJsonEqual('the values after deleting', await memory.list(SCOPE), []);
  },
  async 'compares the whole of a value'(memory) {
    const value = { text: `${LONG_TEXT}a`, list: [1, 2] };
    await memory.swap(SCOPE, 'turn', undefined, value);
    const others: Json[] = [
      { ...value, text: `${LONG_TEXT}b` },
      { ...value, text: `${LONG_TEXT}A` },
      { ...value, list: [2, 1] },
      { text: value.text },
      { ...value, extra: null },
    ];
    for (const [index, other] of others.entries()) {
      assertJsonEqual(`swapping from unequal value ${index}`, await memory.swap(SCOPE, 'turn', other, 1), false);
      const isAppended = await memory.append('s', createUserMessages('x'), {
        at: 0,
        holding: { key: 'turn', value: other },
      });
      assertJsonEqual(`appending while holding unequal value ${index}`, isAppended, false);
    }
  },
  async 'swaps a value only when it is as expected'(memory) {
    const steps: [expected: Json | undefined, next: Json | undefined, isSwapped: boolean, after: Json | undefined][] = [
      [undefined, undefined, true, undefined],
      [1, 2, false, undefined],
      [null, undefined, false, undefined],
      [undefined, 1, true, 1],
      [undefined, 2, false, 1],
      [undefined, undefined, false, 1],
      ['1', 2, false, 1],
      [2, undefined, false, 1],
      [1, 1, true, 1],
      [1, { b: 1, a: 2 }, true, { b: 1, a: 2 }],
      [{ a: 2, b: 1 }, 3, false, { b: 1, a: 2 }],
      [{ b: 1, a: 2 }, undefined, true, undefined],
    ];
    for (const [expected, next, isSwapped, after] of steps) {
      const label = `swapping ${JSON.stringify(expected)} for ${JSON.stringify(next)}`;
      assertJsonEqual(label, await memory.swap('scope', 'key', expected, next), isSwapped);
      assertJsonEqual(`the value after ${label}`, await memory.get('scope', 'key'), after);
    }
    assertJsonEqual('the scope', await memory.list('scope'), []);
  },
  async 'round-trips every JSON value'(memory) {
    const values: Json[] = [null, false, 0, '', 'null', [], {}, 0.1 + 0.2, 1e300, 2 ** 53, { zz: [{}], a: null }];
    for (const value of [...values, JSON.parse('{"__proto__":{"a":1}}')]) {
      assertJsonEqual('setting', await memory.swap('scope', 'key', undefined, value), true);
      const listed = (await memory.list('scope')).map((entry) => [entry.key, entry.value]);
      assertJsonEqual('the list', listed, [['key', value]]);
      const stored = await memory.get('scope', 'key');
      assertJsonEqual('the value', stored, value);
      assertJsonEqual('swapping what was read', await memory.swap('scope', 'key', stored, undefined), true);
    }
  },
  async 'is unaffected when the caller mutates a written value'(memory) {
    const message = { role: 'user' as const, content: 'a' };
    await memory.append('s', [message], { at: 0 });
    await memory.swap('scope', 'key', undefined, message);
    message.content = 'edited';
    assertJsonEqual('the log', await memory.messages('s'), createUserMessages('a'));
    assertJsonEqual('the value', await memory.get('scope', 'key'), createUserMessages('a')[0]);
  },
};

// Pseudorandom, so that a database cannot compress it to fit in an index.
const LONG_TEXT = createRange(4000)
  .map((index) => ((index * 2654435761) % 2 ** 32).toString(36))
  .join('');
const NAMES = [
  ...['', ' ', 'a', 'A', 'a ', 'ab', 'a:b', 'a\0', 'a\0b', '\0', '%', '%0000', 'a%', '_', '*', '?', '[a]', '\\', "'"],
  ...['"', '{a}', '../a', '1', '01', '1.0', '__proto__', '\n', '~', '\x7f', '\u00e9', 'e\u0301', '\uffff', '\ufffd'],
  ...['\ud83d', '\ude00', '😀', '😀a', LONG_TEXT, `${LONG_TEXT}a`, `${LONG_TEXT}b`],
];

const textCases: Cases = {
  async 'accepts any string as a session id'(memory) {
    for (const id of NAMES) {
      await memory.swap(sessionScope(id), id, undefined, id);
      assertJsonEqual(
        'appending',
        await memory.append(id, createUserMessages(id), { at: 0, holding: { key: id, value: id } }),
        true,
      );
    }
    assertJsonEqual('the ids', (await listAllSessions(memory, 1)).sort(), NAMES.toSorted());
    for (const id of NAMES) {
      assertJsonEqual('the log', await memory.messages(id), createUserMessages(id));
      assertJsonEqual('the value', await memory.get(sessionScope(id), id), id);
      await memory.delete(id);
      assertJsonEqual('the values after deleting', await memory.list(sessionScope(id)), []);
    }
    assertJsonEqual('the sessions after deleting', await memory.sessions(), { ids: [] });
  },
  async 'lists each session that starts with a prefix once, with or without the others'(memory) {
    for (const id of NAMES) await memory.append(id, createUserMessages('a'), { at: 0 });
    const ignoresPrefix = (await memory.sessions({ prefix: 'absent' })).ids.length > 0;
    for (const prefix of [...NAMES, 'absent', LONG_TEXT.slice(0, 600)]) {
      assertJsonEqual(
        `the ids for the prefix ${JSON.stringify(prefix.slice(0, 9))}`,
        (await listAllSessions(memory, ignoresPrefix ? 30 : 2, undefined, prefix)).sort(),
        NAMES.filter((id) => ignoresPrefix || id.startsWith(prefix)).sort(),
      );
    }
  },
  async 'accepts any string as a scope, a key or a prefix'(memory) {
    for (const name of NAMES) {
      assertJsonEqual('setting a key', await memory.swap('keys', name, undefined, 1), true);
      assertJsonEqual('setting in a scope', await memory.swap(name, 'b:c', undefined, 1), true);
    }
    assertJsonEqual('a key that continues a scope', await memory.get('a:b:b', 'c'), undefined);
    for (const name of NAMES) {
      const matching = NAMES.filter((key) => key.startsWith(name)).sort();
      assertJsonEqual(
        `the keys that start with ${JSON.stringify(name.slice(0, 9))}`,
        await listKeys(memory, 'keys', name),
        matching,
      );
      assertJsonEqual('the keys of a scope', await listKeys(memory, name), ['b:c']);
    }
  },
  async 'round-trips any text, up to 10 MB'(memory) {
    const text = NAMES.join('').padEnd(10 * 2 ** 20, `${LONG_TEXT}é\0`);
    const call = { id: 'c', name: 'tool', arguments: { z: '\0', a: ['\ud800'] } };
    const log: Message[] = [...createUserMessages(text), { role: 'assistant', content: '', toolCalls: [call] }];
    await memory.append('s', log, { at: 0 });
    assertJsonEqual('the log', await memory.messages('s'), log);
    await memory.swap('scope', 'key', undefined, text);
    assertJsonEqual('the value', await memory.get('scope', 'key'), text);
  },
};

const raceCases: Cases = {
  async 'commits exactly one of several appends at an index, atomically'(memory) {
    for (const at of [0, 2, 4]) {
      const results = await Promise.all(
        createRange(8).map((n) => memory.append('s', createUserMessages(`${n}a`, `${n}b`), { at })),
      );
      assertJsonEqual('the successful appends', results.filter(Boolean).length, 1);
      const winnerIndex = results.indexOf(true);
      assertJsonEqual(
        'the log',
        await memory.messages('s', { from: at }),
        createUserMessages(`${winnerIndex}a`, `${winnerIndex}b`),
      );
    }
  },
  async 'commits exactly one of several swaps from the same value'(memory) {
    for (const key of createRange(5).map(String)) {
      let expected: Json | undefined;
      for (const action of ['create', 'replace']) {
        const results = await Promise.all(
          createRange(8).map((n) => memory.swap('scope', key, expected, `${action}-${n}`)),
        );
        assertJsonEqual(`the swaps that ${action} it`, results.filter(Boolean).length, 1);
        expected = `${action}-${results.indexOf(true)}`;
        assertJsonEqual('the value', await memory.get('scope', key), expected);
      }
    }
  },
  async 'loses no update among concurrent swaps'(memory) {
    await Promise.all(
      createRange(24).map(() => updateValue<number>(memory, 'scope', 'count', (count = 0) => count + 1)),
    );
    assertJsonEqual('the count', await memory.get('scope', 'count'), 24);
    const removed = await Promise.all(createRange(8).map(() => memory.swap('scope', 'count', 24, undefined)));
    assertJsonEqual('the swaps that removed it', removed.filter(Boolean).length, 1);
  },
  async 'commits no append after its `holding` value was swapped'(memory) {
    for (const id of createRange(30).map(String)) {
      await memory.swap(sessionScope(id), 'turn', undefined, holding.value);
      const [, logAfterSwap] = await Promise.all([
        memory.append(id, createUserMessages(...createRange(200).map(String)), { at: 0, holding }),
        memory.swap(sessionScope(id), 'turn', holding.value, 'taken').then(() => memory.messages(id)),
      ]);
      assertJsonEqual('the length of the log since the swap', (await memory.messages(id)).length, logAfterSwap.length);
    }
  },
  async 'retains no data of a session that is deleted during an append'(memory) {
    for (const at of createRange(30).map((round) => round % 2)) {
      await memory.swap(SCOPE, 'turn', undefined, holding.value);
      if (at > 0) await memory.append('s', createUserMessages('a'), { at: 0 });
      await Promise.all([
        memory.append('s', createUserMessages(...createRange(200).map(String)), { at, holding }),
        memory.delete('s'),
      ]);
      assertJsonEqual('the log', await memory.messages('s'), []);
      assertJsonEqual('the sessions', await memory.sessions(), { ids: [] });
    }
  },
};

const NOTIFICATION_TIMEOUT_MS = 10_000;

/** Subscribes to `channel`. `assertNotified` publishes, and waits for the next notification. */
async function observeChannel(notifications: Notifications, channel: string) {
  let notification = Promise.withResolvers<boolean>();
  const observer = {
    callCount: 0,
    unsubscribe: await notifications.subscribe(channel, () => {
      observer.callCount++;
      notification.resolve(true);
    }),
    async assertNotified() {
      notification = Promise.withResolvers();
      await notifications.publish(channel);
      const isNotified = await withTimeout(notification.promise, NOTIFICATION_TIMEOUT_MS, () => false);
      assertJsonEqual(`a notification on ${JSON.stringify(channel.slice(0, 9))}`, isNotified, true);
    },
  };
  return observer;
}

/** A store without `paging` passes these. */
const pagingCases: Cases = {
  async 'counts the messages of a log, and reads a range of them'(memory) {
    if (!memory.paging) return;
    await memory.append('s', createUserMessages('a', 'b', 'c', 'd'), { at: 0 });
    assertJsonEqual('the count', await memory.paging.countMessages('s'), 4);
    assertJsonEqual('the count of an unknown session', await memory.paging.countMessages('unknown'), 0);
    assertJsonEqual('a range', await memory.messages('s', { from: 1, limit: 2 }), createUserMessages('b', 'c'));
    assertJsonEqual('a range past the end', await memory.messages('s', { from: 3, limit: 2 }), createUserMessages('d'));
  },
  async 'lists the most recently appended sessions first'(memory) {
    if (!memory.paging) return;
    for (const id of ['b', 'é', 'a', 'deleted', 'c']) await memory.append(id, createUserMessages('1', '2'), { at: 0 });
    await memory.append('é', createUserMessages('3'), { at: 2 });
    await memory.append('b', [], { at: 2 });
    await memory.append('empty', [], { at: 0 });
    await memory.delete('deleted');
    const ids: string[] = [];
    let cursor: string | undefined;
    do {
      const page = await memory.paging.recentSessions({ cursor, limit: 3 });
      assertJsonEqual('a page over the limit', page.ids.length > 3, false);
      ids.push(...page.ids);
      cursor = page.cursor;
    } while (cursor !== undefined && ids.length < 10);
    assertJsonEqual('the order', ids, ['é', 'c', 'a', 'b']);
  },
};

/** A store without `notifications` passes these. */
const notificationCases: Cases = {
  async 'notifies only the subscribers of a channel, whose name is any string'({ notifications }) {
    if (!notifications) return;
    const observers = await Promise.all(NAMES.map((channel) => observeChannel(notifications, channel)));
    for (const observer of observers) {
      assertJsonEqual('the notifications from other channels', observer.callCount, 0);
      await observer.assertNotified();
    }
    for (const { unsubscribe } of observers) unsubscribe();
  },
  async 'ends one subscription, and no other'({ notifications }) {
    if (!notifications) return;
    const [ended, active] = [await observeChannel(notifications, 'a'), await observeChannel(notifications, 'a')];
    ended.unsubscribe();
    ended.unsubscribe();
    await active.assertNotified();
    assertJsonEqual('the notifications after unsubscribing', ended.callCount, 0);
    active.unsubscribe();
    const renewed = await observeChannel(notifications, 'a');
    await renewed.assertNotified();
    renewed.unsubscribe();
  },
  async 'delivers more than 1,000 concurrent notifications'({ notifications }) {
    if (!notifications) return;
    const observers = await Promise.all(MANY_NAMES.map((channel) => observeChannel(notifications, channel)));
    await Promise.all(observers.map((observer) => observer.assertNotified()));
    for (const { unsubscribe } of observers) unsubscribe();
  },
};

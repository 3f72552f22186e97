import { Agent, KeelsonError, type Memory, type Message, type Paging } from '@keelson/core';
import { forEachConcurrently, LIST_CONCURRENCY, readUpdateTime } from '@keelson/core/extend';

const readers = new WeakMap<Memory, StoreReader>();

const createPlaceholderAgent = (memory: Memory) =>
  Agent.builder()
    .provider(() => Promise.reject(new KeelsonError('invalid_config', 'This session has no agent.')))
    .memory(memory)
    .build();

/** Core removes stale index entries while it lists suspensions, which a viewer must not do. */
const discardWrites = (memory: Memory): Memory => ({
  messages: (id, options) => memory.messages(id, options),
  sessions: (options) => memory.sessions(options),
  get: (scope, key) => memory.get(scope, key),
  list: (scope, prefix) => memory.list(scope, prefix),
  swap: async () => true,
  append: async () => false,
  delete: async () => {},
});

/** For a store without `paging`. The first page sorts all sessions, and the later pages use that order. */
function emulatePaging(memory: Memory): Paging {
  let sortedIds: string[] = [];
  async function sortSessions(): Promise<string[]> {
    const sessions: { id: string; updatedAt: number }[] = [];
    let cursor: string | undefined;
    do {
      const page = await memory.sessions({ cursor, limit: 1000 });
      await forEachConcurrently(page.ids, LIST_CONCURRENCY, async (id) =>
        sessions.push({ id, updatedAt: await readUpdateTime(memory, id) }),
      );
      cursor = page.cursor;
    } while (cursor !== undefined);
    return sessions.sort((a, b) => b.updatedAt - a.updatedAt || (a.id < b.id ? -1 : 1)).map(({ id }) => id);
  }
  return {
    countMessages: async (id) => (await memory.messages(id)).length,
    async recentSessions({ cursor, limit }) {
      if (cursor === undefined || sortedIds.length === 0) sortedIds = await sortSessions();
      const end = Number(cursor ?? 0) + limit;
      return { ids: sortedIds.slice(end - limit, end), cursor: end < sortedIds.length ? `${end}` : undefined };
    },
  };
}

/** Reads any store a page at a time, without the agents that wrote to it. */
export class StoreReader {
  readonly memory: Memory;
  readonly paging: Paging;
  /** Has no model, and never writes. */
  readonly viewer: Agent;
  /** Has no model. It watches, stops, forks and deletes the sessions whose agent is unknown. */
  readonly operator: Agent;

  private constructor(memory: Memory) {
    this.memory = memory;
    this.paging = memory.paging ?? emulatePaging(memory);
    this.viewer = createPlaceholderAgent(discardWrites(memory));
    this.operator = createPlaceholderAgent(memory);
  }

  static get(memory: Memory): StoreReader {
    return readers.getOrInsertComputed(memory, () => new StoreReader(memory));
  }

  async readMessages(sessionId: string, from: number, limit: number): Promise<readonly Message[]> {
    const messages = await this.memory.messages(sessionId, this.memory.paging ? { from, limit } : { from });
    return messages.slice(0, limit);
  }
}

import { setImmediate } from 'node:timers/promises';
import { type Message, textOf } from '@keelson/core';
import { forEachConcurrently, LIST_CONCURRENCY, SUBAGENT_SESSION_PREFIX } from '@keelson/core/extend';
import type { Project } from '../project/project.ts';
import type { SessionPage, SessionSummary } from '../protocol/api.ts';
import { SessionView, type Store } from './session-view.ts';

/** A search then returns what it has found, with a cursor. */
const MAX_PAGE_DURATION_MS = 500;

export interface SessionListQuery {
  readonly search: string;
  readonly cursor: string | undefined;
  readonly limit: number;
}

function getSearchableText(message: Message): string {
  const calls = (message.role === 'assistant' && message.toolCalls) || [];
  return [textOf(message), ...calls.map((call) => `${call.name} ${JSON.stringify(call.arguments)}`)].join('\n');
}

/** Whether each of `words` is in the id, the metadata or a message. */
async function containsWords(view: SessionView, words: readonly string[]): Promise<boolean> {
  const [metadata, chat, log] = await Promise.all([
    view.viewer.getMetadata(),
    view.readChatRecord(),
    view.viewer.messages(),
  ]);
  const texts = [view.id, chat?.title, JSON.stringify(Object.values(metadata)), ...log.map(getSearchableText)];
  // Redacted, so that a search cannot confirm a guess at a key.
  const text = view.project.redact(texts.join('\n')).normalize().toLowerCase();
  return words.every((word) => text.includes(word));
}

/** Lists sessions, the most recently updated first. One whose id equals `search` precedes the others. */
export async function listSessions(project: Project, store: Store, query: SessionListQuery): Promise<SessionPage> {
  const { search, limit } = query;
  const words = search.normalize().toLowerCase().match(/\S+/g) ?? [];
  const deadline = performance.now() + MAX_PAGE_DURATION_MS;
  const sessions: SessionSummary[] = [];

  async function addSessions(ids: readonly string[]): Promise<void> {
    const summaries: SessionSummary[] = [];
    await forEachConcurrently([...ids.entries()], LIST_CONCURRENCY, async ([index, id]) => {
      const view = new SessionView(project, store, id);
      if (words.length > 0 && !(await containsWords(view, words))) return;
      const { metadata: _metadata, ...summary } = await view.readSummary();
      summaries[index] = summary;
    });
    sessions.push(...summaries.filter(({ messageCount }) => messageCount > 0));
  }

  let { cursor } = query;
  if (search && cursor === undefined) await addSessions([search]);
  do {
    const page = await store.reader.paging.recentSessions({ cursor, limit: Math.max(1, limit - sessions.length) });
    await addSessions(page.ids.filter((id) => id !== search && !id.startsWith(SUBAGENT_SESSION_PREFIX)));
    cursor = page.cursor;
    // SQLite's reads never yield to the event loop.
    await setImmediate();
  } while (cursor !== undefined && sessions.length < limit && performance.now() < deadline);
  return { sessions, cursor };
}

import { KeelsonError, type Message, type ToolContext } from '@keelson/core';
import { isFirstMessageOfTurn } from '@keelson/core/extend';
import type { SearchIndex } from '../indexes/search-index.ts';
import { type Collection, type Hit, MAX_LIMIT } from '../search/collection.ts';
import { createForkDocuments } from './fork-documents.ts';
import {
  createFactDocument,
  createMessageDocument,
  createProgressDocument,
  getProgressId,
  isIndexable,
  type RecordMetadata,
  toLoggedText,
} from './memory-records.ts';

/** A message or a saved fact. Of a message over 2,000 characters, `text` is the matching part. */
export interface MemoryEntry {
  readonly id: string;
  readonly text: string;
  /** An ISO 8601 time. */
  readonly date: string;
}

interface PendingWrite {
  /** Absent if the write may affect any scope. */
  readonly scope?: string;
  readonly sessionId: string;
  readonly settled: Promise<unknown>;
}

/** Extra hits are requested, because one message can have several chunks, and one text can be in several sessions. */
const HITS_PER_ENTRY = 4;

/** Keyed by index, because an application may build its agent for each request. */
const pendingWritesByIndex = new WeakMap<SearchIndex, Set<PendingWrite>>();

const getDate = ({ metadata }: { readonly metadata: object }) => (metadata as RecordMetadata).date;

function listDistinctEntries(hits: readonly Hit[]): MemoryEntry[] {
  const entries: MemoryEntry[] = [];
  for (const hit of hits) {
    const { id, text } = hit;
    if (!entries.some((entry) => entry.id === id || entry.text === text))
      entries.push({ id, text, date: getDate(hit) });
  }
  return entries;
}

/** The messages and facts of every scope. A search or a deletion first waits for the writes of this process. */
export class MemoryStore {
  readonly #collection: Collection;
  readonly #pendingWrites: Set<PendingWrite>;

  constructor(collection: Collection) {
    this.#collection = collection;
    this.#pendingWrites = pendingWritesByIndex.getOrInsertComputed(collection.index, () => new Set());
  }

  /** Indexes the turn of a run that added `log` from the index `initialMessageCount`, without calling the embedder. */
  addTurn(scope: string, sessionId: string, log: readonly Message[], initialMessageCount: number): Promise<void> {
    const write = this.#waitForWrites('sessionId', sessionId).then(async () =>
      this.#writeMessages(scope, sessionId, log, await this.#findStart(sessionId, log, initialMessageCount)),
    );
    return this.#trackWrite({ scope, sessionId }, write);
  }

  /** Gives a fork its own copy of each indexed message that it shares with its source. */
  addFork(sourceId: string, forkId: string, log: readonly Message[]): Promise<void> {
    const { index, name } = this.#collection;
    const write = this.#waitForWrites('sessionId', sourceId).then(async () => {
      const sources = await Array.fromAsync(this.#collection.listDocuments({ filter: { sessionId: sourceId } }));
      const documents = createForkDocuments(sources, sourceId, forkId, log);
      if (documents.length > 0) await index.upsert(name, documents, { embedder: await index.getEmbedder(name) });
    });
    return this.#trackWrite({ sessionId: forkId }, write);
  }

  /** Returns the id of the fact. */
  async addFact(scope: string, text: string): Promise<string> {
    const document = createFactDocument(scope, text);
    await this.#collection.upsert([document], { deferEmbedding: true });
    return document.id;
  }

  /** Returns the ids of the facts, oldest first. */
  async listFactIds(scope: string): Promise<string[]> {
    const pages = await Array.fromAsync(this.#collection.listSummaries({ filter: { scope, kind: 'fact' } }));
    const summaries = pages.flat().sort((a, b) => Date.parse(getDate(a)) - Date.parse(getDate(b)));
    return summaries.map(({ id }) => id);
  }

  /** Returns the stored ones of the facts `ids`, in that order. */
  async loadFactEntries(ids: readonly string[]): Promise<MemoryEntry[]> {
    const documents = new Map((await this.#loadDocuments(ids)).map((document) => [document.id, document]));
    return ids
      .flatMap((id) => documents.get(id) ?? [])
      .map((document) => ({ id: document.id, text: document.chunks[0]?.text ?? '', date: getDate(document) }));
  }

  /** With an embedder, first embeds what the scope has gained since its last search. `run` is charged for that. */
  async search(scope: string, query: string, limit: number, run?: ToolContext): Promise<MemoryEntry[]> {
    await this.#waitForWrites('scope', scope);
    const options = { filter: { scope }, run, signal: run?.signal };
    await this.#collection.embedPending(options).catch((error) => {
      // The rest is still found by its words, and a later search embeds it.
      if (!KeelsonError.hasCode(error, 'budget_exceeded')) throw error;
    });
    for (let hitLimit = limit * HITS_PER_ENTRY; ; hitLimit = Math.min(MAX_LIMIT, hitLimit * HITS_PER_ENTRY)) {
      const hits = await this.#collection.search(query, { ...options, limit: hitLimit });
      const entries = listDistinctEntries(hits);
      if (entries.length >= limit || hits.length < hitLimit || hitLimit === MAX_LIMIT) return entries.slice(0, limit);
    }
  }

  /** Resolves to whether `scope` had the entry. Its copies in forks go too, and its text in its neighbors' context. */
  async deleteEntry(scope: string, id: string): Promise<boolean> {
    await this.#waitForWrites('scope', scope);
    const [document] = await this.#loadDocuments([id]);
    if (document?.metadata.scope !== scope) return false;
    const { originId = id } = document.metadata as RecordMetadata;
    const copies = await Array.fromAsync(this.#collection.listSummaries({ filter: { scope, originId } }));
    const ids = [originId, ...copies.flat().map((copy) => copy.id)];
    const neighbors = await Array.fromAsync(
      this.#collection.listDocuments({ filter: { scope, neighborIds: ids } }),
      (neighbor) => ({
        id: neighbor.id,
        metadata: { ...neighbor.metadata, neighborIds: [] },
        chunks: neighbor.chunks.map(({ text }) => ({ text })),
      }),
    );
    await this.#collection.upsert(neighbors, { deferEmbedding: true });
    await this.#collection.delete({ ids });
    return true;
  }

  async deleteAll(field: 'scope' | 'sessionId', value: string): Promise<void> {
    await this.#waitForWrites(field, value);
    await this.#collection.delete({ filter: { [field]: value } });
  }

  /**
   * A run that starts no turn continues one. What a failed run of that turn added is indexed now. What was indexed
   * before is not, because it may have been erased since.
   */
  async #findStart(sessionId: string, log: readonly Message[], initialMessageCount: number): Promise<number> {
    const turnStart = Math.max(0, log.findLastIndex(isFirstMessageOfTurn));
    if (turnStart >= initialMessageCount) return initialMessageCount;
    const [progress] = await this.#loadDocuments([getProgressId(sessionId)]);
    return Math.min(initialMessageCount, Math.max(turnStart, Number(progress?.metadata.messageCount ?? 0)));
  }

  #trackWrite(target: Omit<PendingWrite, 'settled'>, write: Promise<void>): Promise<void> {
    const removePending = () => this.#pendingWrites.delete(pending);
    const pending: PendingWrite = { ...target, settled: write.then(removePending, removePending) };
    this.#pendingWrites.add(pending);
    return write;
  }

  async #writeMessages(scope: string, sessionId: string, log: readonly Message[], start: number): Promise<void> {
    const getText = (position: number) => toLoggedText(scope, sessionId, log, position);
    const texts = log.slice(start).flatMap((message, offset) => (isIndexable(message) ? getText(start + offset) : []));
    const previousPosition = log.findLastIndex((message, position) => position < start && isIndexable(message));
    const previous = previousPosition === -1 ? undefined : getText(previousPosition);
    // A message that was deleted from the index must not return as context.
    const storedPrevious = previous && (await this.#loadDocuments([previous.id])).length > 0 ? previous : undefined;
    const metadata = { scope, sessionId, kind: 'message', date: new Date().toISOString() } as const;
    const documents = texts.map((text, index) =>
      createMessageDocument(metadata, text, texts[index - 1] ?? storedPrevious, texts[index + 1]),
    );
    await this.#collection.upsert([...documents, createProgressDocument(sessionId, log.length)], {
      deferEmbedding: true,
    });
  }

  #loadDocuments(ids: readonly string[]) {
    return this.#collection.index.get(this.#collection.name, ids);
  }

  #waitForWrites(field: 'scope' | 'sessionId', value: string): Promise<unknown> {
    const writes = this.#pendingWrites.values().filter((write) => (write[field] ?? value) === value);
    return Promise.all(writes.map(({ settled }) => settled));
  }
}

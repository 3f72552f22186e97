import { addAbortListener } from 'node:events';
import type { Embedder, JsonObject, Tool } from '@keelson/core';
import {
  assertConfig,
  createInputError,
  getErrorMessage,
  isObject,
  SerialQueue,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
  validateSignal,
} from '@keelson/core/extend';
import { validateFilter } from '../indexes/filter.ts';
import type { Filter, SearchIndex } from '../indexes/search-index.ts';
import { type ChunkedDocument, Collection, type Hit } from '../search/collection.ts';
import { DEFAULT_CHUNK_CHARS, splitText } from '../text/split-text.ts';
import { createSearchTool, type SearchToolOptions } from './search-tool.ts';
import type { SyncOptions, SyncResult } from './sync-types.ts';

export interface KnowledgeBaseOptions {
  /** Separates knowledge bases that share an index. The default is `knowledge`. */
  readonly name?: string;
  /** The default is a new in-memory index. */
  readonly index?: SearchIndex;
  /** Makes search hybrid. Without it, search is lexical. */
  readonly embedder?: Embedder;
  /** The share of the vector score in a hybrid score, from 0.01 to 1. The default is 0.2. */
  readonly vectorWeight?: number;
  /** The maximum length of a chunk. The default is 2,000. */
  readonly chunkChars?: number;
}

export interface KnowledgeDocument {
  readonly id: string;
  readonly text: string;
  /** Top-level fields can be filtered on. `title` and `url` appear in citations. */
  readonly metadata?: JsonObject;
}

export interface SearchOptions {
  /** The default is 5. */
  readonly limit?: number;
  /** To search every document, omit the key or pass `{}`. `undefined` throws `invalid_input`. */
  readonly filter?: Filter;
  readonly signal?: AbortSignal;
}

export interface KnowledgeBase {
  readonly name: string;
  /**
   * Indexes the files below `directory` that changed, and removes those that are gone.
   *
   * @example const { added, failed } = await handbook.sync('./handbook');
   */
  sync(directory: string, options?: SyncOptions): Promise<SyncResult>;
  /**
   * Adds documents, or replaces those with the same id. An iterable is read one batch at a time.
   *
   * @example await handbook.upsert([{ id: 'faq-1', text, metadata: { tenant: 'acme' } }]);
   */
  upsert(
    documents: Iterable<KnowledgeDocument> | AsyncIterable<KnowledgeDocument>,
    options?: { readonly signal?: AbortSignal },
  ): Promise<void>;
  /**
   * Returns the best chunks, best first.
   *
   * @example const hits = await handbook.search('parental leave', { filter: { tenant: 'acme' } });
   */
  search(query: string, options?: SearchOptions): Promise<Hit[]>;
  /**
   * Removes documents by id, or by a filter that has at least one field.
   *
   * @example await handbook.delete({ filter: { tenant: 'acme' } });
   */
  delete(idsOrFilter: readonly string[] | { readonly filter: Filter }): Promise<void>;
  /** Removes every document and the recorded embedder. */
  clear(): Promise<void>;
  /**
   * Returns a tool that searches this knowledge base. Its hits become `result.sources`.
   *
   * @example builder.tool(handbook.asTool({ filter: ({ context }) => ({ tenant: context.tenant }) }));
   */
  asTool<Context = unknown>(options?: SearchToolOptions<Context>): Tool<{ query: string }, Context>;
}

/** Returns a copy with the values that a database would return. */
function copyMetadata(subject: string, metadata: unknown = {}): JsonObject {
  if (!isObject(metadata)) throw createInputError(`metadata of ${subject} must be an object.`);
  try {
    return JSON.parse(JSON.stringify(metadata));
  } catch (error) {
    throw createInputError(`metadata of ${subject} must be JSON: ${getErrorMessage(error)}`);
  }
}

function validateDocument(document: KnowledgeDocument): void {
  if (typeof document?.id !== 'string' || !document.id) {
    throw createInputError('Each document of upsert() needs an id, which is a non-empty string.');
  }
  const subject = `The document "${document.id}"`;
  validateOptionNames(subject, document, ['id', 'text', 'metadata']);
  if (typeof document.text !== 'string') throw createInputError(`${subject} needs text, which is a string.`);
}

async function* chunkDocuments(
  documents: Iterable<KnowledgeDocument> | AsyncIterable<KnowledgeDocument>,
  chunkChars: number,
): AsyncGenerator<ChunkedDocument> {
  for await (const document of documents) {
    validateDocument(document);
    const metadata = copyMetadata(`the document "${document.id}"`, document.metadata);
    const title = typeof metadata.title === 'string' ? { title: metadata.title } : {};
    const chunks = splitText(document.text, chunkChars).map(({ text }) => ({ text, ...title }));
    yield { id: document.id, metadata, chunks };
  }
}

function validateSyncArguments(directory: string, options: SyncOptions): void {
  if (typeof directory !== 'string' || !directory) throw createInputError('sync() takes the path of a directory.');
  validateOptionNames('sync()', options, ['glob', 'exclude', 'metadata', 'source', 'onProgress', 'parent', 'signal']);
  const { glob, source, exclude, onProgress, metadata } = options;
  validateOptionTypes('sync()', { glob, source }, 'string');
  validateOptionTypes('sync()', { exclude }, 'list of strings');
  validateOptionTypes('sync()', { onProgress }, 'function');
  validateOptionTypes('sync()', { metadata }, 'object');
  assertConfig(source !== '', 'source of sync() must not be empty.');
  for (const field of ['source', 'path', 'heading', 'page', 'line']) {
    assertConfig(metadata?.[field] === undefined, `metadata.${field} is set by sync(). Use another field name.`);
  }
}

/** If `signal` aborts while `write` is queued, rejects at once, and `write` never starts. */
function enqueueWrite<T>(queue: SerialQueue, signal: AbortSignal | undefined, write: () => Promise<T>): Promise<T> {
  validateSignal(signal);
  if (!signal) return queue.run(write);
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason));
    const startWrite = async () => {
      listener[Symbol.dispose]();
      signal.throwIfAborted();
      return write();
    };
    queue.run(startWrite).then(resolve, reject);
  });
}

/** Documents that an application or an agent can search. */
export function knowledgeBase(options: KnowledgeBaseOptions = {}): KnowledgeBase {
  validateOptionNames('knowledgeBase()', options, ['name', 'index', 'embedder', 'vectorWeight', 'chunkChars']);
  const { name = 'knowledge', chunkChars = DEFAULT_CHUNK_CHARS, ...collectionOptions } = options;
  // Names with a colon are reserved for other collections, such as long-term memory.
  assertConfig(
    typeof name === 'string' && /^[^:]{1,200}$/.test(name),
    'name of knowledgeBase() must be 1 to 200 characters, with no colon.',
  );
  validateNumber('chunkChars', chunkChars, { min: 100, max: 50_000 });
  const collection = new Collection('knowledgeBase()', { ...collectionOptions, name, usesFeedback: true });
  // Writes apply in call order, however long each takes to embed.
  const writes = new SerialQueue();

  return {
    name,
    async sync(directory, syncOptions = {}) {
      validateSyncArguments(directory, syncOptions);
      const metadata = copyMetadata('sync()', syncOptions.metadata);
      const signal = syncOptions.signal ?? syncOptions.parent?.signal;
      return enqueueWrite(writes, signal, async () =>
        (await import('./sync.ts')).syncDirectory(collection, directory, chunkChars, {
          ...syncOptions,
          metadata,
          signal,
        }),
      );
    },
    async upsert(documents, upsertOptions) {
      validateOptionNames('upsert()', upsertOptions, ['signal']);
      if (
        typeof documents !== 'object' ||
        !(Symbol.iterator in Object(documents) || Symbol.asyncIterator in Object(documents))
      ) {
        throw createInputError('upsert() takes a list of documents, such as [{ id, text }].');
      }
      if (Array.isArray(documents)) documents.forEach(validateDocument);
      await enqueueWrite(writes, upsertOptions?.signal, () =>
        collection.upsert(chunkDocuments(documents, chunkChars), upsertOptions),
      );
    },
    async search(query, searchOptions) {
      validateOptionNames('search()', searchOptions, ['limit', 'filter', 'signal']);
      validateSignal(searchOptions?.signal);
      if (searchOptions && 'filter' in searchOptions) validateFilter(searchOptions.filter);
      return collection.search(query, searchOptions);
    },
    async delete(target) {
      if (isObject(target) && 'filter' in target) {
        validateOptionNames('delete()', target, ['filter']);
        return writes.run(() => collection.delete({ filter: target.filter as Filter }));
      }
      if (!Array.isArray(target) || target.some((id) => typeof id !== 'string')) {
        throw createInputError('delete() takes a list of document ids, or { filter }.');
      }
      await writes.run(() => collection.delete({ ids: target }));
    },
    clear: () => writes.run(() => collection.index.clear(name)),
    asTool: (toolOptions) => createSearchTool(collection, toolOptions),
  };
}

import { existsSync } from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import type { Collection } from '../search/collection.ts';

interface SyncedDocument {
  readonly id: string;
  readonly version: string;
}

/** The stored documents of one source, by path, and the ids in use. */
export class SyncedDocuments {
  readonly byPath = new Map<string, SyncedDocument>();
  readonly #usedIds = new Set<string>();
  readonly #idPrefixes: readonly string[];

  private constructor(source: string, isNamedSource: boolean) {
    this.#idPrefixes = isNamedSource ? [`${source}/`] : ['', `${basename(source)}/`, `${source}/`];
  }

  /**
   * A source is taken to have moved here if its directory no longer exists and at least half of its paths are among
   * `paths`. Its documents are then included, so that they are neither embedded again nor left behind.
   */
  static async load(collection: Collection, source: string, isNamedSource: boolean, paths: ReadonlySet<string>) {
    const documents = new SyncedDocuments(source, isNamedSource);
    const sources = new Map<string, Map<string, SyncedDocument>>();
    for await (const page of collection.listSummaries()) {
      for (const { id, version, metadata } of page) {
        documents.#usedIds.add(id);
        if (typeof metadata.source !== 'string' || typeof metadata.path !== 'string') continue;
        if (isFileVersion(version))
          sources.getOrInsertComputed(metadata.source, () => new Map()).set(metadata.path, { id, version });
      }
    }
    for (const [name, files] of sources) {
      const hasMoved = () =>
        !isNamedSource && isAbsolute(name) && !existsSync(name) && 2 * paths.intersection(files).size >= files.size;
      if (name !== source && !hasMoved()) continue;
      for (const [path, document] of files) documents.byPath.set(path, document);
    }
    return documents;
  }

  /** A new file's id is its path, qualified by its directory if another document has that id. */
  assignId(path: string): string {
    const id =
      this.byPath.get(path)?.id ??
      this.#idPrefixes.map((prefix) => prefix + path).find((candidate) => !this.#usedIds.has(candidate));
    if (id === undefined) throw new Error(`Another document has the id "${this.#idPrefixes.at(-1)}${path}".`);
    this.#usedIds.add(id);
    return id;
  }
}

/** A file's version has two hashes, so that a renamed file is recognized by the first. */
export const formatFileVersion = (contentHash: string, settingsHash: string) => `file:${contentHash}:${settingsHash}`;
export const getContentHash = (version: string) => version.split(':')[1];
const isFileVersion = (version: string) => version.startsWith('file:');

import type { JsonObject } from '@keelson/core';
import type { EmbedOptions } from '../search/embedding.ts';

export interface SyncOptions {
  /** Selects files, as in `*.{md,pdf}`. */
  readonly glob?: string;
  /** `.gitignore` patterns, in addition to those in ignore files. */
  readonly exclude?: readonly string[];
  /** Added to the metadata of each file. */
  readonly metadata?: JsonObject;
  /** Identifies the directory instead of its absolute path, and precedes each document's id. */
  readonly source?: string;
  /** Called after each file is read. */
  readonly onProgress?: (progress: SyncProgress) => void;
  /** A tool's context or a `RunState`. That run's usage and budgets include the embeddings. */
  readonly parent?: EmbedOptions['run'];
  readonly signal?: AbortSignal;
}

export interface SyncProgress {
  readonly path: string;
  readonly completed: number;
  readonly total: number;
}

export interface UnreadFile {
  readonly path: string;
  readonly reason: string;
}

/** The counts are of files. */
export interface SyncResult {
  added: number;
  updated: number;
  unchanged: number;
  deleted: number;
  /** Files in no supported format, and symbolic links. */
  skipped: UnreadFile[];
  /** Files and directories that could not be read. Their previous content stays in the index. */
  failed: UnreadFile[];
}

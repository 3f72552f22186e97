import { KeelsonError } from '@keelson/core';

/** A set of tables with a format version. */
export interface StoredSchema {
  /** The table whose `version` column records the format. `script` creates and fills it. */
  readonly formatTable: string;
  readonly version: number;
  readonly script: string;
}

export const createMissingStoreError = (database: string): KeelsonError =>
  new KeelsonError('storage', `${database} contains no Keelson store, and a read-only store creates none.`);

export function validateFormat(database: string, storedVersion: unknown, version: number): void {
  if (Number(storedVersion) === version) return;
  const reason =
    Number(storedVersion) > version
      ? `has format ${storedVersion}, written by a newer Keelson; this release reads format ${version}. Upgrade Keelson`
      : 'has an invalid Keelson format version. Restore it from a backup';
  throw new KeelsonError('storage', `${database} ${reason}, or use another database. Nothing was changed.`);
}

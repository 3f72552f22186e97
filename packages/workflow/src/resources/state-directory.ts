import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { KeelsonError } from '@keelson/core';
import { getErrorMessage } from '@keelson/core/extend';

/** Creates `.keelson` in `directory`, ignored by Git, and returns its path. `setting` names another location. */
export function createStateDirectory(directory: string, setting: string): string {
  const path = join(directory, '.keelson');
  try {
    if (mkdirSync(path, { recursive: true })) writeFileSync(join(path, '.gitignore'), '*\n');
    return path;
  } catch (cause) {
    const message = `Cannot create the store directory ${path}: ${getErrorMessage(cause)}. Set ${setting} to another location.`;
    throw new KeelsonError('invalid_config', message, { cause });
  }
}

import { existsSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, relative, sep } from 'node:path';
import { KeelsonError } from '@keelson/core';
import { Workspace, walkDirectory } from '@keelson/tools/extend';

/** Files that are not documents: dotfiles, lock files, generated code and Word's owner files. */
const DEFAULT_EXCLUDED_PATTERNS = [
  ...['.*', '~$*', '*~', 'Thumbs.db', '*.svg', '*.min.js', '*.min.css', '*.js.map', '*.css.map'],
  ...['*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'go.sum'],
];

export interface FileListing {
  /** Relative to the directory, with forward slashes, sorted. */
  readonly files: string[];
  /** Symbolic links, pipes and devices. */
  readonly specialFiles: string[];
  /** Each ends in a slash. */
  readonly unreadableDirectories: string[];
}

/** The working tree's root, whose `.gitignore` applies too, or else `directory`. */
function findRepositoryRoot(directory: string): string {
  for (let current = directory; current !== dirname(current); current = dirname(current)) {
    if (existsSync(join(current, '.git'))) return current;
  }
  return directory;
}

/** Adds exclusions below `prefix`. They are a separate rule list, so that a negated one cannot unprotect a file. */
class SyncWorkspace extends Workspace {
  readonly prefix: string;
  readonly #exclusions: Workspace;

  constructor(directory: string, exclude: readonly string[]) {
    super(findRepositoryRoot(directory), { protect: [], writeProtect: [] });
    this.prefix = join(relative(this.root, directory), '/').replaceAll(sep, '/').replace(/^\//, '');
    this.#exclusions = new Workspace(directory, {
      protect: [...DEFAULT_EXCLUDED_PATTERNS, ...exclude],
      writeProtect: [],
    });
  }

  override isHidden(path: string): boolean {
    return (
      super.isHidden(path) ||
      (path.length > this.prefix.length && this.#exclusions.isHidden(path.slice(this.prefix.length)))
    );
  }
}

/** Lists what the file tools would, without the files that match `exclude`. */
export async function listFiles(
  directory: string,
  { glob, exclude = [], signal }: { glob?: string; exclude?: readonly string[]; signal: AbortSignal },
): Promise<FileListing> {
  const stats = statSync(directory, { throwIfNoEntry: false });
  if (!stats?.isDirectory()) {
    const reason = stats ? 'is a file. Pass its directory, and select it with glob' : 'does not exist';
    throw new KeelsonError('invalid_input', `The directory to sync, ${directory}, ${reason}.`);
  }
  const workspace = new SyncWorkspace(realpathSync.native(directory), exclude);
  const removePrefix = (path: string) => path.slice(workspace.prefix.length);
  const [files, specialFiles, unreadableDirectories]: [string[], string[], string[]] = [[], [], []];
  const onUnreadable = (path: string) => void unreadableDirectories.push(removePrefix(path));
  for await (const entries of walkDirectory(workspace, { path: `./${workspace.prefix}`, glob }, signal, onUnreadable)) {
    for (const { path, isFile } of entries)
      if (!path.endsWith('/')) (isFile ? files : specialFiles).push(removePrefix(path));
  }
  // Closing a descriptor of an open SQLite database, such as the index itself, would release this process's locks on it.
  const paths = new Set(files);
  const isOpenDatabase = (path: string) => paths.has(`${path.replace(/-(wal|shm)$/, '')}-wal`);
  return { files: files.filter((path) => !isOpenDatabase(path)).sort(), specialFiles, unreadableDirectories };
}

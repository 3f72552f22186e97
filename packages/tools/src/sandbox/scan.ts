import { type Dirent, readdirSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Protection } from '../files/default-protection.ts';
import { Workspace } from '../files/workspace.ts';
import { yieldToEventLoop } from '../yield.ts';

/** Installed packages and caches. They are large and public, and hiding a file in them would break its package. */
const DEPENDENCY_DIRECTORY =
  /(^|\/)(node_modules|site-packages|lib\/python[\d.]+|\.npm|\.nvm|\.rustup|\.cargo\/registry|pkg\/mod|pnpm\/store)\/$/;
/** A file in these is named by Git or after a branch. */
const GIT_DATA_DIRECTORY = /(^|\/)\.git\/(.+\/)?(objects|refs|logs|lfs)\/$/;
const GIT_CONFIG = /(^|\/)\.git\/(.+\/)?config$/;
const MAX_CACHED_SCANS = 64;
const YIELD_INTERVAL_MS = 10;

export interface ScanOptions extends Protection {
  /** Absolute, with no symbolic link. The patterns are relative to it. */
  readonly root: string;
  /** The subdirectory to scan, with a trailing slash, or the empty string. */
  readonly start: string;
  /** Whether to list the next level, given the number of levels and directories so far. `.git` is always listed. */
  shouldDescend(depth: number, directoryCount: number): boolean;
}

/** Absolute paths. */
export interface Findings {
  readonly hidden: string[];
  readonly readOnly: string[];
  readonly gitConfigs: string[];
}

interface Listing {
  readonly stats: Pick<Stats, 'ctimeMs' | 'ino'> | undefined;
  readonly matches: readonly (readonly [keyof Findings, string])[];
  readonly subdirectories: readonly string[];
}

/** The listings of the last scan with the same options, by directory. The least recently used scan is first. */
const cachedScans = new Map<string, Map<string, Listing>>();

const isAccessDenied = (error: unknown) => ['EACCES', 'EPERM'].includes((error as { code: string }).code);
const isMissing = (error: unknown) => ['ENOENT', 'ENOTDIR', 'ELOOP'].includes((error as { code: string }).code);

/** A change within the resolution of the file system's clock would leave `ctimeMs` as it is. */
const isSettled = ({ ctimeMs }: Stats) => Date.now() - ctimeMs > (ctimeMs % 1000 === 0 ? 2000 : 50);

/** Finds the protected paths under a directory. A later scan lists only the directories that have changed. */
export async function scanDirectory(options: ScanOptions, signal: AbortSignal): Promise<Findings> {
  const { root, start, protect, writeProtect } = options;
  const key = JSON.stringify([root, start, protect, writeProtect]);
  const previousListings = cachedScans.get(key);
  const listings = new Map<string, Listing>();
  let workspace: Workspace | undefined;

  function isSkipped(directory: string): boolean {
    const name = DEPENDENCY_DIRECTORY.exec(directory)?.[2];
    if (name === undefined) return GIT_DATA_DIRECTORY.test(directory);
    return ![...protect, ...writeProtect].some((pattern) => pattern.includes(name));
  }

  function classifyEntries(directory: string, entries: readonly Dirent[]): Omit<Listing, 'stats'> {
    workspace ??= new Workspace(root, { protect, writeProtect });
    const matches: [keyof Findings, string][] = [];
    const subdirectories: string[] = [];
    const isParentReadOnly = directory !== start && workspace.isReadOnly(directory);
    for (const entry of entries) {
      const path = directory + entry.name + (entry.isDirectory() ? '/' : '');
      const addMatch = (kind: keyof Findings) => matches.push([kind, join(root, directory, entry.name)]);
      if (workspace.isHidden(path)) {
        addMatch('hidden');
        continue;
      }
      const isGitFile = entry.name === '.git' && !entry.isDirectory();
      if (!isParentReadOnly && (isGitFile || workspace.isReadOnly(path))) addMatch('readOnly');
      if (entry.name === 'config' && GIT_CONFIG.test(path)) addMatch('gitConfigs');
      if (entry.isDirectory() && !isSkipped(path)) subdirectories.push(path);
      // A manager of dotfiles makes `~/.ssh` a link.
      if (start && directory === start && entry.isSymbolicLink() && entry.name.startsWith('.'))
        subdirectories.push(`${path}/`);
    }
    return { matches, subdirectories };
  }

  function listDirectory(directory: string): Listing {
    const path = `${root}/${directory}`;
    try {
      const stats = statSync(path);
      const previous = previousListings?.get(directory);
      if (previous?.stats?.ctimeMs === stats.ctimeMs && previous.stats.ino === stats.ino) return previous;
      return {
        stats: isSettled(stats) ? { ctimeMs: stats.ctimeMs, ino: stats.ino } : undefined,
        ...classifyEntries(directory, readdirSync(path, { withFileTypes: true })),
      };
    } catch (error) {
      if (!isMissing(error) && !isAccessDenied(error)) throw error;
      // A directory that cannot be listed may have a protected file that can still be opened.
      const matches: Listing['matches'] = isMissing(error) ? [] : [['hidden', join(root, directory, '.')]];
      return { stats: undefined, matches, subdirectories: [] };
    }
  }

  const findings: Findings = { hidden: [], readOnly: [], gitConfigs: [] };
  let yieldedAt = performance.now();
  for (let level = [start], depth = 1; level.length > 0; depth++) {
    const nextLevel: string[] = [];
    for (const directory of level) {
      const listing = listDirectory(directory);
      listings.set(directory, listing);
      for (const [kind, path] of listing.matches) findings[kind].push(path);
      for (const subdirectory of listing.subdirectories) nextLevel.push(subdirectory);
      if (performance.now() - yieldedAt < YIELD_INTERVAL_MS) continue;
      await yieldToEventLoop(signal);
      yieldedAt = performance.now();
    }
    const shouldDescend = options.shouldDescend(depth, listings.size + nextLevel.length);
    level = shouldDescend ? nextLevel : nextLevel.filter((path) => path.endsWith('/.git/'));
  }
  cachedScans.delete(key);
  cachedScans.set(key, listings);
  if (cachedScans.size > MAX_CACHED_SCANS) cachedScans.delete(cachedScans.keys().next().value as string);
  return findings;
}

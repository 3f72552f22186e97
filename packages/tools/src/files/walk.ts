import { type Dirent, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { formatList } from '@keelson/core/extend';
import picomatch from 'picomatch';
import { yieldToEventLoop } from '../yield.ts';
import { createEmptyRules, withGitignore } from './gitignore.ts';
import { runWithRegexTimeout } from './regex-timeout.ts';
import type { Rules } from './rules.ts';
import type { Workspace } from './workspace.ts';

const BATCH_ENTRIES = 500;

export interface Entry {
  /** Relative to the root. A directory's path ends in a slash. */
  readonly path: string;
  readonly isFile: boolean;
}

export interface WalkOptions {
  readonly path?: string;
  readonly glob?: string;
  readonly depth?: number;
  readonly include_ignored?: boolean;
}

interface DirectoryNode {
  readonly path: string;
  readonly depth: number;
  readonly rules: Rules;
}

/**
 * Returns two readings of `glob`, because names such as `(shop)` and `[...slug]` are common. In the first, only an
 * extglob or a list of alternatives is a group. In the second, all parentheses and brackets are literal.
 */
const listGlobVariants = (glob: string) =>
  new Set([glob.replace(/(?<![\\?*+@!])\(([^()|]*)\)/g, '\\($1\\)'), glob.replace(/(?<!\\)[()[\]]/g, '\\$&')]);

/** A glob without a slash matches base names. One with a slash matches relative to the root or to `start`. */
function createGlobMatcher(glob: string | undefined, start: string): (path: string) => boolean {
  if (!glob) return () => true;
  const matchers = runWithRegexTimeout(() => [...listGlobVariants(glob)].map((form) => picomatch(form, { dot: true })));
  const quantifier = glob.startsWith('!') ? 'every' : 'some';
  const isMatch = (path: string) => matchers[quantifier]((matchesPath) => matchesPath(path));
  if (!glob.includes('/')) return (path) => isMatch(basename(path));
  return (path) => [path, path.slice(start.length)][quantifier](isMatch);
}

/** Loads the rules of the ancestors of `start`. If they ignore `start` itself, the explicit path overrides them. */
function loadAncestorRules(root: string, start: string): Rules {
  let rules = createEmptyRules();
  for (let end = 0; end < start.length; end = start.indexOf('/', end) + 1) {
    rules = withGitignore(rules, root, start.slice(0, end));
  }
  return start && runWithRegexTimeout(() => rules.matches(start)) ? createEmptyRules() : rules;
}

/** Yields the entries under a path in batches, breadth first. Skips protected files, and does not follow links. */
export async function* walkDirectory(
  workspace: Workspace,
  options: WalkOptions,
  signal: AbortSignal,
  onUnreadable: (path: string) => void,
): AsyncGenerator<Entry[]> {
  const { depth: maxDepth = Number.POSITIVE_INFINITY, include_ignored: shouldIncludeIgnored = false } = options;
  const { realPath, path } = workspace.resolvePath(options.path ?? '.', 'read');
  if (!statSync(realPath).isDirectory()) return yield [{ path, isFile: true }];
  const start = path && `${path}/`;
  const matchesGlob = createGlobMatcher(options.glob, start);
  const directories: DirectoryNode[] = [
    {
      path: start,
      depth: 1,
      rules: shouldIncludeIgnored ? createEmptyRules() : loadAncestorRules(workspace.root, start),
    },
  ];
  let batch: [DirectoryNode, Dirent][] = [];

  function visitEntry([directory, dirent]: [DirectoryNode, Dirent]): Entry | [] {
    const { name } = dirent;
    const path = directory.path + name + (dirent.isDirectory() ? '/' : '');
    const isListed = matchesGlob(directory.path + name);
    if (!isListed && !dirent.isDirectory()) return [];
    if (name === '.git' || workspace.isHidden(path)) return [];
    if (!shouldIncludeIgnored && (name === 'node_modules' || directory.rules.matches(path))) return [];
    if (dirent.isDirectory() && directory.depth < maxDepth)
      directories.push({ path, depth: directory.depth + 1, rules: directory.rules });
    return isListed ? { path, isFile: dirent.isFile() } : [];
  }

  for (let index = 0; index < directories.length; index++) {
    let directory = directories[index] as DirectoryNode;
    let dirents: Dirent[] = [];
    try {
      dirents = readdirSync(join(workspace.root, directory.path), { withFileTypes: true });
    } catch (error) {
      if (index === 0) throw error;
      onUnreadable(directory.path);
    }
    if (!shouldIncludeIgnored && dirents.some(({ name }) => name === '.gitignore')) {
      directory = { ...directory, rules: withGitignore(directory.rules, workspace.root, directory.path) };
    }
    for (const dirent of dirents) batch.push([directory, dirent]);
    if (batch.length < BATCH_ENTRIES && index + 1 < directories.length) continue;
    for (let from = 0; from < batch.length; from += 2 * BATCH_ENTRIES) {
      yield runWithRegexTimeout(() => batch.slice(from, from + 2 * BATCH_ENTRIES).flatMap(visitEntry));
      await yieldToEventLoop(signal);
    }
    batch = [];
  }
}

/** Formats the result of a listing or a search, with notes on ignored and unreadable paths. */
export function formatReport(
  lines: readonly string[],
  emptyMessage: string,
  options: WalkOptions,
  unreadablePaths: readonly string[],
): string {
  const hint = options.include_ignored ? '' : ' Set include_ignored to look in node_modules and ignored files too.';
  const text = lines.join('\n') || emptyMessage + hint;
  if (unreadablePaths.length === 0) return text;
  return `${text}\n[Could not read ${formatList(unreadablePaths.map(formatPath), 5)}.]`;
}

/** Quotes a path with control characters, so that a line break in it does not look like two entries. */
export const formatPath = (path: string) => (/\p{Cc}/u.test(path) ? JSON.stringify(path) : path);

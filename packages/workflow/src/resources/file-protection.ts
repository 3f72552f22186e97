import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from 'node:path';
import type { SandboxOptions } from '@keelson/tools';
import type { Config } from '../config/config.ts';
import { toSandboxOptions } from '../config/sandbox-options.ts';
import type { SandboxSettings, ToolSettings } from '../config/schema.ts';
import { getStoreKind } from '../config/store-kind.ts';

const SQLITE_SUFFIXES = ['', '-wal', '-shm', '-journal'];

/**
 * Returns the `.gitignore` patterns of one file tool: those of the crew's other tools, then its own, then the crew's
 * own files. A later pattern takes precedence.
 */
export function getFileProtection(config: Config, tool: ToolSettings): { protect: string[]; writeProtect: string[] } {
  const getRoot = ({ base_dir = '.' }: ToolSettings) => resolve(config.directory, base_dir);
  const root = getRoot(tool);

  function collectPatterns(key: 'protect' | 'write_protect', files: readonly string[]): string[] {
    const patterns = (config.settings.tools ?? [])
      .filter(({ name }) => name !== tool.name)
      .flatMap((other) =>
        omitDefaultNegations(other.extra?.[key] ?? []).flatMap((pattern) =>
          rebasePattern(pattern, resolveLinks(getRoot(other)), resolveLinks(root)),
        ),
      )
      .concat(tool.extra?.[key] ?? []);
    // Only a negation of the exact path exempts a file, so that `!*.yaml` does not.
    const exemptPaths = (tool.extra?.[key] ?? []).flatMap((pattern) => /^!(?:\.?\/)?(.+)/.exec(pattern)?.[1] ?? []);
    const paths = files.flatMap((file) => [
      getRelativePath(root, file),
      getRelativePath(resolveLinks(root), resolveLinks(file)),
    ]);
    for (const path of new Set(paths)) if (path && !exemptPaths.includes(path)) patterns.push(`/${escapeGlob(path)}`);
    return patterns;
  }

  const store = config.root.settings.runtime?.store;
  const storePath = store && getStoreKind(store) === 'sqlite' ? resolve(config.root.directory, store) : undefined;
  const storeFiles = storePath
    ? SQLITE_SUFFIXES.flatMap((suffix) => [storePath + suffix, resolveLinks(storePath) + suffix])
    : [];
  return {
    protect: collectPatterns('protect', storeFiles),
    writeProtect: collectPatterns('write_protect', [
      ...config.sourceFiles,
      ...[config, config.root].map(({ directory }) => resolve(directory, '.env')),
    ]),
  };
}

/** Returns the options of a sandbox in `base_dir`, which protects what a file tool there would. */
export function getSandboxOptions(
  config: Config,
  settings: SandboxSettings | undefined,
  base_dir?: string,
): SandboxOptions | undefined {
  if (!settings) return undefined;
  const extra = settings === true ? {} : settings;
  return { ...toSandboxOptions(settings), ...getFileProtection(config, { name: 'shell', base_dir, extra }) };
}

/** Resolves the symbolic links in the part of `path` that exists. */
function resolveLinks(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(resolveLinks(dirname(path)), basename(path));
}

/** Returns `path` relative to `root` with forward slashes, or `undefined` if it is outside `root`. */
function getRelativePath(root: string, path: string): string | undefined {
  const relativePath = relative(root, path).split(sep).join('/');
  return /^\.\.(\/|$)/.test(relativePath) || isAbsolute(relativePath) ? undefined : relativePath;
}

const escapeGlob = (path: string) => path.replace(/[*?[\]{ ]/g, '\\$&');

/** As in `.gitignore`, and unlike in `matchesGlob`, case is ignored and a wildcard matches a leading dot. */
const matchesSegment = (name: string, glob: string) =>
  posix.matchesGlob(`_${name}`.toLowerCase(), `_${glob}`.toLowerCase());

/** Keeps a negation only if it is an exception to its own list. One that exposes a default is not shared. */
function omitDefaultNegations(patterns: readonly string[]): string[] {
  const isException = (path: string, pattern: string) =>
    posix.matchesGlob(path, pattern) || posix.matchesGlob(posix.basename(path), pattern);
  return patterns.filter(
    (pattern, i) =>
      !pattern.startsWith('!') || patterns.slice(0, i).some((earlier) => isException(pattern.slice(1), earlier)),
  );
}

/** Restates a pattern that is relative to `source`, so that it matches the same files relative to `target`. */
function rebasePattern(pattern: string, source: string, target: string): string[] {
  if (source === target) return [pattern];
  if (pattern.startsWith('!')) {
    // `*` here would expose the whole of `target`.
    return rebasePattern(pattern.slice(1), source, target).flatMap((glob) => (glob === '*' ? [] : `!${glob}`));
  }
  // `fileTools()` also reads a pattern with a leading slash as an absolute path.
  const absolutePatterns = /^\/[^*?[]+\//.test(pattern)
    ? descendPattern(pattern.slice(1), target.split(sep).slice(1))
    : [];
  const glob = /\/./.test(pattern) ? pattern.replace(/^\.?\//, '') : `**/${pattern}`;
  const sourcePath = getRelativePath(target, source);
  const targetPath = getRelativePath(source, target);
  if (targetPath !== undefined) return [...absolutePatterns, ...descendPattern(glob, targetPath.split('/'))];
  if (glob.startsWith('**/')) return [pattern];
  return [...absolutePatterns, ...(sourcePath === undefined ? [] : [`/${escapeGlob(sourcePath)}/${glob}`])];
}

/** Returns the patterns that remain of the anchored `glob` inside the subdirectory that `directories` lead to. */
function descendPattern(glob: string, directories: readonly string[]): string[] {
  if (glob === '') return ['*'];
  const [directory, ...subdirectories] = directories;
  if (directory === undefined) return [`/${glob}`];
  const [segment = '', ...segments] = glob.split('/');
  const remainder = segments.join('/');
  if (segment === '**') return [...descendPattern(glob, subdirectories), ...descendPattern(remainder, directories)];
  return matchesSegment(directory, segment) ? descendPattern(remainder, subdirectories) : [];
}

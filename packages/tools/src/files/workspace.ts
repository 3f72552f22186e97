import { existsSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import { DEFAULT_HIDDEN_PATTERNS, DEFAULT_READ_ONLY_PATTERNS, type Protection } from './default-protection.ts';
import { expandHomeDirectory, findForeignPrefix, findStoredPath } from './path-spelling.ts';
import { Rules } from './rules.ts';

const MAX_LINKS = 40;

const defaultHiddenRules = new Rules(DEFAULT_HIDDEN_PATTERNS, { ignoresCase: true });
const defaultReadOnlyRules = new Rules(DEFAULT_READ_ONLY_PATTERNS, { ignoresCase: true });

interface Location {
  /** Absolute, with every symbolic link resolved. */
  readonly realPath: string;
  /** Relative to the root, with forward slashes. The root itself is the empty string. */
  readonly path: string;
  /** The stored name of the file, if the given one differs from it by more than Unicode normalization. */
  readonly similarName?: string;
}

/** Maps names that macOS or Windows treats as the same file to one form. The rules are already case-insensitive. */
const canonicalizePath = (path: string) =>
  /[^\w/.-]|\.(\/|$)/.test(path)
    ? path.normalize('NFKC').replace(/\p{Cf}|(?<=[^/. ])(:[^/]*|[. ]+(?=\/|$))/gu, '')
    : path;

function matchesRules(rules: Rules, path: string): boolean {
  const canonicalPath = canonicalizePath(path);
  return rules.matches(path) || (canonicalPath !== path && canonicalPath !== '' && rules.matches(canonicalPath));
}

/**
 * A leading slash anchors a pattern to the root. An absolute path inside a root is also added as an anchored pattern.
 */
function compileRules(defaults: Rules, patterns: readonly string[], roots: readonly string[]): Rules {
  const expandedPatterns = patterns.flatMap((pattern) => {
    const negation = pattern.startsWith('!') ? '!' : '';
    const target = expandHomeDirectory(pattern.slice(negation.length));
    const relativePaths = isAbsolute(target) ? roots.map((root) => toRelativePath(root, target)) : [];
    return [pattern, ...relativePaths.flatMap((path) => (path === undefined ? [] : `${negation}/${path || '*'}`))];
  });
  return defaults.extend(expandedPatterns.map((pattern) => pattern.normalize('NFKC').replace(/^(!?)\.\//, '$1/')));
}

/** Like `realpath`, but also resolves a path that does not exist yet, including a dangling link. */
function resolveRealPath(path: string, linkCount = 0): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (dirname(path) === path || linkCount > MAX_LINKS) throw error;
  }
  const unresolvedPath = join(resolveRealPath(dirname(path), linkCount), basename(path));
  let target: string;
  try {
    target = readlinkSync(unresolvedPath);
  } catch {
    return unresolvedPath;
  }
  return resolveRealPath(resolve(dirname(unresolvedPath), target), linkCount + 1);
}

function toRelativePath(root: string, absolutePath: string): string | undefined {
  const path = relative(root, absolutePath).split(sep).join('/');
  return path === '..' || path.startsWith('../') || isAbsolute(path) ? undefined : path;
}

/** The directory that confines one tool call. Every path from the model must pass through `resolvePath`. */
export class Workspace {
  readonly root: string;
  readonly #configuredRoot: string;
  readonly #hiddenRules: Rules;
  readonly #readOnlyRules: Rules;

  constructor(directory: string, { protect, writeProtect }: Protection) {
    this.#configuredRoot = directory;
    try {
      this.root = realpathSync.native(directory);
    } catch (cause) {
      throw new Error(`The working directory ${directory} does not exist.`, { cause });
    }
    this.#hiddenRules = compileRules(defaultHiddenRules, protect, [this.root, directory]);
    this.#readOnlyRules = compileRules(defaultReadOnlyRules, writeProtect, [this.root, directory]);
  }

  /** The `path` of a directory must end in a slash. */
  isHidden(path: string): boolean {
    return matchesRules(this.#hiddenRules, path);
  }

  isReadOnly(path: string): boolean {
    return matchesRules(this.#readOnlyRules, path);
  }

  resolvePath(inputPath: string, access: 'read' | 'write'): Location {
    if (inputPath.includes('\0') || inputPath.length > 4096) throw new Error('That is not a valid path.');
    const prefix = isAbsolute(inputPath) ? undefined : findForeignPrefix(inputPath);
    if (prefix && !existsSync(join(this.root, prefix))) {
      throw new Error(`${inputPath} starts with "${prefix}". Use a path relative to the working directory.`);
    }
    const location = this.#authorizePath(
      resolve(this.#configuredRoot, expandHomeDirectory(inputPath)),
      inputPath,
      access,
    );
    const storedPath = findStoredPath(this.root, location.path);
    if (storedPath === location.path) return location;
    const storedName = basename(storedPath);
    return {
      ...this.#authorizePath(join(this.root, storedPath), inputPath, access),
      similarName: storedName.normalize() === basename(location.path).normalize() ? undefined : storedName,
    };
  }

  #authorizePath(absolutePath: string, inputPath: string, access: 'read' | 'write'): Location {
    const realPath = resolveRealPath(absolutePath);
    const path = toRelativePath(this.root, realPath);
    if (path === undefined) throw new Error(`${inputPath} is outside the working directory. Use a path inside it.`);
    const suffix = existsSync(`${realPath}/`) ? '/' : '';
    // Check both the given path and its target: `.env` may be a link, and an unprotected name may link to it.
    for (const name of [
      path,
      toRelativePath(this.#configuredRoot, absolutePath),
      toRelativePath(this.root, absolutePath),
    ]) {
      if (!name) continue;
      if (this.isHidden(name + suffix))
        throw new Error(`${inputPath} is protected: these tools cannot read or change it.`);
      if (access === 'write' && this.isReadOnly(name)) {
        throw new Error(`${inputPath} is protected: these tools cannot change it.`);
      }
    }
    return { realPath, path };
  }
}

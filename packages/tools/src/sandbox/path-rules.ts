import { isUtf8 } from 'node:buffer';
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { expandHomeDirectory } from '../files/path-spelling.ts';
import type { SandboxPolicy } from './options.ts';
import { type Findings, scanDirectory } from './scan.ts';

/** Editors and agents run what these name when they open a project, so they also cannot be created at its top level. */
const RESERVED_NAMES = ['.vscode', '.idea', '.claude', '.mcp.json'];

/** Files whose change would run code outside the sandbox. Unlike with the file tools, the rest of `.git` is writable. */
const READ_ONLY_PATTERNS = [
  '!.git',
  ...['config', 'config.worktree', 'commondir', 'hooks'].map((name) => `**/.git/**/${name}`),
  ...['.gitconfig', '.gitmodules', '.husky', '.githooks', '.pre-commit-config.yaml', 'lefthook.yml', '.ripgreprc'],
  ...['.bashrc', '.bash_profile', '.profile', '.zshrc', '.zshenv', '.zprofile'],
  ...[...RESERVED_NAMES, '.cursor'],
];

/** Git fails if it cannot read its configuration, so only the credentials in that file are hidden. */
const HIDDEN_PATTERNS = ['!**/.git/**/config'];

/** Group 1 is the user information of a URL, or the value of a key that holds a credential. */
const GIT_CREDENTIAL =
  /(?i:((?<=https?:\/\/)[^\s/"]+(?=@)|(?<=(?:header|helper|pass|password|token|secret|api-?key)[ \t]{0,8}=[ \t]{0,8})\S[^\r\n]*))/;
const GIT_PATH_SETTING = /^\s*(hooksPath|path)\s*=\s*"?([^"\r\n]*[^"\s])/gim;

/** Outside the working directory, a scan lists `MIN_DEPTH` levels, and further ones within `MAX_DIRECTORIES`. */
const MIN_DEPTH = 4;
const MAX_DIRECTORIES = 2000;
const MAX_INSPECTED_BYTES = 2 ** 20;

/** What one command may do with files. Every path is absolute. */
export interface PathRules {
  readonly allowWrite: readonly string[];
  readonly denyWrite: readonly string[];
  readonly allowRead: readonly string[];
  readonly denyRead: readonly string[];
  /** Files in which group 1 of `extract` is replaced. */
  readonly maskedFiles: readonly { readonly path: string; readonly extract: string }[];
  /** Read-only paths that may not exist. An empty directory occupies such a path while the command runs. */
  readonly reservedPaths: readonly string[];
  /** Missing files that nothing can occupy without breaking Git. They are removed when the command ends. */
  readonly forbiddenPaths: readonly string[];
}

export const isInside = (path: string, directory: string): boolean =>
  path === directory || path.startsWith(directory === '/' ? '/' : `${directory}/`);

const resolveLinks = (path: string) => (existsSync(path) ? realpathSync.native(path) : path);

function resolvePaths(paths: readonly string[], cwd: string): string[] {
  const home = homedir();
  return paths
    .map((path) => resolve(cwd, expandHomeDirectory(path)))
    .map((path) => (isInside(path, home) ? resolve(resolveLinks(home) + path.slice(home.length)) : path));
}

/** A path inside another writable one is omitted, because a command could replace it with a link to any directory. */
export function listWritablePaths({ allowWrite }: SandboxPolicy, cwd: string): string[] {
  const paths = [...new Set([cwd, ...resolvePaths(allowWrite, cwd)])];
  const isNested = (path: string) =>
    paths.some((other) => other !== path && (isInside(path, other) || isInside(path, resolveLinks(other))));
  return paths.filter((path) => !isNested(path) && existsSync(path)).map(resolveLinks);
}

/** Returns `undefined` unless `path` is a small, readable, regular file. */
function readSmallFile(path: string): Buffer | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_INSPECTED_BYTES ? readFileSync(path) : undefined;
  } catch {
    return undefined;
  }
}

/** Toolchains keep their trusted certificates in `.pem` files. */
function hasOnlyCertificates(path: string): boolean {
  const text = (path.endsWith('.pem') && readSmallFile(path)?.toString()) || '';
  return text.includes('-----BEGIN CERTIFICATE') && !/-----BEGIN (?!CERTIFICATE)/.test(text);
}

/** Returns the ancestors of `cwd` up to the root of its repository, or none if it is that root or has no repository. */
function listRepositoryAncestors(cwd: string): string[] {
  const ancestors: string[] = [];
  for (let path = cwd; !existsSync(join(path, '.git')); ancestors.push(path)) {
    if (path === '/') return [];
    path = dirname(path);
  }
  return ancestors;
}

async function findProtectedPaths(
  { protect, writeProtect }: SandboxPolicy,
  cwd: string,
  otherRoots: readonly string[],
  signal: AbortSignal,
): Promise<Findings> {
  const defaults = { protect: HIDDEN_PATTERNS, writeProtect: READ_ONLY_PATTERNS };
  // Patterns are relative to the parent, so that they apply if the directory itself is `.git`.
  const scanOutside = (path: string, shouldDescend: (depth: number, directoryCount: number) => boolean) =>
    scanDirectory({ ...defaults, root: dirname(path), start: `${basename(path) || '.'}/`, shouldDescend }, signal);
  const protection = {
    protect: [...HIDDEN_PATTERNS, ...protect],
    writeProtect: [...READ_ONLY_PATTERNS, ...writeProtect],
  };
  const scans = await Promise.all([
    scanDirectory({ ...protection, root: cwd, start: '', shouldDescend: () => true }, signal),
    ...listRepositoryAncestors(cwd).map((path) => scanOutside(path, () => false)),
    ...otherRoots.map((path) => scanOutside(path, (depth, count) => depth < MIN_DEPTH || count <= MAX_DIRECTORIES)),
  ]);
  // Inside `cwd`, only the first scan counts, because `protect` may negate a default.
  const mergePaths = (kind: keyof Findings) => [
    ...new Set(scans.flatMap((scan, index) => scan[kind].filter((path) => index === 0 || !isInside(path, cwd)))),
  ];
  return { hidden: mergePaths('hidden'), readOnly: mergePaths('readOnly'), gitConfigs: mergePaths('gitConfigs') };
}

/** Applies `policy` to the files that exist now. `cwd` and `writablePaths` have no symbolic links. */
export async function computePathRules(
  policy: SandboxPolicy,
  cwd: string,
  writablePaths: readonly string[],
  signal: AbortSignal,
): Promise<PathRules> {
  const home = resolveLinks(homedir());
  const otherRoots = [...new Set([home, ...writablePaths])].filter((path) => !isInside(path, cwd));
  const { hidden, readOnly, gitConfigs } = await findProtectedPaths(policy, cwd, otherRoots, signal);
  const allowRead = resolvePaths(policy.allowRead, cwd);
  const exemptPaths = resolvePaths(policy.allowWrite, cwd);
  const isRestrictable = (path: string) =>
    !exemptPaths.includes(path) && writablePaths.some((root) => isInside(path, root));
  const reservedPaths = RESERVED_NAMES.filter((name) => !policy.writeProtect.includes(`!${name}`)).map((name) =>
    join(cwd, name),
  );
  const maskedFiles: { path: string; extract: string }[] = [];

  for (const path of gitConfigs) {
    const content = readSmallFile(path);
    const text = content?.toString() ?? '';
    const hasCredential = !allowRead.includes(path) && GIT_CREDENTIAL.test(text);
    // The runtime masks only UTF-8.
    if (!content || (hasCredential && !isUtf8(content))) hidden.push(path);
    else if (hasCredential) maskedFiles.push({ path, extract: GIT_CREDENTIAL.source });
    reservedPaths.push(resolve(path, '../hooks'));
    for (const [, name = '', value = ''] of text.matchAll(GIT_PATH_SETTING)) {
      if (name.toLowerCase() === 'hookspath') reservedPaths.push(...resolvePaths([value], resolve(path, '../..')));
      else readOnly.push(...resolvePaths([value], dirname(path)).filter((included) => existsSync(included)));
    }
  }

  return {
    allowWrite: writablePaths,
    denyWrite: readOnly.filter(isRestrictable),
    allowRead,
    denyRead: [
      ...hidden.filter((path) => !allowRead.includes(path) && !hasOnlyCertificates(path)),
      ...resolvePaths(policy.denyRead, cwd),
    ],
    maskedFiles,
    reservedPaths: [...new Set(reservedPaths)].filter(isRestrictable),
    // This file would make Git take its configuration and hooks from another directory.
    forbiddenPaths: gitConfigs
      .map((path) => resolve(path, '../commondir'))
      .filter((path) => isRestrictable(path) && !existsSync(path)),
  };
}

import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

const MAX_FILE_BYTES = 10 * 2 ** 20;

/** A hidden entry may hold secrets, as `.env` and `.git` do. This also matches `..`. */
export const isExcludedName = (name: string): boolean => name.startsWith('.') || name === 'node_modules';

function assertInside(skillDirectory: string, target: string, path: string): void {
  const relativePath = relative(skillDirectory, target);
  if (isAbsolute(relativePath) || relativePath.split(sep).some(isExcludedName))
    throw new Error(`"${path}" is outside the skill's directory, or is hidden.`);
}

/** Reads a text file, unless `path` or a symbolic link in it leaves `skillDirectory`, which must be a real path. */
export async function readSkillFile(skillDirectory: string, path: string): Promise<string> {
  const target = resolve(skillDirectory, path.replaceAll('\\', '/'));
  // Checked before any file access too, so that the error does not reveal whether an outside file exists.
  assertInside(skillDirectory, target, path);
  const realTarget = await realpath(target).catch((cause) => {
    throw new Error(`The skill has no file "${path}" (${cause.code}).`, { cause });
  });
  assertInside(skillDirectory, realTarget, path);
  const stats = await stat(realTarget);
  if (!stats.isFile()) throw new Error(`"${path}" is not a regular file.`);
  if (stats.size > MAX_FILE_BYTES) throw new Error(`"${path}" exceeds the limit of ${MAX_FILE_BYTES / 2 ** 20} MiB.`);
  const text = legacyHookDecode(await readFile(realTarget), 'utf-8');
  if (text.includes('\0')) throw new Error(`"${path}" is a binary file. Its absolute path is ${realTarget}.`);
  return text.replace(/\r\n?/g, '\n');
}

/** Lists up to `maxCount` relative paths, shallowest first. It does not follow symbolic links. */
export async function listSkillFiles(skillDirectory: string, maxCount: number): Promise<string[]> {
  const paths: string[] = [];
  const prefixes = [''];
  for (const prefix of prefixes) {
    const entries = await readdir(join(skillDirectory, prefix), { withFileTypes: true }).catch(() => []);
    for (const entry of entries.filter(({ name }) => !isExcludedName(name))) {
      if (entry.isDirectory()) prefixes.push(`${prefix}${entry.name}/`);
      else paths.push(prefix + entry.name);
    }
    if (paths.length >= maxCount) break;
  }
  return paths.slice(0, maxCount);
}

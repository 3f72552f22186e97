import { accessSync, constants, realpathSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { KeelsonError } from '@keelson/core';
import { isInside } from './path-rules.ts';

/** The Debian package of each program that the sandbox runs. */
const LINUX_PACKAGES = {
  bwrap: 'bubblewrap',
  socat: 'socat',
  nsenter: 'util-linux',
  bash: 'bash',
  which: 'debianutils',
};
const MACOS_PROGRAMS = ['bash', 'which'] as const;

export interface Programs extends Partial<Record<keyof typeof LINUX_PACKAGES, string>> {
  readonly bash: string;
  /** A `PATH` with only the directories of these programs. */
  readonly searchPath: string;
}

export const createUnavailableError = (reason: string, packages: readonly string[] = []): KeelsonError =>
  new KeelsonError('missing_dependency', `The sandbox cannot start, so the command was not run. ${reason}`, {
    details: { packages: [...packages] },
  });

function findProgram(name: string, writablePaths: readonly string[]): string | undefined {
  for (const directory of (process.env.PATH ?? '').split(delimiter)) {
    // These programs run outside the sandbox, so a command must not be able to supply one.
    if (!isAbsolute(directory) || directory.includes('node_modules')) continue;
    const path = join(directory, name);
    try {
      accessSync(path, constants.X_OK);
      const locations = [path, realpathSync.native(directory), realpathSync.native(path)];
      if (!locations.some((location) => writablePaths.some((root) => isInside(location, root)))) return path;
    } catch {
      // The program is not in this directory.
    }
  }
}

/** Returns absolute paths, or throws with the command that installs the missing programs. */
export function findPrograms(writablePaths: readonly string[]): Programs {
  if (process.platform !== 'linux' && process.platform !== 'darwin')
    throw createUnavailableError('It needs Linux or macOS. On Windows, install WSL 2 with: wsl --install');
  const names =
    process.platform === 'linux' ? (Object.keys(LINUX_PACKAGES) as (keyof typeof LINUX_PACKAGES)[]) : MACOS_PROGRAMS;
  const paths = Object.fromEntries(names.map((name) => [name, findProgram(name, writablePaths)]));
  const missingNames = names.filter((name) => !paths[name]);
  if (missingNames.length > 0) {
    const packages = missingNames.map((name) => LINUX_PACKAGES[name]);
    throw createUnavailableError(
      `It needs ${missingNames.join(', ')} on PATH, outside the paths that commands can write. On Debian or Ubuntu, run: ` +
        `apt-get install ${packages.join(' ')}`,
      packages,
    );
  }
  const directories = new Set(names.map((name) => dirname(paths[name] as string)));
  return { ...paths, searchPath: [...directories].join(delimiter) } as Programs;
}

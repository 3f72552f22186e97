import { existsSync } from 'node:fs';
import { chmod, mkdir, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Memory } from '@keelson/core';
import type { McpOAuthOptions } from '@keelson/tools/mcp';

export interface LocalOAuth extends McpOAuthOptions {
  readonly store: McpOAuthOptions['store'] & { close(): Promise<void> };
}

const quoteArgument = (text: string) => (/^[\w@.:/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** The directory's mode also covers the journal files that SQLite creates. */
async function openPrivateStore(directory: string, path: string): Promise<Memory> {
  await mkdir(directory, { recursive: true, mode: 0o700 });
  await chmod(directory, 0o700);
  await writeFile(join(directory, '.gitignore'), '*\n');
  // Closing a descriptor of an open database would release this process's SQLite locks, so `wx` never opens one.
  await writeFile(path, '', { flag: 'wx', mode: 0o600 }).catch((error) => {
    if (error.code !== 'EEXIST') throw error;
  });
  return (await import('@keelson/memory/sqlite')).sqlite(path);
}

/**
 * The `oauth` option of `mcp()` that uses the tokens of `keelson mcp login`, which belong to the operating system's user.
 * `loginArguments` follow the server's name in the suggested command. Close `store` after the servers.
 */
export function localOAuth(...loginArguments: string[]): LocalOAuth {
  let opened: Promise<Memory> | undefined;
  const getDirectory = () => join(homedir(), '.keelson', 'credentials');
  const getPath = () => join(getDirectory(), 'mcp.db');
  const openStore = () =>
    (opened ??= openPrivateStore(getDirectory(), getPath()).catch((error) => {
      opened = undefined;
      throw error;
    }));
  return {
    user: 'local',
    formatSignInHint: (server) => `Run: keelson mcp login ${[server, ...loginArguments].map(quoteArgument).join(' ')}`,
    store: {
      // A server that needs no token must not create the file.
      get: async (scope, key) => (opened || existsSync(getPath()) ? (await openStore()).get(scope, key) : undefined),
      swap: async (...args) => (await openStore()).swap(...args),
      async close() {
        const store = await opened?.catch(() => undefined);
        opened = undefined;
        await store?.close?.();
      },
    },
  };
}

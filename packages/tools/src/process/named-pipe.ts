import { execFile } from 'node:child_process';
import { constants, openSync } from 'node:fs';
import { mkdtempDisposable } from 'node:fs/promises';
import { Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

/** For programs that Keelson itself runs. The application's `PATH` may have a directory that a sandboxed command can write. */
export const SYSTEM_ENVIRONMENT = { PATH: '/usr/bin:/bin:/run/current-system/sw/bin' };

/** Node's stdio pipes are sockets, which Linux cannot open by path, so `echo > /dev/stderr` would fail. */
export async function createNamedPipe(): Promise<{ reader: Socket; writeFd: number }> {
  // The open descriptors remain valid after the directory is removed.
  await using directory = await mkdtempDisposable(join(tmpdir(), 'keelson-pipe-'));
  const path = join(directory.path, 'output');
  await promisify(execFile)('mkfifo', [path], { env: SYSTEM_ENVIRONMENT });
  const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
  const writeFd = openSync(path, constants.O_WRONLY);
  return { reader: new Socket({ fd, readable: true, writable: false }), writeFd };
}

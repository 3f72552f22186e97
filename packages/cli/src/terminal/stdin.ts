import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { text } from 'node:stream/consumers';
import { KeelsonError } from '@keelson/core';
import { withTimeout } from '@keelson/core/extend';
import { printStderr } from './output.ts';

const SOCKET_TIMEOUT_MS = 300;
const NOTICE_DELAY_MS = 2000;

/** Yields the text of stdin, without a byte order mark. Throws `invalid_input` if it is not UTF-8. */
export async function* readStdinText(): AsyncGenerator<string> {
  const decoder = new TextDecoder('utf-8', { fatal: true });
  const decodeBytes = (bytes?: Uint8Array) => {
    try {
      return decoder.decode(bytes, { stream: bytes !== undefined });
    } catch (cause) {
      const message = 'stdin is not UTF-8 text. Convert it, for example with iconv -f UTF-16 -t UTF-8.';
      throw new KeelsonError('invalid_input', message, { cause });
    }
  };
  for await (const bytes of process.stdin) yield decodeBytes(bytes);
  yield decodeBytes();
}

export const readAllStdin = (): Promise<string> => text(readStdinText());

/**
 * Reads stdin if it is a file or a pipe, and otherwise returns ''. A parent process may connect a socket and never write
 * to it or close it, so a socket is read only if it has data at once.
 */
export async function readPipedStdin(): Promise<string> {
  const stats = fstatSync(0);
  if (!stats.isFile() && !stats.isFIFO() && !stats.isSocket()) return '';
  const { stdin } = process;
  const hasData = once(stdin, 'readable').then(
    () => true,
    () => true,
  );
  const timeoutMs = stats.isSocket() ? SOCKET_TIMEOUT_MS : NOTICE_DELAY_MS;
  if (!(await withTimeout(hasData, timeoutMs, () => false))) {
    if (stats.isSocket()) {
      stdin.destroy();
      return '';
    }
    printStderr('Waiting for piped input on stdin. To run without it, add < /dev/null.');
  }
  return readAllStdin();
}

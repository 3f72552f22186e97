import { stripVTControlCharacters } from 'node:util';
import { type ToolContext, type ToolResult, toolResult } from '@keelson/core';
import { formatTruncationMarker } from '@keelson/core/extend';
import type { JobScope } from './job-scope.ts';

/** Retains the first and last `maxChars / 2` characters of a stream of any length. */
class TruncatingBuffer {
  #length = 0;
  readonly #halfChars: number;
  #head = '';
  #tail = '';

  constructor(maxChars: number) {
    this.#halfChars = Math.floor(maxChars / 2);
  }

  add(text: string): void {
    const remainingChars = this.#halfChars - this.#head.length;
    this.#length += text.length;
    this.#head += text.slice(0, remainingChars);
    this.#tail += text.slice(remainingChars);
    if (this.#tail.length > 2 * this.#halfChars) this.#tail = this.#tail.slice(-this.#halfChars);
  }

  get isTruncated(): boolean {
    return this.#length > 2 * this.#halfChars;
  }

  /** `formatNote` receives the byte offset of the omitted text, and its result follows the truncation marker. */
  format(formatNote: (offset: number) => string): string {
    const marker = this.isTruncated
      ? formatTruncationMarker(this.#length - 2 * this.#halfChars, this.#length) +
        formatNote(Buffer.byteLength(this.#head))
      : '';
    return (this.#head + marker + this.#tail.slice(-this.#halfChars)).toWellFormed();
  }
}

/** Runs a command to its end. If the result is truncated, the job stays in `scope`, where its output can be read. */
export async function runCommand(
  scope: JobScope,
  command: string,
  timeoutMs: number,
  { signal, onProgress }: ToolContext,
): Promise<ToolResult> {
  const { maxOutputChars } = scope.settings;
  const job = await scope.startJob(command, false, timeoutMs, signal);
  const buffer = new TruncatingBuffer(maxOutputChars);
  let receivedChars = 0;
  job.on('text', (text) => buffer.add(text));
  job.on('data', (text) => {
    const remainingChars = maxOutputChars - receivedChars;
    receivedChars += text.length;
    if (text.length <= remainingChars) onProgress(text);
    else if (remainingChars >= 0)
      onProgress(`${text.slice(0, remainingChars).toWellFormed()}\n[further output is not streamed]\n`);
  });

  const stop = () => void job.stop();
  signal.addEventListener('abort', stop);
  if (signal.aborted) stop();
  await job.finished;
  signal.removeEventListener('abort', stop);
  job.removeAllListeners();
  job.unreadOffset = job.log.end;
  if (!buffer.isTruncated || signal.aborted) scope.removeJob(job);
  signal.throwIfAborted();

  const text = buffer.format((offset) => `[to read them, call with job_id "${job.id}" and offset ${offset}]\n`);
  const output = stripVTControlCharacters(text).trimEnd();
  return toolResult({
    content: [output || '(no output)', ...(await job.formatFooter(output))].join('\n'),
    isError: job.hasFailed || job.wasStopped,
    outcome: job.wasStopped ? 'unknown' : undefined,
  });
}

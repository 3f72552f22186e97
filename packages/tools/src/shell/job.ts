import { randomBytes } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import type { ProcessGroup } from '../process/group.ts';
import type { SandboxedGroup } from '../sandbox/sandbox.ts';
import { FrameFilter } from './frame-filter.ts';
import { OutputLog } from './output-log.ts';

const BACKGROUND_NOTE =
  '[background processes were terminated when the command exited: use them within the command, or end it with `wait`]';
const FRAME_NOTE = `[text that carriage returns overwrote is omitted: pipe through tr '\\r' '\\n' to see it]`;
/** Escape sequences can make a text this much longer in the log than in a result. */
const SEARCH_OVERLAP_BYTES = 4096;

interface JobEvents {
  /** Output as it arrives. */
  data: [string];
  /** Output as it enters the log. */
  text: [string];
  change: [];
}

/** A started command, in the foreground or the background, and its output. */
export class Job extends EventEmitter<JobEvents> {
  /** Random, so that an id from before a restart does not name another job. */
  readonly id = randomBytes(4).toString('hex');
  readonly log = new OutputLog();
  readonly finished: Promise<void>;
  isRunning = true;
  /** The offset of the first byte that no result has covered. */
  unreadOffset = 0;
  /** The offset at which the last page that was read by offset ended. */
  continuationOffset = 0;
  readonly #group: ProcessGroup & Partial<SandboxedGroup>;
  readonly #frames: FrameFilter;
  readonly #timeoutMs: number;
  #stopReason: 'timeout' | 'request' | undefined;

  constructor(group: ProcessGroup, timeoutMs: number, maxFrameChars: number) {
    super();
    this.#group = group;
    this.#timeoutMs = timeoutMs;
    this.#frames = new FrameFilter(maxFrameChars, (text) => {
      this.log.append(text);
      this.emit('text', text);
    });
    group.child.stdin.end();
    for (const stream of group.outputs) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        this.#frames.add(text);
        this.emit('data', text);
        this.emit('change');
      });
    }
    const timer = setTimeout(() => this.stop('timeout'), timeoutMs).unref();
    this.finished = group.finished.then(() => {
      clearTimeout(timer);
      this.#frames.flush();
      this.isRunning = false;
      this.emit('change');
    });
  }

  /** Whether it was terminated, on a timeout or on request. */
  get wasStopped(): boolean {
    return this.#stopReason !== undefined;
  }

  get hasFailed(): boolean {
    return !this.isRunning && this.#stopReason !== 'request' && (this.wasStopped || this.#group.child.exitCode !== 0);
  }

  /** The last line, which enters the log when it is complete. */
  get incompleteLine(): string {
    return this.#frames.currentFrame;
  }

  async stop(reason: 'timeout' | 'request' = 'request'): Promise<void> {
    const { exitCode, signalCode } = this.#group.child;
    if (exitCode === null && signalCode === null) this.#stopReason ??= reason;
    await this.#group.stop();
    await this.finished;
  }

  /** Resolves when the job ends, its unread output contains `expectedText`, or `timeoutMs` has elapsed. */
  async wait(expectedText: string | undefined, timeoutMs: number, signal: AbortSignal): Promise<void> {
    const { log } = this;
    let hasTimedOut = false;
    const timer = setTimeout(() => {
      hasTimedOut = true;
      this.emit('change');
    }, timeoutMs);
    try {
      for (let offset = this.unreadOffset; this.isRunning && !hasTimedOut; await once(this, 'change', { signal })) {
        if (expectedText === undefined) continue;
        const text = log.read(Math.max(offset, log.start), log.end) + this.incompleteLine;
        if (stripVTControlCharacters(text).includes(expectedText)) return;
        offset = Math.max(offset, log.end - SEARCH_OVERLAP_BYTES);
      }
    } finally {
      clearTimeout(timer);
    }
  }

  /** Returns the lines that follow `output` in a result: notes, then the status. */
  async formatFooter(output: string): Promise<string[]> {
    const { isRunning } = this;
    const notes = (await this.#group.takeNotes?.(output)) ?? [];
    if (this.#frames.distinctFrameCount > 0) notes.unshift(FRAME_NOTE);
    if (isRunning) return [...notes, `[running as job_id "${this.id}"]`];
    if (!this.#stopReason && this.#group.hasKilledBackgroundProcesses()) notes.push(BACKGROUND_NOTE);
    const { exitCode, signalCode } = this.#group.child;
    if (this.#stopReason === 'timeout')
      return [...notes, `[timed out after ${this.#timeoutMs} ms and was stopped: outcome unknown]`];
    if (this.#stopReason) return [...notes, '[stopped]'];
    return [...notes, signalCode ? `[ended by ${signalCode}]` : `[exit code ${exitCode}]`];
  }
}

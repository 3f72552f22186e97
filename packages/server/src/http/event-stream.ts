import { NO_STORE_HEADERS } from './responses.ts';

/** One server-sent event. Unsent events that have a `delta` for the same id are merged. */
export type Chunk = { readonly type: string; delta?: string; readonly [field: string]: unknown };

export interface ChunkSink {
  /** Aborted when the client disconnects. */
  readonly signal: AbortSignal;
  push(chunk: Chunk): void;
  /** Later calls to `push` and `end` are ignored. */
  end(): void;
}

const MAX_WRITE_CHARS = 32_768;
/** A write costs more than a model's token, and a page need not render more often than this. */
const MIN_WRITE_INTERVAL_MS = 40;
const KEEP_ALIVE_MS = 15_000;
const HEADERS = {
  ...NO_STORE_HEADERS,
  'content-type': 'text/event-stream',
  // These two headers disable buffering in compression middleware and nginx.
  'cache-control': 'no-store, no-transform',
  'x-accel-buffering': 'no',
};
const encoder = new TextEncoder();

const isSameTarget = (a: Chunk, b: Chunk) =>
  a.type === b.type && a.id === b.id && a.messageId === b.messageId && a.toolCallId === b.toolCallId;

/** The body of one streamed response. A slow or disconnected client neither blocks nor cancels the producer. */
export class EventStream implements ChunkSink {
  readonly #headers: Record<string, string>;
  readonly #trailer: string;
  #chunks: Chunk[] = [];
  #sentCount = 0;
  /** Set while the client waits for data. */
  #output: ReadableStreamDefaultController<Uint8Array> | undefined;
  #keepAliveTimer: ReturnType<typeof setInterval> | undefined;
  #flushTimer: ReturnType<typeof setTimeout> | undefined;
  #abortController: AbortController | undefined;
  #nextWriteAt = 0;
  #isEnded = false;

  /** `trailer` is sent after the last event. */
  constructor(headers?: Record<string, string>, trailer = '') {
    this.#headers = headers ? { ...HEADERS, ...headers } : HEADERS;
    this.#trailer = trailer;
  }

  get signal(): AbortSignal {
    this.#abortController ??= new AbortController();
    return this.#abortController.signal;
  }

  push(chunk: Chunk): void {
    if (this.#isEnded) return;
    const last = this.#chunks.at(-1);
    if (chunk.delta && last?.delta && last.delta.length < MAX_WRITE_CHARS && isSameTarget(last, chunk))
      last.delta += chunk.delta;
    // A data part replaces the one with the same id.
    else if ('data' in chunk && last && isSameTarget(last, chunk)) this.#chunks[this.#chunks.length - 1] = chunk;
    else this.#chunks.push(chunk);
    // Chunks that arrive before the timer fires are sent in one write.
    if (this.#output)
      this.#flushTimer ??= setTimeout(
        () => this.#flush(),
        Math.max(1, Math.ceil(this.#nextWriteAt - performance.now())),
      );
  }

  end(): void {
    this.#isEnded = true;
    clearInterval(this.#keepAliveTimer);
    this.#flush();
  }

  toResponse(): Response {
    if (!this.#isEnded) this.#keepAliveTimer = setInterval(() => this.#flush(), KEEP_ALIVE_MS);
    const source = {
      pull: (controller: ReadableStreamDefaultController<Uint8Array>) => {
        this.#output = controller;
        if (this.#isEnded || this.#chunks.length > 0) this.#flush();
      },
      cancel: () => {
        this.#output = undefined;
        this.#chunks = [];
        this.end();
        this.#abortController ??= new AbortController();
        this.#abortController.abort();
      },
    };
    return new Response(new ReadableStream(source, { highWaterMark: 0 }), { headers: this.#headers });
  }

  #flush(): void {
    const output = this.#output;
    clearTimeout(this.#flushTimer);
    this.#flushTimer = undefined;
    if (!output) return;
    this.#output = undefined;
    this.#nextWriteAt = performance.now() + MIN_WRITE_INTERVAL_MS;
    let text = '';
    while (this.#sentCount < this.#chunks.length && text.length < MAX_WRITE_CHARS)
      text += `data: ${JSON.stringify(this.#chunks[this.#sentCount++])}\n\n`;
    if (this.#sentCount === this.#chunks.length) this.#chunks.length = this.#sentCount = 0;
    const isLast = this.#isEnded && this.#chunks.length === 0;
    output.enqueue(encoder.encode((isLast ? text + this.#trailer : text) || ': keep-alive\n\n'));
    if (isLast) output.close();
  }
}

import { type ElicitResult, type Progress, SdkError, SdkErrorCode } from '@modelcontextprotocol/client';
import type { Question } from './questions.ts';

export type RawResult = Record<string, unknown>;

/** An `elicitation/create` request of a legacy server, which waits for its response. */
export interface Elicitation {
  readonly question: Question;
  readonly response: PromiseWithResolvers<ElicitResult>;
  /** Set once it has a response, or the server has withdrawn it. */
  isSettled: boolean;
}

export interface RequestObserver {
  readonly signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

/** A request in flight. It can outlast the `execute` call that sent it, while a person answers the server's question. */
export class LiveRequest {
  readonly sessionId: string | undefined;
  readonly #controller = new AbortController();
  readonly #timeoutMs: number;
  readonly #elicitations: Elicitation[] = [];
  #outcome: { readonly result: RawResult } | { readonly error: unknown } | undefined;
  #timer: NodeJS.Timeout | undefined;
  #observer: RequestObserver | undefined;
  #wake: (() => void) | undefined;

  constructor(sessionId: string | undefined, timeoutMs: number, send: (request: LiveRequest) => Promise<RawResult>) {
    this.sessionId = sessionId;
    this.#timeoutMs = timeoutMs;
    const settle = (outcome: { result: RawResult } | { error: unknown }) => {
      this.#outcome = outcome;
      clearTimeout(this.#timer);
      this.#wake?.();
    };
    send(this).then(
      (result) => settle({ result }),
      (error) => settle({ error }),
    );
  }

  get signal(): AbortSignal {
    return this.#controller.signal;
  }

  /** The oldest question that the server still waits for. */
  get elicitation(): Elicitation | undefined {
    return this.#outcome ? undefined : this.#elicitations.find(({ isSettled }) => !isSettled);
  }

  /** The timeout measures the server's silence, so it does not run while the server waits for a person. */
  restartTimeout(): void {
    clearTimeout(this.#timer);
    if (this.#outcome || this.elicitation) return;
    const onTimeout = () => this.#controller.abort(new SdkError(SdkErrorCode.RequestTimeout, 'Timed out'));
    this.#timer = setTimeout(onTimeout, this.#timeoutMs);
  }

  reportProgress(progress: Progress): void {
    this.restartTimeout();
    this.#observer?.onProgress?.(progress);
  }

  addElicitation(elicitation: Elicitation): void {
    this.#elicitations.push(elicitation);
    const restartTimeout = () => this.restartTimeout();
    elicitation.response.promise.then(restartTimeout, restartTimeout);
    this.restartTimeout();
    this.#wake?.();
  }

  abort(reason: unknown): void {
    this.#controller.abort(reason);
    for (const elicitation of this.#elicitations) respond(elicitation, { action: 'cancel' });
  }

  /** Resolves at the result, or at a question. An abort of `observer.signal` before then cancels the request. */
  async waitForEvent(observer: RequestObserver): Promise<{ result: RawResult } | { elicitation: Elicitation }> {
    const { signal } = observer;
    const abort = () => this.abort(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener('abort', abort);
    this.#observer = observer;
    try {
      for (;;) {
        const { elicitation } = this;
        if (elicitation) return { elicitation };
        if (this.#outcome && 'error' in this.#outcome) throw this.#outcome.error;
        if (this.#outcome) return this.#outcome;
        await new Promise<void>((resolve) => {
          this.#wake = resolve;
        });
      }
    } finally {
      signal?.removeEventListener('abort', abort);
      this.#observer = undefined;
    }
  }
}

/** An `Error` becomes a JSON-RPC error response. Only the first response has an effect. */
export function respond(elicitation: Elicitation, response: ElicitResult | Error): void {
  elicitation.isSettled = true;
  if (response instanceof Error) elicitation.response.reject(response);
  else elicitation.response.resolve(response);
}

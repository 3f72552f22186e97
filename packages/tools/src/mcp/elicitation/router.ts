import { AsyncLocalStorage } from 'node:async_hooks';
import type { ElicitResult } from '@modelcontextprotocol/client';
import { type Elicitation, type LiveRequest, type RawResult, respond } from './live-request.ts';
import { parseQuestion } from './questions.ts';

const AMBIGUOUS_MESSAGE =
  'The user was not asked, because the question could belong to any of several concurrent calls. Make this call again by itself.';
const SHARED_MESSAGE =
  'The user was not asked, because the question could belong to a call of another session. Make this call again later.';
/** A server may have sent a question before it read the cancellation of its request. */
const CANCELLATION_DELAY_MS = 5000;

/** Over Streamable HTTP, a question that arrives on a request's response stream is handled in that request's context. */
const currentRequest = new AsyncLocalStorage<LiveRequest>();

/**
 * Finds the request that caused each elicitation on one legacy connection, whose messages do not say. The requests may
 * be those of different users, so it waits until one candidate is left instead of guessing.
 */
export class ElicitationRouter {
  readonly #requests = new Set<LiveRequest>();
  readonly #candidates = new Map<Elicitation, Set<LiveRequest>>();
  readonly #canceledRequests = new Set<LiveRequest>();

  async track(request: LiveRequest, hasOwnStream: boolean, send: () => Promise<RawResult>): Promise<RawResult> {
    this.#requests.add(request);
    try {
      return await (hasOwnStream ? currentRequest.run(request, send) : send());
    } finally {
      this.#requests.delete(request);
      if (request.signal.aborted) {
        this.#canceledRequests.add(request);
        setTimeout(() => this.#canceledRequests.delete(request), CANCELLATION_DELAY_MS).unref();
      }
      // A request that has a response was not waiting for an answer, but a canceled one may have been.
      for (const [elicitation, candidates] of this.#candidates)
        if (candidates.delete(request) && request.signal.aborted) respond(elicitation, new Error(AMBIGUOUS_MESSAGE));
      if (this.#candidates.size > 0) this.#assignElicitations();
    }
  }

  /** Handles `elicitation/create`. `signal` aborts if the server withdraws it. */
  handleElicitation(params: unknown, signal: AbortSignal): Promise<ElicitResult> {
    const response = Promise.withResolvers<ElicitResult>();
    const elicitation: Elicitation = { question: parseQuestion(params), response, isSettled: false };
    signal.addEventListener('abort', () => respond(elicitation, { action: 'cancel' }));
    const streamOwner = currentRequest.getStore();
    const hasOwner = streamOwner && this.#requests.has(streamOwner);
    const requests = hasOwner ? [streamOwner] : [...this.#requests];
    const { running = [], suspended = [] } = Object.groupBy(requests, (request) =>
      request.elicitation ? 'suspended' : 'running',
    );
    // These can ask too, and waiting for them to end would not tell.
    const idleRequests = hasOwner ? [] : [...suspended, ...this.#canceledRequests];
    if (idleRequests.some((idle) => requests.some(({ sessionId }) => sessionId !== idle.sessionId)))
      respond(elicitation, new Error(SHARED_MESSAGE));
    else this.#candidates.set(elicitation, new Set(running.length > 0 ? running : requests));
    this.#assignElicitations();
    return response.promise;
  }

  #assignElicitations(): void {
    for (const [elicitation, candidates] of this.#candidates) {
      if (candidates.size > 1 && !elicitation.isSettled) continue;
      this.#candidates.delete(elicitation);
      const [request] = candidates;
      if (!request) respond(elicitation, { action: 'cancel' });
      else if (!elicitation.isSettled) request.addElicitation(elicitation);
    }
    // If every candidate is waiting for an answer, none would ever finish.
    const allCandidates = new Set(this.#candidates.values().flatMap((candidates) => candidates.values()));
    const newest = [...this.#candidates.keys()].at(-1);
    if (!newest || this.#candidates.size < allCandidates.size) return;
    this.#candidates.delete(newest);
    respond(newest, new Error(AMBIGUOUS_MESSAGE));
  }
}

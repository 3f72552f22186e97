import type { Json } from '@keelson/core';
import { isObject } from '@keelson/core/extend';
import type { ClientCapabilities, ElicitRequestFormParams, Server, ServerContext } from '@modelcontextprotocol/server';
import { supportsForms } from './elicitation.ts';
import type { Mailbox } from './mailbox.ts';
import { ELICITATION_TIMEOUT_MS, type LegacyChannel } from './server.ts';

export const SESSION_HEADER = 'mcp-session-id';
const FORMS_SUFFIX = '.forms';
/** A longer answer is treated as malformed, so that it is not stored. */
const MAX_ANSWER_CHARS = 200_000;

/** The id is all the state that a session has: it separates the request ids of clients, and records one capability. */
export const createSessionId = (capabilities: ClientCapabilities): string =>
  crypto.randomUUID() + (supportsForms(capabilities) ? FORMS_SUFFIX : '');

/**
 * In the 2025 revisions, a cancellation and the answer to an elicitation are separate POST requests, which can reach
 * any process. This relays them, for one client of one user.
 */
export class LegacySession {
  readonly #mailbox: Mailbox;
  readonly #userId: string;
  readonly #id: string;

  constructor(mailbox: Mailbox, userId: string, id: string) {
    this.#mailbox = mailbox;
    this.#userId = userId;
    this.#id = id;
  }

  /** Ignores any message that is neither a cancellation nor a response. */
  async relayMessage(message: unknown): Promise<void> {
    if (!isObject(message)) return;
    if (message.method === 'notifications/cancelled' && isObject(message.params)) {
      await this.#mailbox.send(this.#getAddress('cancellation', message.params.requestId), true);
    } else if (message.method === undefined && typeof message.id === 'string') {
      const result = (message.result ?? null) as Json;
      await this.#mailbox.send(
        this.#getAddress('response', message.id),
        JSON.stringify(result).length > MAX_ANSWER_CHARS ? null : result,
      );
    }
  }

  openChannel(server: Server, { mcpReq }: ServerContext): LegacyChannel {
    const controller = new AbortController();
    const signal = AbortSignal.any([controller.signal, mcpReq.signal]);
    const listening = new AbortController();
    this.#mailbox.receive(this.#getAddress('cancellation', mcpReq.id), listening.signal).then(
      () => controller.abort(),
      () => {},
    );

    const elicit = async (params: ElicitRequestFormParams) => {
      // The SDK numbers the requests of each server from 0, so the ids of concurrent calls would collide.
      const id = crypto.randomUUID();
      await server.transport?.send(
        { jsonrpc: '2.0', id, method: 'elicitation/create', params },
        { relatedRequestId: mcpReq.id },
      );
      return this.#mailbox.receive(
        this.#getAddress('response', id),
        AbortSignal.any([signal, AbortSignal.timeout(ELICITATION_TIMEOUT_MS)]),
      );
    };
    return { signal, elicit: this.#id.endsWith(FORMS_SUFFIX) ? elicit : undefined, close: () => listening.abort() };
  }

  #getAddress(kind: string, requestId: unknown): Json {
    return [this.#userId, this.#id, kind, (requestId ?? null) as Json];
  }
}

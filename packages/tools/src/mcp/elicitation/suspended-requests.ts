import { randomUUID } from 'node:crypto';
import { type Elicitation, type LiveRequest, respond } from './live-request.ts';

const MAX_WAIT_MS = 15 * 60_000;
const MAX_SUSPENDED_COUNT = 1000;

interface SuspendedRequest {
  readonly request: LiveRequest;
  readonly elicitation: Elicitation;
  readonly timer: NodeJS.Timeout;
}

/** The requests that this process holds open on a legacy server while their calls are suspended. */
export class SuspendedRequests {
  readonly #byId = new Map<string, SuspendedRequest>();

  add(request: LiveRequest, elicitation: Elicitation): string {
    if (this.#byId.size >= MAX_SUSPENDED_COUNT) this.#cancel(this.#byId.keys().next().value as string);
    const id = randomUUID();
    this.#byId.set(id, { request, elicitation, timer: setTimeout(() => this.#cancel(id), MAX_WAIT_MS).unref() });
    return id;
  }

  take(id: string): SuspendedRequest | undefined {
    const suspended = this.#byId.get(id);
    this.#byId.delete(id);
    clearTimeout(suspended?.timer);
    return suspended;
  }

  clear(): void {
    for (const id of this.#byId.keys()) this.take(id);
  }

  /** Cancels the question, so that the server can finish, and the whole request if it asks again. */
  async #cancel(id: string): Promise<void> {
    const { request, elicitation } = this.take(id) as SuspendedRequest;
    respond(elicitation, { action: 'cancel' });
    const event = await request.waitForEvent({}).catch(() => undefined);
    if (event && 'elicitation' in event) request.abort(new Error('No one answered.'));
  }
}

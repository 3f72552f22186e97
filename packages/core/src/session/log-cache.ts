import type { Message } from '../types/message.ts';

const MAX_SESSIONS = 2000;
const MAX_CHARS = 64_000_000;

/** The prefix of a stored log that this process has read. */
export class CachedLog {
  readonly messages: Message[] = [];
  /** By model: the token limit learned from a context overflow. */
  tokenLimitByModel: Record<string, number> | undefined;
  chars = 0;
  queueCheckedAt = 0;
  updatedAt: number | undefined;
  /** Whether the log has a call that can be suspended by something other than its own approval. */
  hasInputsOrSubagents = false;
  /** Whether the conversation has ever continued while a call was suspended. */
  hasWaitingResult = false;
  readonly id: string;

  constructor(id: string) {
    this.id = id;
  }

  add(message: Message): void {
    this.messages.push(message);
    this.chars += estimateChars(message);
    if (message.role === 'assistant' ? message.needsInput || message.subagents : message.inputRequestId)
      this.hasInputsOrSubagents = true;
    if (message.role === 'tool' && message.outcome === 'waiting') this.hasWaitingResult = true;
  }
}

function estimateChars(value: unknown): number {
  if (typeof value === 'string') return 16 + value.length;
  let chars = 16;
  if (typeof value === 'object') for (const key in value) chars += estimateChars(value[key as keyof typeof value]);
  return chars;
}

/** An LRU cache of logs, so that a turn reads only new messages. A log is removed from it during a turn. */
export class LogCache {
  readonly #logs = new Map<string, CachedLog>();
  #chars = 0;

  peek(sessionId: string): CachedLog | undefined {
    return this.#logs.get(sessionId);
  }

  take(sessionId: string): CachedLog | undefined {
    const log = this.#logs.get(sessionId);
    this.#logs.delete(sessionId);
    this.#chars -= log?.chars ?? 0;
    return log;
  }

  put(sessionId: string, log: CachedLog): void {
    this.#logs.set(sessionId, log);
    this.#chars += log.chars;
    while (this.#logs.size > MAX_SESSIONS || (this.#chars > MAX_CHARS && this.#logs.size > 1)) {
      this.take(this.#logs.keys().next().value as string);
    }
  }
}

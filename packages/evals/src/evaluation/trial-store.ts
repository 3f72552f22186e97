import {
  type AssistantMessage,
  type CallLocation,
  inMemory,
  type Memory,
  type Message,
  type Source,
  textOf,
  type UserMessage,
} from '@keelson/core';
import {
  findToolResult,
  getSubagentSessionId,
  readSessionState,
  releaseMemory,
  stringifySorted,
} from '@keelson/core/extend';
import type { ObservedToolCall, TrialResult } from '../types/case.ts';

interface Log {
  /** Absent if the log is not in this store. */
  readonly sessionId?: string;
  readonly messages: Message[];
}

interface Entry {
  readonly log: Log;
  readonly position: number;
}

/** The temporary store of one trial. It observes the logs of all its sessions: agents, sub-agents and a crew's nodes. */
export class TrialStore implements Disposable {
  readonly memory: Memory;
  readonly #logs = new Map<string, Log>();
  /** Every message, in the order in which it was stored. */
  readonly #entries: Entry[] = [];

  constructor() {
    const memory = inMemory();
    this.memory = {
      ...memory,
      append: async (sessionId, messages, options) => {
        const isAppended = await memory.append(sessionId, messages, options);
        if (isAppended) this.#observeMessages(sessionId, messages, options.at);
        return isAppended;
      },
    };
  }

  /** `unstoredMessages` is the log of a run that used another store, or none. It is read if this store is empty. */
  async summarize(
    unstoredMessages: readonly Message[] = [],
  ): Promise<Pick<TrialResult, 'messages' | 'toolCalls' | 'stepCount' | 'sources'>> {
    const unstoredLog = { messages: [...unstoredMessages] };
    const entries =
      this.#entries.length > 0
        ? this.#entries
        : unstoredMessages.map((_, position) => ({ log: unstoredLog, position }));
    const toolCalls: ObservedToolCall[] = [];
    const sources = new Map<string, Source>();
    for (const entry of entries) {
      const message = entry.log.messages[entry.position] as Message;
      for (const source of message.sources ?? []) sources.getOrInsert(stringifySorted(source), source);
      if (message.role === 'assistant' && message.toolCalls) toolCalls.push(...(await this.#observeToolCalls(entry)));
    }
    const messages = [...new Set(entries.map(({ log }) => log))].flatMap((log) => log.messages);
    const stepCount = messages.filter(({ role }) => role === 'assistant').length;
    return { messages, toolCalls, stepCount, sources: [...sources.values()] };
  }

  [Symbol.dispose](): void {
    releaseMemory(this.memory);
  }

  #observeMessages(sessionId: string, messages: readonly Message[], at: number): void {
    if (at === 0) this.#logs.set(sessionId, { sessionId, messages: [] });
    const log = this.#logs.get(sessionId) as Log;
    for (const message of messages) this.#entries.push({ log, position: log.messages.push(message) - 1 });
  }

  async #observeToolCalls({ log, position }: Entry): Promise<ObservedToolCall[]> {
    const { toolCalls = [], needsApproval, needsInput, subagents } = log.messages[position] as AssistantMessage;
    const observed: ObservedToolCall[] = [];
    for (const [index, call] of toolCalls.entries()) {
      const stored = findToolResult(call, log.messages, position);
      const result =
        (stored?.outcome === 'waiting' && (await this.#findLateResult(log, { position, index }))) || stored;
      const fields = { name: call.name, arguments: call.arguments };
      if (result) {
        const status = result.outcome ?? (result.isError ? 'failed' : 'succeeded');
        observed.push({ ...fields, status, result: textOf(result) });
      } else {
        const canWait = [needsApproval, needsInput, subagents].some((indexes) => indexes?.includes(index));
        observed.push({ ...fields, status: canWait ? 'waiting' : 'unknown' });
      }
    }
    return observed;
  }

  /** Finds the message that reports the result of a call whose suspension a later turn resolved. */
  async #findLateResult({ sessionId, messages }: Log, location: CallLocation): Promise<UserMessage | undefined> {
    if (sessionId === undefined) return undefined;
    const { approvals, inputRequests } = await readSessionState(this.memory, sessionId);
    const ids = [...approvals, ...inputRequests]
      .filter(({ position, index }) => position === location.position && index === location.index)
      .map(({ id }): string | undefined => id)
      .concat(getSubagentSessionId(sessionId, messages, location));
    return messages.findLast(
      (message): message is UserMessage =>
        message.role === 'user' && ids.includes(message.approvalId ?? message.inputRequestId ?? message.subagentId),
    );
  }
}

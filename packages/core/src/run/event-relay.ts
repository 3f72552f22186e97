import { KeelsonError, ProviderError } from '../common/errors.ts';
import { parseJson } from '../common/json.ts';
import type { AgentEvent, EventItem } from '../middleware/events.ts';
import { notifyChannel } from '../session/wakeups.ts';
import { type Memory, sessionScope } from '../storage/memory.ts';
import { toToolResult } from '../tools/tool-result.ts';
import type { ProviderErrorCode } from '../types/error.ts';
import type { Message } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { EventBuffer } from './event-buffer.ts';

// The events of a turn reach a watcher in another process as numbered batches, in the scope of the session.

const BATCH_INTERVAL_MS = 50;
/** How long the batches of a finished turn are kept for a watcher that has not taken them. */
export const RELAY_TIMEOUT_MS = 5000;

export type Batch = {
  readonly index: number;
  readonly runId: string;
  readonly hasSchema: boolean;
  /** A JSON list of `EventItem`. */
  readonly items: string;
};

/** Also the name of the channel. */
export const getBatchPrefix = (watcherId: string): string => `events:${watcherId}:`;

export const isLastItem = (item: EventItem | AgentEvent): boolean =>
  typeof item !== 'string' && (item.type === 'finish' || item.type === 'error');

export async function removeBatches(memory: Memory, sessionId: string, watcherId: string): Promise<void> {
  const scope = sessionScope(sessionId);
  for (const { key, value } of await memory.list(scope, getBatchPrefix(watcherId)))
    await memory.swap(scope, key, value, undefined);
}

/** Writes the events of a run from its start, until it ends or `signal` aborts. The watcher removes each batch that it reads. */
export async function relayEvents(
  memory: Memory,
  sessionId: string,
  watcherId: string,
  events: EventBuffer,
  signal: AbortSignal,
): Promise<void> {
  const prefix = getBatchPrefix(watcherId);
  const { runId, hasSchema } = events;
  try {
    for (let index = 0, itemCount = 0; !signal.aborted; index++) {
      const items = await events.readItemsFrom(itemCount);
      if (signal.aborted) break;
      itemCount += items.length;
      const batch: Batch = { index, runId, hasSchema, items: JSON.stringify(encodeItems(items)) };
      await memory.swap(sessionScope(sessionId), prefix + index, undefined, batch);
      notifyChannel(memory, prefix);
      if (items.some(isLastItem)) break;
      await events.waitForEnd(BATCH_INTERVAL_MS);
    }
  } finally {
    const remove = () => removeBatches(memory, sessionId, watcherId).catch(() => {});
    if (signal.aborted) await remove();
    else setTimeout(remove, RELAY_TIMEOUT_MS).unref?.();
  }
}

/** Joins adjacent text. */
function encodeItems(items: readonly EventItem[]): unknown[] {
  const encoded: unknown[] = [];
  for (const item of items) {
    if (typeof item !== 'string') encoded.push(...encodeEvent(item, true));
    else if (typeof encoded.at(-1) === 'string') encoded.push(encoded.pop() + item);
    else encoded.push(item);
  }
  return encoded;
}

/** The watcher reads the root's log from the store. Snapshots of a sub-agent's partial values, which are large, are omitted. */
function encodeEvent(event: Exclude<EventItem, string> | AgentEvent, isRoot: boolean): object[] {
  const encodeResult = (result: AgentResult | undefined) =>
    result && { ...result, messages: isRoot ? result.messages.length : result.messages, output: toJson(result.output) };
  switch (event.type) {
    case 'subagent-event':
      return encodeEvent(event.event, false).map((inner) => ({ ...event, event: inner }));
    case 'output-partial':
      return [];
    case 'tool-input-delta':
      return [{ ...event, arguments: {} }];
    case 'tool-progress':
      return [{ ...event, progress: toJson(event.progress) }];
    case 'finish':
      return [{ ...event, result: encodeResult(event.result) }];
    case 'retry':
    case 'error': {
      const { message, result } = event.error;
      return [{ ...event, error: { ...event.error, message, result: encodeResult(result) } }];
    }
    default:
      return [event];
  }
}

/** Unlike `JSON.stringify`, accepts cycles and BigInts. */
const toJson = (value: unknown) =>
  value === undefined ? value : (parseJson(toToolResult([value]).content) as unknown[])?.[0];

/** `readLog` returns the log of the session. */
export async function decodeItems({ items }: Batch, readLog: () => Promise<readonly Message[]>): Promise<EventItem[]> {
  async function decodeResult(result: AgentResult): Promise<AgentResult> {
    const { messages } = result;
    return typeof messages === 'number' ? { ...result, messages: (await readLog()).slice(0, messages) } : result;
  }
  async function decodeItem(item: EventItem): Promise<EventItem> {
    if (typeof item === 'string') return item;
    if (item.type === 'subagent-event')
      return { ...item, event: (await decodeItem(item.event as EventItem)) as AgentEvent };
    if (item.type === 'finish') return { ...item, result: await decodeResult(item.result) };
    if (item.type !== 'error' && item.type !== 'retry') return item;
    const { code, message, result, ...fields } = item.error;
    const error =
      fields.name === 'ProviderError'
        ? new ProviderError(code as ProviderErrorCode, message, fields)
        : new KeelsonError(code, message, fields);
    return {
      ...item,
      error: Object.defineProperty(error, 'result', { value: result && (await decodeResult(result)) }),
    };
  }
  return Promise.all((JSON.parse(items) as EventItem[]).map(decodeItem));
}

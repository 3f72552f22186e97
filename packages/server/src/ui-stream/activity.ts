import type { AgentEvent } from '@keelson/core';
import type { Chunk } from '../http/event-stream.ts';

/** Each update repeats the whole value, so unbounded text would make the stream quadratic. */
const MAX_TEXT_CHARS = 500;

/** What a sub-agent is doing, at any depth: the tool that it calls, or the end of the text that it is writing. */
export interface SubagentActivity {
  readonly toolName?: string;
  readonly text?: string;
}

export function unwrapEvent(event: AgentEvent): AgentEvent {
  return event.type === 'subagent-event' ? unwrapEvent(event.event) : event;
}

/** Returns `undefined` if `event` does not change the activity. */
export function updateActivity(event: AgentEvent, { text = '' }: SubagentActivity = {}): SubagentActivity | undefined {
  if (event.type === 'tool-call') return { toolName: event.call.name };
  return event.type === 'text-delta' ? { text: (text + event.text).slice(-MAX_TEXT_CHARS).toWellFormed() } : undefined;
}

/** Copies `progress`, because the tool may mutate it. Returns `undefined` if it is not serializable. */
export function createProgressChunk(toolCallId: string, progress: unknown): Chunk | undefined {
  try {
    return { type: 'data-progress', id: toolCallId, data: JSON.parse(JSON.stringify({ toolCallId, progress })) };
  } catch {
    return undefined;
  }
}

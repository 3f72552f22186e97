import type { ToolMessage } from '@keelson/core';
import { isFirstMessageOfTurn } from '@keelson/core/extend';
import type { LogEntry } from '../../src/protocol/api.ts';

/** A message, with the results of its calls by call id. */
export interface TurnItem extends LogEntry {
  readonly results: Map<string, ToolMessage>;
}

export interface Turn {
  /** The positions from `start` up to but excluding `end`. */
  readonly start: number;
  end: number;
  readonly items: TurnItem[];
}

/** The first turn may lack its beginning. A tool result whose call is not among `entries` becomes an item of its own. */
export function groupTurns(entries: readonly LogEntry[]): Turn[] {
  const turns: Turn[] = [];
  for (const entry of entries) {
    const { position, message } = entry;
    let turn = turns.at(-1);
    if (!turn || isFirstMessageOfTurn(message)) {
      turn = { start: position, end: position, items: [] };
      turns.push(turn);
    }
    turn.end = position + 1;
    const previous = turn.items.at(-1);
    if (message.role === 'tool' && previous?.message.role === 'assistant')
      previous.results.set(message.toolCallId, message);
    else turn.items.push({ ...entry, results: new Map() });
  }
  return turns;
}

import type { Memory } from '../storage/memory.ts';
import type { LeaseRecord } from './lease-record.ts';
import { notifyChannel } from './wakeups.ts';

// Each process has one scope for the signals to all of its turns, so that it polls once however many are running.

export type TurnSignal = {
  readonly type: 'stop' | 'watch' | 'unwatch';
  readonly sessionId: string;
  readonly turn: number;
  /** Identifies the sender. An `unwatch` has the id of its `watch`. */
  readonly id: string;
};

/** Also the name of the channel. */
export const getSignalScope = (holderId: string): string => `signals:${holderId}`;

const getKey = ({ type, id }: TurnSignal) => `${id}:${type}`;

export async function sendSignal(memory: Memory, { holder }: LeaseRecord, signal: TurnSignal): Promise<void> {
  await memory.swap(getSignalScope(holder), getKey(signal), undefined, signal);
  notifyChannel(memory, getSignalScope(holder));
}

/** Returns whether the signal was still stored. So either the holder takes a signal or its sender withdraws it, never both. */
export const removeSignal = (memory: Memory, holderId: string, signal: TurnSignal): Promise<boolean> =>
  memory.swap(getSignalScope(holderId), getKey(signal), signal, undefined);

export async function listSignals(memory: Memory, holderId: string): Promise<TurnSignal[]> {
  return (await memory.list(getSignalScope(holderId))).map(({ value }) => value as TurnSignal);
}

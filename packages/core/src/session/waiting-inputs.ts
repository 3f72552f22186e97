import { type Memory, sessionScope } from '../storage/memory.ts';
import type { UserMessage } from '../types/message.ts';

const KEY_PREFIX = 'waiting-input:';
/** Each step lists the steering inputs, which must not read the queued ones. */
const STEERING_PREFIX = `${KEY_PREFIX}steer:`;
const QUEUED_PREFIX = `${KEY_PREFIX}queue:`;

/** An input that waits for a session's lease. It has passed the input guards of the agent `agentName`. */
export interface WaitingInput {
  readonly message: UserMessage & { readonly id: string };
  readonly agentName: string;
  readonly steers: boolean;
  /** The process that waits. */
  readonly holderId: string;
  /** The order of arrival: a time, and a counter of that process. */
  readonly order: readonly [number, number];
}

const getKey = ({ steers, message }: WaitingInput) => (steers ? STEERING_PREFIX : QUEUED_PREFIX) + message.id;

/** Returns false if an input with this id is already stored. */
export const addWaitingInput = (memory: Memory, sessionId: string, input: WaitingInput): Promise<boolean> =>
  memory.swap(sessionScope(sessionId), getKey(input), undefined, input as never);

export const removeWaitingInput = (
  memory: Pick<Memory, 'swap'>,
  sessionId: string,
  input: WaitingInput,
): Promise<boolean> => memory.swap(sessionScope(sessionId), getKey(input), input as never, undefined);

/** In order of arrival. */
export async function listWaitingInputs(
  memory: Pick<Memory, 'list'>,
  sessionId: string,
  kind: 'all' | 'steering' = 'all',
): Promise<WaitingInput[]> {
  const entries = await memory.list(sessionScope(sessionId), kind === 'all' ? KEY_PREFIX : STEERING_PREFIX);
  return entries
    .map(({ value }) => value as unknown as WaitingInput)
    .sort(({ order: a }, { order: b }) => a[0] - b[0] || a[1] - b[1]);
}

import { KeelsonError } from '../common/errors.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { type Memory, sessionScope, updateValue } from '../storage/memory.ts';

// A log that ends without a final response does not show why. A repeated or steered input needs the reason, because it
// continues a turn that failed, but not one that was ended on purpose. A replay needs to know where each run ended.

export const TURN_ENDING_PREFIX = 'turn-ending:';

/**
 * `stop-condition` is `stopWhen`, and `stop-request` is `session.stop()`. `interruption` is a failure or a crash, and is
 * stored by the run that continues the turn.
 */
export type TurnEnding = 'stop-condition' | 'stop-request' | 'interruption';

export interface TurnEndingRecord {
  readonly messageCount: number;
  readonly ending: TurnEnding;
}

export const createStoppedError = (): KeelsonError =>
  new KeelsonError('aborted', 'The run was aborted: its session was stopped.', { details: { isStopped: true } });

/** Keeps a stored ending that is more specific than `ending`. */
export async function storeTurnEnding(log: StoredSessionLog, ending: TurnEnding): Promise<void> {
  const { messages, sessionId } = log;
  if (messages.length > 0)
    await updateValue<TurnEnding>(log, sessionScope(sessionId), TURN_ENDING_PREFIX + messages.length, (stored) =>
      stored && (stored === 'stop-condition' || ending === 'interruption') ? stored : ending,
    );
}

/** Returns the ending that was stored when the log had `messageCount` messages. */
export const readTurnEnding = (log: StoredSessionLog, messageCount: number) =>
  log.get(sessionScope(log.sessionId), TURN_ENDING_PREFIX + messageCount) as Promise<TurnEnding | undefined>;

/** Lists, in log order, the endings within the first `maxMessageCount` messages. */
export async function listTurnEndings(
  memory: Memory,
  sessionId: string,
  maxMessageCount: number,
): Promise<TurnEndingRecord[]> {
  return (await memory.list(sessionScope(sessionId), TURN_ENDING_PREFIX))
    .map(({ key, value }) => ({
      messageCount: Number(key.slice(TURN_ENDING_PREFIX.length)),
      ending: value as TurnEnding,
    }))
    .filter(({ messageCount }) => messageCount <= maxMessageCount)
    .sort((a, b) => a.messageCount - b.messageCount);
}

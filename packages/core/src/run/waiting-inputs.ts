import { KeelsonError } from '../common/errors.ts';
import { findMessageIndex } from '../messages/history.ts';
import { readQueue } from '../session/lease-queue.ts';
import type { StoredSessionLog } from '../session/session-log.ts';
import { SessionManager } from '../session/session-manager.ts';
import { listWaitingInputs, removeWaitingInput, type WaitingInput } from '../session/waiting-inputs.ts';
import { sessionScope } from '../storage/memory.ts';
import type { UserMessage } from '../types/message.ts';
import { LocalTurns } from './local-turns.ts';
import type { RunContext } from './run-context.ts';

// How the run that holds the lease takes the waiting inputs of other callers.

/** A live process can be absent from the queue between two of its turns, for less than this. */
const REQUEUE_TIMEOUT_MS = 300;

/** Appends a waiting input, unless the log has it. `fields` are added to its message. */
export async function appendWaitingInput(
  run: RunContext,
  input: WaitingInput,
  fields?: Partial<UserMessage>,
): Promise<void> {
  const log = run.log as StoredSessionLog;
  const message = findMessageIndex(log.messages, input.message.id) === -1 && (await applyMissingGuards(run, input));
  if (message) {
    await log.append({ ...message, id: input.message.id, ...fields });
    run.events.push({ type: 'user-message', message: log.messages.at(-1) as UserMessage });
  }
  await removeWaitingInput(log, log.sessionId, input);
}

/** Applies the input guards of an agent that became active while the input waited. Returns `undefined` if they deny it. */
async function applyMissingGuards(
  run: RunContext,
  { message, agentName }: WaitingInput,
): Promise<UserMessage | undefined> {
  const { name, guards } = run.config;
  if (name === agentName || !guards.applyToInput) return message;
  try {
    return await guards.applyToInput(run, message);
  } catch (error) {
    if (!KeelsonError.hasCode(error, 'guard_denied')) throw error;
    return undefined;
  }
}

/** Appends the inputs that were sent with `whenBusy: 'steer'`. */
export async function appendSteeringInputs(run: RunContext): Promise<void> {
  const log = run.log as StoredSessionLog;
  for (const input of await listWaitingInputs(log, log.sessionId, 'steering'))
    await appendWaitingInput(run, input, { steered: true });
}

/** Returns the waiting inputs whose processes have died. */
export async function listAbandonedInputs(run: RunContext): Promise<WaitingInput[]> {
  if (!run.turn) return [];
  const { sessionId } = run.turn;
  const sessions = SessionManager.get(run.config.memory);
  async function listUnqueued(): Promise<WaitingInput[]> {
    const inputs = await listWaitingInputs(sessions.memory, sessionId);
    if (inputs.length === 0) return inputs;
    const queue = await readQueue(sessions.memory, sessionScope(sessionId));
    const localIds = new Set(
      LocalTurns.get(sessions)
        .list(sessionId)
        .map(({ waitingInputId }) => waitingInputId),
    );
    return inputs.filter(({ message, holderId }) =>
      holderId === sessions.holderId ? !localIds.has(message.id) : !queue.includes(holderId),
    );
  }
  const candidateIds = new Set((await listUnqueued()).map(({ message }) => message.id));
  if (candidateIds.size === 0) return [];
  await run.cancellation.sleep(REQUEUE_TIMEOUT_MS);
  return (await listUnqueued()).filter(({ message }) => candidateIds.has(message.id));
}

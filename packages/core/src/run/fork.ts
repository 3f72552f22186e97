import { StoredBalance } from '../budget/stored-balance.ts';
import { CancellationSource } from '../common/cancellation.ts';
import { createInputError, KeelsonError } from '../common/errors.ts';
import { logWarning } from '../common/logging.ts';
import { findToolResult, findUnresolvedCalls } from '../messages/history.ts';
import { createNotRunResult, createToolMessage, createUnknownResult } from '../messages/tool-messages.ts';
import { METADATA_KEY } from '../session/metadata.ts';
import type { SessionManager } from '../session/session-manager.ts';
import { sessionScope, updateValue } from '../storage/memory.ts';
import {
  ALL_KINDS,
  APPROVAL_KIND,
  getClosedPrefix,
  isSameLocation,
  listOpen,
  listRecords,
  SUBAGENT_KIND,
} from '../suspension/records.ts';
import type { Message } from '../types/message.ts';
import type { Suspension } from '../types/suspension.ts';
import { FORKED_LATE_RESULTS_KEY, findLateResult } from './late-results.ts';
import { FORKED_RESULTS_KEY, type ForkedResults } from './recovery.ts';
import type { SessionHooks } from './session-hooks.ts';
import { listTurnEndings, TURN_ENDING_PREFIX } from './turn-ending.ts';

const NOT_INHERITED_RESULT = createNotRunResult('Not run: the conversation was forked while this call was waiting.');
const UNFINISHED_RESULT = createUnknownResult('the conversation was forked before this call had a result');

/**
 * Returns the results that the fork uses for the calls that `at` cuts off from theirs, so that it runs none of them.
 * `inherited` are those of the source, if it is a fork too.
 */
function getForkedResults(
  log: readonly Message[],
  at: number,
  open: readonly Suspension[],
  inherited: ForkedResults | undefined,
): ForkedResults | undefined {
  const calls = findUnresolvedCalls(log.slice(0, at));
  const results = calls.map(({ call, ...location }) => {
    const result =
      findToolResult(call, log, location.position) ??
      (inherited?.position === location.position
        ? inherited.results.find(({ toolCallId }) => toolCallId === call.id)
        : undefined);
    if (result && result.outcome !== 'waiting') return result;
    const isPending = open.some(
      (record) => isSameLocation(record, location) && record.kind !== SUBAGENT_KIND && record.status === 'pending',
    );
    return createToolMessage(call, isPending ? NOT_INHERITED_RESULT : UNFINISHED_RESULT);
  });
  return calls[0] && { position: calls[0].position, results };
}

/** Copies the first `at` messages of a session to a new one, with its metadata, its spending and their decided approvals. */
export async function forkSession(
  sessions: SessionManager,
  sourceId: string,
  forkId: string,
  at: number | undefined,
  hooks: readonly SessionHooks[],
): Promise<void> {
  const { memory } = sessions;
  const log = await memory.messages(sourceId);
  if (at !== undefined && at > log.length)
    throw createInputError(`at of fork() is ${at}, and the session has ${log.length} messages.`);
  const messages = log.slice(0, at);
  const sourceScope = sessionScope(sourceId);
  const inherited = (await memory.get(sourceScope, FORKED_RESULTS_KEY)) as ForkedResults | undefined;
  const values = new Map<string, unknown>([
    [METADATA_KEY, await memory.get(sourceScope, METADATA_KEY)],
    [
      FORKED_RESULTS_KEY,
      getForkedResults(log, messages.length, await listOpen(memory, sourceId, ALL_KINDS), inherited),
    ],
  ]);
  // A request to stop the source does not apply to the inputs that wait for the fork.
  for (const { messageCount, ending } of await listTurnEndings(memory, sourceId, messages.length))
    values.set(TURN_ENDING_PREFIX + messageCount, ending === 'stop-request' ? 'interruption' : ending);
  const closedPrefix = getClosedPrefix(APPROVAL_KIND);
  const inheritedLateResults = (await memory.get(sourceScope, FORKED_LATE_RESULTS_KEY)) as Message[] | undefined;
  const omittedMessages = [...log.slice(messages.length), ...(inheritedLateResults ?? [])];
  const lateResults: Message[] = [];
  for (const record of await listRecords(memory, sourceId, closedPrefix)) {
    const result = findToolResult(record.call, messages, record.position);
    if (!result) continue;
    if (result.outcome === 'waiting' && !findLateResult(messages, record.id)) {
      const lateResult = findLateResult(omittedMessages, record.id);
      if (!lateResult) continue;
      lateResults.push(lateResult);
    }
    values.set(closedPrefix + record.id, record);
  }
  if (lateResults.length > 0) values.set(FORKED_LATE_RESULTS_KEY, lateResults);

  const createExistsError = () => createInputError(`The session "${forkId}" exists. Pass fork() a new id, or none.`);
  const target = await sessions
    .open(forkId, new CancellationSource(), undefined, { rejectsWhenBusy: true })
    .catch((error) => {
      throw KeelsonError.hasCode(error, 'session_busy') ? createExistsError() : error;
    });
  try {
    if (target.messages.length > 0) throw createExistsError();
    // The messages are written last and atomically, so a fork that exists is whole.
    for (const [key, value] of values)
      if (value !== undefined) await updateValue(memory, sessionScope(forkId), key, () => value);
    await StoredBalance.forSession(memory, sourceId).copyTo(StoredBalance.forSession(memory, forkId));
    if (messages.length > 0) await target.appendAll(messages);
    for (const { afterFork } of hooks) {
      await Promise.try(() => afterFork?.(sourceId, forkId, messages)).catch((error) =>
        logWarning('the session hook afterFork failed', error),
      );
    }
  } finally {
    await sessions.close(target);
  }
}

import { type AgentResult, KeelsonError, type RunState } from '@keelson/core';
import { isJsonEqual } from '@keelson/core/extend';
import type { Chat } from '../chats/chat.ts';
import { type ChatList, createTimestamp } from '../chats/chat-list.ts';
import { type ChatRecord, EMPTY_RECORD, endsInResponse, hasOpenRun } from '../chats/chat-record.ts';
import { type FailureCode, toFailureCode } from '../ui-stream/failures.ts';
import { countTurns } from '../ui-stream/ui-messages.ts';

export interface TurnStart {
  /** The epoch of the chat when the request arrived. */
  readonly epoch: string | undefined;
  /** Set if the run adds a user message. */
  readonly newMessage?: { readonly id: string };
}

/** Stops the update of a record, so that the open suspensions can be loaded first. */
const CONTEXT_CHANGED = Symbol();

/**
 * Stores what a run is about to do. It is called under the lease and before the run writes, so a suspension has its
 * context from the moment that it exists.
 */
export async function recordRunStart(
  chat: Chat,
  list: ChatList,
  run: Pick<RunState, 'messages' | 'context' | 'runId'>,
  start: TurnStart,
): Promise<void> {
  const { messages: log, context, runId: id } = run;
  const turns = countTurns(log);
  const updatedAt = createTimestamp();
  const previousUpdatedAt = chat.record?.updatedAt;
  let openIds: readonly string[] | undefined = log.length === 0 ? [] : undefined;

  function applyStart(stored: ChatRecord | undefined): ChatRecord {
    if (stored?.epoch !== start.epoch)
      throw new KeelsonError('aborted', 'The chat was stopped, edited or deleted while this run was queued.');
    const record = stored ?? EMPTY_RECORD;
    let { earlier, failures } = record;
    if (!isJsonEqual(record.context, context)) {
      if (!openIds) throw CONTEXT_CHANGED;
      const entries = openIds.map((openId) => [openId, record.earlier?.[openId] ?? { context: record.context }]);
      earlier = entries.length > 0 ? Object.fromEntries(entries) : undefined;
    }
    if (hasOpenRun(record, log) && turns >= (record.run?.turn ?? 0)) failures = { ...failures, [turns]: 'interrupted' };
    const message = start.newMessage && { length: log.length, turns, questionId: start.newMessage.id };
    const turn = turns + (message ? 1 : 0);
    return { ...record, ...message, context, earlier, failures, updatedAt, run: { id, position: log.length, turn } };
  }

  await chat.updateRecord(applyStart).catch(async (error) => {
    if (error !== CONTEXT_CHANGED) throw error;
    const { pendingApprovals, pendingInputRequests, unfinishedApprovals } = await chat.loadTranscript(log);
    openIds = [...pendingApprovals, ...pendingInputRequests, ...unfinishedApprovals].map((record) => record.id);
    await chat.updateRecord(applyStart);
  });
  await list.setUpdatedAt(chat.identity, updatedAt, previousUpdatedAt);
}

/** Stores how a run ended, unless its log shows that. With `isRetry`, a failure counts even if the log did not grow. */
export async function recordRunEnd(
  chat: Chat,
  run: RunState,
  outcome: { readonly result: AgentResult } | { readonly error: unknown },
  isRetry: boolean,
): Promise<void> {
  const log = 'result' in outcome ? outcome.result.messages : run.messages;
  if ('result' in outcome && endsInResponse(log) && !chat.record?.failures?.[chat.record.run?.turn ?? 0]) return;
  const turn = countTurns(log);
  await chat.updateRecord((record) => {
    if (record?.run?.id !== run.runId) return record;
    let failure: FailureCode | undefined;
    if ('error' in outcome)
      failure = isRetry || log.length > record.run.position ? toFailureCode(outcome.error) : record.failures?.[turn];
    return { ...record, failures: { ...record.failures, [turn]: failure }, run: { ...record.run, isEnded: true } };
  });
}

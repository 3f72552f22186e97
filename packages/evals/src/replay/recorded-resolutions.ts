import { KeelsonError, type Memory, type RunOptions, type Session, type Suspension, toolResult } from '@keelson/core';
import { expireSuspension, listOwnSuspensions, parseJson } from '@keelson/core/extend';
import { type IndexedCall, toResultData } from './call-index.ts';
import { summarizeMessage } from './compare-messages.ts';
import type { ReplayedLog, ReplayScope } from './replayed-log.ts';

export type RunStarter = (session: Session, options: RunOptions) => Promise<unknown>;

/** A pending suspension of the replay, and the run that resolves it as in the recording. */
export interface RecordedResolution {
  readonly suspensionId: string;
  /** The suspended call, and the calls of the sub-agents above it. */
  readonly calls: readonly IndexedCall[];
  /** The positions of the recorded results of `calls`, by which resolutions are ordered. */
  readonly order: readonly number[];
  readonly startRun: RunStarter;
  /** Diverges, because the suspension is still pending after its run. */
  failAsRefused(cause: unknown): never;
}

/** The position of the result of a call that has none. It is due after the last message. */
export const END_POSITION = Number.MAX_SAFE_INTEGER;

/** The log has an answer as text, so a JSON text is submitted as its value first, and then as a string. */
async function submitText(session: Session, id: string, text: string, isText: boolean, options: RunOptions) {
  const value = isText ? undefined : parseJson(text);
  if (value === undefined) return session.submitResult(id, text, options);
  return session.submitResult(id, value, options).catch(async (error) => {
    if (!KeelsonError.hasCode(error, 'invalid_input')) throw error;
    return session.submitResult(id, text, options).catch((secondError) => {
      throw KeelsonError.hasCode(secondError, 'invalid_input') ? error : secondError;
    });
  });
}

/** Returns `undefined` if nobody resolved the suspension. */
function findResolvingRun(log: ReplayedLog, call: IndexedCall, { id, kind }: Suspension): RunStarter | undefined {
  if (kind === undefined) {
    const { approved, by, reason, arguments: edited } = log.findDecision(call) ?? {};
    if (approved === undefined) return undefined;
    return (session, options) =>
      approved
        ? session.approve(id, { ...options, by, arguments: edited })
        : session.reject(id, { ...options, by, reason });
  }
  const { result } = log.getRecordedCall(call);
  if (!result || result.message.outcome === 'not-run') return undefined;
  const { content, isError, isText = false } = toResultData(result.message);
  return (session, options) =>
    isError
      ? session.submitResult(id, toolResult({ content, isError }), options)
      : submitText(session, id, content, isText, options);
}

function createResolution(store: Memory, log: ReplayedLog, record: Suspension): RecordedResolution | undefined {
  const call = log.addSuspension(record);
  const path = log.getCallPath(call);
  const order = path.map((entry) => entry.log.getRecordedCall(entry.call).result?.position ?? END_POSITION);
  const { suspensions, toolMessage, result, position: callPosition } = log.getRecordedCall(call);
  const position = result?.position ?? callPosition;
  const failAsRefused = (cause: unknown) =>
    log.fail({
      reason: `the agent refuses the recorded ${record.kind ? 'answer to' : 'decision on'} the call to ${call.call.name}`,
      position,
      path: `messages[${position}]`,
      expected: summarizeMessage(log.recorded.messages[position]),
      actual: undefined,
      cause,
    });
  const fields = { suspensionId: record.id, calls: path.map((entry) => entry.call), order, failAsRefused };
  const startRun = findResolvingRun(log, call, record);
  if (startRun) return { ...fields, startRun };

  const expire: RunStarter = async (session, options) => {
    await expireSuspension(store, log.source.sessionId, record);
    return session.resume(options);
  };
  if (order.some((resultPosition) => resultPosition !== END_POSITION)) return { ...fields, startRun: expire };
  // A fork does not inherit the suspensions of its placeholders, so they end at once. Any other stays pending.
  return toolMessage && suspensions.length === 0 ? { ...fields, order: [0], startRun: expire } : undefined;
}

function compareOrders({ order: a }: RecordedResolution, { order: b }: RecordedResolution): number {
  const index = a.findIndex((position, i) => position !== b[i]);
  return index === -1 ? 0 : (a[index] as number) - (b[index] ?? 0);
}

/** Returns the first resolution whose result the recorded session has at `maxPosition` or before it. */
export async function findDueResolution(
  scope: ReplayScope,
  store: Memory,
  maxPosition: number,
): Promise<RecordedResolution | undefined> {
  const resolutions: RecordedResolution[] = [];
  for (const [sessionId, log] of scope.logs) {
    if (log.replayed.openCalls.size === 0) continue;
    for (const record of await listOwnSuspensions(store, sessionId)) {
      const resolution = createResolution(store, log, record);
      if (resolution && (resolution.order[0] as number) <= maxPosition) resolutions.push(resolution);
    }
  }
  return resolutions.sort(compareOrders)[0];
}

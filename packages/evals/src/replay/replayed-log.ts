import type {
  Approval,
  AssistantMessage,
  CallLocation,
  Decision,
  KeelsonError,
  Message,
  Suspension,
  ToolCall,
  ToolResultData,
} from '@keelson/core';
import { getSubagentSessionId } from '@keelson/core/extend';
import type { RecordedLog } from '../recording/recording.ts';
import { CallIndex, type IndexedCall, toResultData } from './call-index.ts';
import { createDivergenceError, type Divergence } from './divergence.ts';
import { isBlockedResult } from './stored-texts.ts';

/** What the logs of one replay share. */
export interface ReplayScope {
  /** By session id. A sub-agent's log is removed when its call has a final result. */
  readonly logs: Map<string, ReplayedLog>;
  /** The names of the guards of the agents that have been active. */
  readonly guardNames: Set<string>;
  /** The call whose suspension is being resolved, and the calls of the sub-agents above it. */
  resolvingCalls: readonly IndexedCall[];
  /** Ends the replay with its first error, and throws that. */
  fail(error: KeelsonError): never;
}

export interface LogSource {
  readonly scope: ReplayScope;
  readonly sessionId: string;
  readonly recording: RecordedLog;
  readonly parent?: { readonly log: ReplayedLog; readonly call: IndexedCall };
}

const NO_RESULT: ToolResultData = {
  content: 'Outcome unknown: the recording has no result for this call.',
  isError: true,
  outcome: 'unknown',
};

const toLocationKey = ({ position, index }: CallLocation) => `${position}-${index}`;

function indexRecording({ messages, approvals, inputRequests }: RecordedLog): CallIndex {
  const ownRecords = [...approvals, ...inputRequests].filter(({ parentCall }) => !parentCall);
  const recordsByPosition = Map.groupBy(ownRecords, ({ position }) => position);
  const index = new CallIndex();
  for (const [position, message] of messages.entries()) {
    index.addMessage(message);
    for (const record of recordsByPosition.get(position) ?? []) index.findCall(record)?.suspensions.push(record);
  }
  return index;
}

/** The log of the session or of one sub-agent in a replay, each of whose calls is answered by a recorded call. */
export abstract class ReplayedLog {
  readonly source: LogSource;
  readonly recorded: CallIndex;
  readonly replayed = new CallIndex();
  readonly #recordedCalls = new Map<IndexedCall, IndexedCall>();
  readonly #subagentRecordings: Map<string, RecordedLog>;
  readonly #subagentLogs = new Map<IndexedCall, ReplayedLog>();

  constructor(source: LogSource) {
    this.source = source;
    this.recorded = indexRecording(source.recording);
    this.#subagentRecordings = new Map(source.recording.subagents.map((log) => [toLocationKey(log), log]));
    source.scope.logs.set(source.sessionId, this);
  }

  /** Called before the store appends `message`. */
  addMessage(message: Message): void {
    const position = this.replayed.messages.length;
    const answered = this.replayed.addMessage(message);
    const subagentLog = answered?.result && this.#subagentLogs.get(answered);
    if (subagentLog) this.source.scope.logs.delete(subagentLog.source.sessionId);
    if (message.role === 'assistant') {
      for (const call of this.replayed.listCalls(position)) this.#linkCall(call, message);
    }
    this.checkMessage(message, answered);
  }

  /** Diverges if the recording does not have `call`. */
  getRecordedCall(call: IndexedCall): IndexedCall {
    return this.#recordedCalls.get(call) ?? this.fail(this.describeUnrecordedCall(call));
  }

  /** Returns `call` with the calls of the sub-agents above it, the session's own first. */
  getCallPath(call: IndexedCall): { log: ReplayedLog; call: IndexedCall }[] {
    const { parent } = this.source;
    return [...(parent ? parent.log.getCallPath(parent.call) : []), { log: this, call }];
  }

  /** Links a pending suspension of the replay to its call. */
  addSuspension(record: Suspension): IndexedCall {
    const call = this.replayed.findCall(record) as IndexedCall;
    if (!call.suspensions.some(({ id }) => id === record.id)) call.suspensions.push(record);
    return call;
  }

  /** Returns the recorded decision. Without a record, as in some forks, the result shows whether the call ran. */
  findDecision(call: IndexedCall): Decision | undefined {
    const { suspensions, result } = this.getRecordedCall(call);
    const approval = suspensions.find(({ kind }) => kind === undefined) as Approval | undefined;
    if (!approval) return result && result.message.outcome !== 'not-run' ? { approved: true } : undefined;
    const { at: _at, ...decision } = approval.decision ?? {};
    return approval.decision && { ...decision, approved: approval.status === 'approved' };
  }

  /** Returns the recorded result of a call that is about to run. `runSubagent` is called only for a recorded sub-agent. */
  async answerCall(toolCall: ToolCall, runSubagent: () => Promise<ToolResultData>): Promise<ToolResultData> {
    const call = this.#findExecutingCall(toolCall);
    const { result } = this.getRecordedCall(call);
    const data = result ? toResultData(result.message) : NO_RESULT;
    if (result && isBlockedResult(data)) {
      const reason = `the call to ${toolCall.name} would run, and did not in the recording`;
      const { position } = result;
      this.fail({ reason, position, path: `messages[${position}].content`, expected: data.content, actual: undefined });
    }
    const subagentLog = this.#subagentLogs.get(call);
    return subagentLog ? subagentLog.selectSubagentResult(await runSubagent(), data) : data;
  }

  fail(divergence: Divergence): never {
    const { scope, parent } = this.source;
    const subagentPath = parent?.log.getCallPath(parent.call).map(({ call }) => call.call.name) ?? [];
    return scope.fail(createDivergenceError(divergence, subagentPath));
  }

  protected hasSubagentRecording(recordedCall: IndexedCall): boolean {
    return this.#subagentRecordings.has(toLocationKey(recordedCall));
  }

  /** Returns the recorded call that answers a new call of the replay. */
  protected abstract matchCall(call: IndexedCall): IndexedCall | undefined;
  protected abstract describeUnrecordedCall(call: IndexedCall): Divergence;
  /** `answered` is the call whose result or placeholder `message` is. */
  protected abstract checkMessage(message: Message, answered: IndexedCall | undefined): void;
  protected abstract createSubagentLog(source: LogSource): ReplayedLog;
  /** Called on the log of a sub-agent whose run has ended. Returns the result of its call. */
  protected abstract selectSubagentResult(replayed: ToolResultData, recorded: ToolResultData): ToolResultData;

  #linkCall(call: IndexedCall, response: AssistantMessage): void {
    const recordedCall = this.matchCall(call);
    if (!recordedCall) return;
    this.#recordedCalls.set(call, recordedCall);
    const recording = this.#subagentRecordings.get(toLocationKey(recordedCall));
    if (!recording || !response.subagents?.includes(call.index)) return;
    const { scope } = this.source;
    const sessionId = getSubagentSessionId(this.source.sessionId, this.replayed.messages, call);
    this.#subagentLogs.set(call, this.createSubagentLog({ scope, sessionId, recording, parent: { log: this, call } }));
  }

  /** A model can repeat the id of an earlier call that still waits. */
  #findExecutingCall({ id, name }: ToolCall): IndexedCall {
    const { openCalls } = this.replayed;
    const isMatch = (open: IndexedCall) => open.call.id === id && open.call.name === name && openCalls.has(open);
    return (this.source.scope.resolvingCalls.find(isMatch) ?? [...openCalls].findLast(isMatch)) as IndexedCall;
  }
}

import type { ToolCall, ToolResultData } from '@keelson/core';
import { stringifySorted } from '@keelson/core/extend';
import type { IndexedCall } from './call-index.ts';
import type { Divergence } from './divergence.ts';
import { type LogSource, ReplayedLog } from './replayed-log.ts';

export type CallMatcher = (call: ToolCall, recordedCall: ToolCall) => boolean;

const getSignature = ({ call }: IndexedCall) => `${call.name} ${stringifySorted(call.arguments)}`;
const summarizeCall = ({ call }: IndexedCall) => ({ name: call.name, arguments: call.arguments });

/** Matches the calls of a live model to recorded calls by their names and arguments, in any order. */
export class LiveLog extends ReplayedLog {
  /** The position of the recorded input that is being answered. */
  turnStart = 0;
  readonly #matchesCall: CallMatcher | undefined;
  readonly #callsBySignature = Map.groupBy(this.recorded.listCalls(), getSignature);
  readonly #callsByName = Map.groupBy(this.recorded.listCalls(), ({ call }) => call.name);
  readonly #usedCalls = new Set<IndexedCall>();

  constructor(source: LogSource, matchesCall: CallMatcher | undefined) {
    super(source);
    this.#matchesCall = matchesCall;
  }

  /** Returns the recorded calls that no call of the live model has matched. */
  listUnusedCalls(): ToolCall[] {
    return this.recorded.listCalls().flatMap((indexed) => (this.#usedCalls.has(indexed) ? [] : indexed.call));
  }

  /** A sub-agent's prompt is free text and its own calls are matched, so its name is enough. */
  protected matchCall(call: IndexedCall): IndexedCall | undefined {
    const isAccepted = (recorded: IndexedCall) =>
      this.hasSubagentRecording(recorded) || this.#matchesCall?.(call.call, recorded.call);
    const match =
      this.#selectCall(this.#callsBySignature.get(getSignature(call))) ??
      this.#selectCall(this.#callsByName.get(call.call.name)?.filter(isAccepted));
    if (match) this.#usedCalls.add(match);
    return match;
  }

  protected describeUnrecordedCall(call: IndexedCall): Divergence {
    const nearest = this.#selectCall(this.#callsByName.get(call.call.name));
    const position = nearest?.position ?? this.turnStart;
    const path = `messages[${position}]${nearest ? `.toolCalls[${nearest.index}]` : ''}`;
    const reason = `the model called ${call.call.name}, and the recording has no result for ${nearest ? 'these arguments' : 'that tool'}`;
    return { reason, position, path, expected: nearest && summarizeCall(nearest), actual: summarizeCall(call) };
  }

  protected checkMessage(): void {}

  protected createSubagentLog(source: LogSource): ReplayedLog {
    return new LiveLog(source, this.#matchesCall);
  }

  protected selectSubagentResult(replayed: ToolResultData): ToolResultData {
    return replayed;
  }

  /** Prefers the first unused call from this turn on, because a repeated call can have another result each time. */
  #selectCall(calls: readonly IndexedCall[] = []): IndexedCall | undefined {
    const isUnused = (call: IndexedCall) => call.position >= this.turnStart && !this.#usedCalls.has(call);
    return calls.find(isUnused) ?? calls.findLast(({ result }) => result) ?? calls.at(-1);
  }
}

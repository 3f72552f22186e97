import { type Message, type Schema, type StandardSchema, startsTurn, textOf, type UserMessage } from '@keelson/core';
import { isFirstMessageOfTurn } from '@keelson/core/extend';
import type { Recording } from '../recording/recording.ts';
import { type CallMatcher, LiveLog } from './live-log.ts';
import { END_OF_RUN, OfflineLog } from './offline-log.ts';
import { END_POSITION, type RecordedResolution, type RunStarter } from './recorded-resolutions.ts';
import type { SessionRunner } from './session-runner.ts';

export interface ReplayedTurn {
  /** The text of the user's message. */
  readonly input: string;
  /** The text of the turn's last response, in the recording and in the replay. */
  readonly recordedResponse: string;
  readonly finalResponse: string;
}

export type SchemaSelector = (turnIndex: number) => Schema | undefined;

/** The recorded messages from `start` to before `end`. */
interface Turn {
  readonly start: number;
  readonly end: number;
  readonly input: UserMessage;
}

function listTurns(messages: readonly Message[], isTurnStart: (message: Message) => boolean): Turn[] {
  const starts = messages.flatMap((message, position) => (isTurnStart(message) ? position : []));
  return starts.map((start, i) => ({
    start,
    end: starts[i + 1] ?? messages.length,
    input: messages[start] as UserMessage,
  }));
}

const findResponseText = (messages: readonly Message[]) =>
  textOf(messages.findLast(({ role }) => role === 'assistant') ?? { content: '' });

/** Calls `replayTurn` for each turn, and collects the responses. */
async function replayEachTurn(
  { session }: SessionRunner,
  { recorded, replayed }: LiveLog | OfflineLog,
  isTurnStart: (message: Message) => boolean,
  replayTurn: (turn: Turn, turnIndex: number) => Promise<void>,
): Promise<ReplayedTurn[]> {
  const results: ReplayedTurn[] = [];
  const turns = listTurns(recorded.messages, isTurnStart);
  // The application has written these itself, such as a greeting.
  await session.memory.append(session.id, recorded.messages.slice(0, turns[0]?.start), { at: 0 });
  for (const [turnIndex, turn] of turns.entries()) {
    const replayedStart = replayed.messages.length;
    await replayTurn(turn, turnIndex);
    results.push({
      input: textOf(turn.input),
      recordedResponse: findResponseText(recorded.messages.slice(turn.start, turn.end)),
      finalResponse: findResponseText(replayed.messages.slice(replayedStart)),
    });
  }
  return results;
}

const createSayStarter =
  ({ content }: UserMessage): RunStarter =>
  (session, options) =>
    session.say(content, options);

const resume: RunStarter = (session, options) => session.resume(options);

/** A log does not have the schema of its run. This one refuses the responses that the recorded run refused. */
const createRecordedSchema = (log: OfflineLog): StandardSchema => ({
  '~standard': {
    vendor: 'keelson',
    validate: (value) => (log.isAtCorrection ? { issues: [{ message: 'was refused in the recording' }] } : { value }),
    jsonSchema: { input: () => ({}) },
  },
});

/** Repeats what the application did: it sent each input, resolved each suspension, and resumed each interrupted run. */
export function replayOffline(
  runner: SessionRunner,
  recording: Recording,
  selectSchema: SchemaSelector,
): Promise<ReplayedTurn[]> {
  const log = new OfflineLog({ scope: runner, sessionId: runner.session.id, recording });
  const recordedSchema = createRecordedSchema(log);

  return replayEachTurn(runner, log, isFirstMessageOfTurn, async ({ start, end, input }, turnIndex) => {
    const schema = selectSchema(turnIndex);
    log.allowsExtraCorrection = schema === undefined;
    let cause: unknown;
    async function executeRun(startRun: RunStarter, calls?: RecordedResolution['calls']): Promise<void> {
      const error = await runner.executeRun(
        startRun,
        schema ?? (log.expectsStructuredOutput(end) ? recordedSchema : undefined),
        calls,
      );
      // The recorded run may have failed too, so an error matters only if a recorded message is then missing.
      cause = error?.code === END_OF_RUN ? undefined : error;
    }

    log.assertReached(start, undefined);
    await executeRun(createSayStarter(input));
    log.assertReached(start + 1, cause);
    let resumedPosition: number | undefined;
    let previous: RecordedResolution | undefined;
    for (;;) {
      log.assertReached(0, undefined);
      const resolution = await runner.findDueResolution(log.nextMessage ? log.position : END_POSITION);
      if (resolution && resolution.suspensionId === previous?.suspensionId) resolution.failAsRefused(cause);
      previous = resolution;
      if (resolution) {
        await executeRun(resolution.startRun, resolution.calls);
        continue;
      }
      const at = log.replayed.messages.length;
      const messages = log.takeUnreproducibleMessages();
      if (messages.length > 0) await runner.store.append(runner.session.id, messages, { at });
      else if (log.position < end && log.isAtRunStart && resumedPosition !== log.position) {
        resumedPosition = log.position;
        await executeRun(resume);
      } else return log.assertReached(end, cause);
    }
  });
}

/** Sends each input to the live model, and then resolves the suspensions that were resolved before the next one. */
export async function replayLive(
  runner: SessionRunner,
  recording: Recording,
  selectSchema: SchemaSelector,
  matchesCall: CallMatcher | undefined,
) {
  const log = new LiveLog({ scope: runner, sessionId: runner.session.id, recording }, matchesCall);
  // The step that a steering input followed may not occur, so it becomes a turn of its own.
  const turns = await replayEachTurn(runner, log, startsTurn, async ({ start, end, input }, turnIndex) => {
    log.turnStart = start;
    const schema = selectSchema(turnIndex);
    let error = await runner.executeRun(createSayStarter(input), schema);
    while (!error) {
      const resolution = await runner.findDueResolution(end < recording.messages.length ? end : END_POSITION);
      if (!resolution) return;
      error = await runner.executeRun(resolution.startRun, schema, resolution.calls);
    }
    throw error;
  });
  return { turns, unusedCalls: log.listUnusedCalls() };
}

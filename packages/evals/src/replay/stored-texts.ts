import type { ToolResultData } from '@keelson/core';

// A log has no field for these causes, so they are read from the texts that every release has stored.

const NOTES = /^(\[The earlier call [^\n]*\]\n)?(\[The approver changed the arguments to [^\n]*\]\n)?/;
const INTERRUPTION =
  /^Not run: (the run was stopped|it had to follow|the conversation was forked|your reply was cut)|^No answer: /;
const LOST_RESULT =
  /^(Outcome unknown|Not run): the (run was interrupted|run was stopped before|conversation was forked)/;
const DENIAL = /^(?:The call ran, but its result is withheld\. )?The guard "(.*?)" denied the /;
const TRUNCATION_MARKER = /\n\[truncated: \d+ of \d+ characters cut here\]\n/g;

/** Returns the length of the notes before a result, for a message that has no `resultOffset`. */
export const measureNotes = (text: string): number => NOTES.exec(text)?.[0].length ?? 0;

/** Returns the start of the note that introduces a late result of the call. */
export const formatLateNoteStart = (toolName: string, input?: object): string =>
  `[The earlier call ${toolName}(${JSON.stringify(input) ?? ''}`;

/** Whether the agent's own checks kept the call from running, as opposed to a stop, a fork, an expiry or a token limit. */
export const isBlockedResult = ({ outcome, content }: ToolResultData): boolean =>
  outcome === 'not-run' && !INTERRUPTION.test(content);

/** Whether a crash or a fork has replaced the result, which may have been a placeholder or that of a blocked call. */
export const isLostResult = ({ outcome, content }: ToolResultData): boolean =>
  outcome !== undefined && LOST_RESULT.test(content);

export const isTruncatedCallResult = ({ outcome, content }: ToolResultData): boolean =>
  outcome === 'not-run' && content.startsWith('Not run: your reply was cut off');

export const findDenyingGuardName = ({ isError, content }: ToolResultData): string | undefined =>
  isError ? DENIAL.exec(content)?.[1] : undefined;

/** A truncated result exceeds its limit by the marker, so a replay truncates it again, with other counts. */
export const removeTruncationCounts = (text: string): string => text.replace(TRUNCATION_MARKER, '\n[truncated]\n');

import type { ToolCall, ToolMessage } from '../types/message.ts';
import type { ToolResultData } from '../types/tool-result.ts';

export const createErrorResult = (content: string, outcome?: ToolResultData['outcome']): ToolResultData => ({
  content,
  isError: true,
  outcome,
});
export const createNotRunResult = (content: string): ToolResultData => createErrorResult(content, 'not-run');
export const createUnknownResult = (reason: string): ToolResultData =>
  createErrorResult(
    `Outcome unknown: ${reason}. The call may or may not have taken effect. Check before you repeat it.`,
    'unknown',
  );

export const INTERRUPTED_RESULT = createUnknownResult('the run was interrupted before a result was recorded');

export function createToolMessage(
  call: ToolCall,
  { content, isError = false, attachments, outcome, isText, sources }: ToolResultData,
): ToolMessage {
  const message: ToolMessage = { role: 'tool', toolCallId: call.id, name: call.name, content, isError };
  return outcome || isText || attachments?.length || sources
    ? { ...message, outcome, attachments, isText, sources }
    : message;
}

export const NOT_STARTED_RESULT = Object.freeze(
  createNotRunResult('Not run: the run was stopped before this call began.'),
);

/** Replaces the result of a call that ran, if a guard or middleware did not let that result through. */
export const createWithheldResult = (reason: string, { outcome }: ToolResultData): ToolResultData =>
  createErrorResult(`The call ran, but its result is withheld. ${reason}`, outcome);

/** The result of a deferred call, if the conversation continues before the call that it waits for is resolved. */
export const DEFERRED_RESULT = createNotRunResult(
  'Not run: it had to follow an earlier call that was waiting. Make it again once that call has its outcome.',
);

/** The result of a call whose sub-agent waits for an approval or an input. */
export const SUBAGENT_WAITING_RESULT: ToolResultData = Object.freeze({
  content: 'Waiting: this agent needs an approval or an answer. Do not repeat the call. You will be told the outcome.',
  isError: false,
  outcome: 'waiting',
});

export const NO_OUTPUT_TEXT = '(no output)';

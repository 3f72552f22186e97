import { createDetailedError, createInputError } from '../common/errors.ts';
import { copyJson } from '../common/json.ts';
import { assertConfig } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { isCallMarked } from '../messages/history.ts';
import {
  createNotRunResult,
  createToolMessage,
  INTERRUPTED_RESULT,
  NOT_STARTED_RESULT,
} from '../messages/tool-messages.ts';
import { formatValidationErrors, getValidator } from '../schema/validator.ts';
import { executeCall } from '../tools/execute-call.ts';
import { INPUT_WAITING_RESULT } from '../tools/needs-input.ts';
import { type PreparedCall, prepareCall } from '../tools/prepare-call.ts';
import { getOutputValidator } from '../tools/registry.ts';
import type { AnyTool, ExternalTool, ToolContext } from '../tools/tool.ts';
import { isToolResult } from '../tools/tool-result.ts';
import type { CallLocation, ToolCall } from '../types/message.ts';
import type { InputPrompt, InputRequest } from '../types/suspension.ts';
import { addInputRequest, executeOrPrompt } from './prompt.ts';
import { INPUT_KIND } from './records.ts';
import {
  addEditNote,
  type CallOutcome,
  createPendingFields,
  type ResolvableHandler,
  type SuspensionContext,
} from './suspension.ts';

const EXPIRED_RESULT = createNotRunResult('No answer: the request expired before anyone submitted a result.');
const NO_SESSION_RESULT = createNotRunResult(
  'Not run: this tool is answered from outside, and a one-off run cannot wait for that. Use a session.',
);

export const inputHandler: ResolvableHandler<InputRequest> = {
  kind: INPUT_KIND,
  idField: 'inputRequestId',
  marker: 'input',
  waitingResult: INPUT_WAITING_RESULT,

  async resolve(context, pending, value) {
    const { call, prompt, state, resumeOnDecline } = pending;
    const tool = context.registry.get(call.name)?.tool;
    assertConfig(
      tool && Boolean(tool.execute) === Boolean(prompt),
      `This run has no tool "${call.name}" that ${prompt ? 'can continue' : 'is answered from outside'}. Submit through an agent and a context that have it.`,
    );
    const isFailure = isToolResult(value) && value.isError;
    const output = isFailure ? value : await validateAnswer(context, tool, prompt, value);
    const record: InputRequest = seal({ ...pending, status: 'submitted' });
    if (prompt && (!isFailure || resumeOnDecline)) {
      const answer = isFailure ? { declined: value.content, state } : { value: output, state };
      return { record, resume: () => continueCall(context, record, answer) };
    }
    // The answer passes middleware and guards as any tool's output does, before it is stored.
    const executable = { call, tool: { ...tool, execute: () => output }, input: call.arguments };
    const result = addEditNote(context, call, pending, await executeCall(context, executable, pending));
    return { record: seal({ ...record, result }), resume: async () => result };
  },

  async recover(context, record, { rerun }) {
    const { call, result, status } = record;
    if (result || status !== 'submitted') return result ?? createToolMessage(call, EXPIRED_RESULT);
    // The answer to a prompt is not stored, so a tool that can be repeated asks again.
    const isRepeatable = rerun && context.registry.get(call.name)?.tool.idempotent;
    return isRepeatable ? continueCall(context, record) : createToolMessage(call, INTERRUPTED_RESULT);
  },

  describeLateResult: ({ status }) =>
    `was waiting for an answer, and is now ${status === 'expired' ? status : 'answered'}`,

  createNotPendingError(inputRequestId, record) {
    const details = { inputRequestId };
    const subject = `input request "${inputRequestId}"`;
    if (!record)
      return createDetailedError('input_not_found', `This session has no ${subject}. See inputRequests().`, details);
    return record.status === 'submitted'
      ? createDetailedError('input_submitted', `The ${subject} already has a result.`, details)
      : createDetailedError(
          'input_expired',
          `The ${subject} has expired. Ask the agent to make the call again.`,
          details,
        );
  },
};

/** Returns the output of the form's schema, or of the tool's `outputSchema`, for `value`. */
async function validateAnswer(
  context: SuspensionContext,
  tool: AnyTool,
  prompt: InputPrompt | undefined,
  value: unknown,
): Promise<unknown> {
  const validator = prompt
    ? prompt.type === 'form' && getValidator(prompt.schema, 'The schema of the form')
    : getOutputValidator(tool as ExternalTool);
  if (!validator) return value;
  const result = await context.cancellation.race(validator.validate(copyJson(value)));
  if (!result.errors) return result.value;
  const summary = formatValidationErrors(result.errors);
  throw createInputError(
    `The result does not fit the ${prompt ? 'form' : 'outputSchema'} of the tool "${tool.name}": ${summary}. (The request stays open.)`,
  );
}

/** Executes a call again after its prompt. The call is checked as an approved one is. */
async function continueCall(
  context: SuspensionContext,
  record: InputRequest,
  answer?: ToolContext['answer'],
): Promise<CallOutcome> {
  const { call, promptIndex = 0 } = record;
  const prepared = await prepareCall(context, call, 'approved');
  const result = await executeOrPrompt(context, { ...prepared, answer } as PreparedCall, record, promptIndex + 1);
  return result && addEditNote(context, call, record, result);
}

/** Suspends a call to a tool that has no `execute`. */
export async function requestInput(
  context: SuspensionContext,
  call: ToolCall,
  location: CallLocation,
): Promise<CallOutcome> {
  const { suspensions, log } = context;
  if (!suspensions) return createToolMessage(call, NO_SESSION_RESULT);
  // A later run would not look for the record of a call that was stored while its tool still had `execute`.
  if (context.cancellation.reason || !isCallMarked(log.messages, location, 'needsInput'))
    return createToolMessage(call, NOT_STARTED_RESULT);
  return addInputRequest(context, seal({ ...createPendingFields(context, call, location), kind: INPUT_KIND }));
}

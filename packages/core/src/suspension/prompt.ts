import { seal } from '../common/seal.ts';
import { createNotRunResult, createToolMessage } from '../messages/tool-messages.ts';
import { executeCall } from '../tools/execute-call.ts';
import { getPromptRequest } from '../tools/needs-input.ts';
import type { PreparedCall } from '../tools/prepare-call.ts';
import type { CallLocation } from '../types/message.ts';
import type { InputRequest } from '../types/suspension.ts';
import { INPUT_KIND } from './records.ts';
import { type CallOutcome, createPendingFields, type SuspensionContext } from './suspension.ts';

/** Stores an input request, which suspends its call. */
export async function addInputRequest(context: SuspensionContext, request: InputRequest): Promise<undefined> {
  await context.suspensions?.add(request);
  context.events.push({ type: 'input-required', request });
}

/** Executes a call, and suspends it if its tool returns `needsInput()`. */
export async function executeOrPrompt(
  context: SuspensionContext,
  prepared: PreparedCall,
  location: CallLocation,
  promptIndex = 0,
): Promise<CallOutcome> {
  const { call } = prepared;
  const result = await executeCall(context, prepared, location);
  const request = getPromptRequest(result);
  if (!request) return result;
  if (!context.suspensions) {
    const reason =
      'Not run: the tool needs an answer from a person, and a one-off run cannot wait for it. Use a session.';
    return createToolMessage(call, createNotRunResult(`${reason} It asks: ${request.prompt.message}`));
  }
  const fields = createPendingFields(context, call, location);
  return addInputRequest(context, seal({ ...fields, kind: INPUT_KIND, ...request, promptIndex }));
}

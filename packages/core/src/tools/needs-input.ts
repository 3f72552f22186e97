import { assertConfig, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { createWithheldResult } from '../messages/tool-messages.ts';
import type { Schema } from '../schema/schema.ts';
import { getValidator } from '../schema/validator.ts';
import type { InputPrompt, PromptOptions } from '../types/suspension.ts';
import type { ToolResultData } from '../types/tool-result.ts';

/** The key under which a result or a tool message has the prompt that suspends its call. */
export const PROMPT_REQUEST = Symbol.for('keelson.prompt-request');

export type PromptRequest = PromptOptions & { readonly prompt: InputPrompt };

type PromptInput =
  { readonly type: 'form'; readonly message: string; readonly schema: Schema } | Extract<InputPrompt, { type: 'url' }>;

export const INPUT_WAITING_RESULT: ToolResultData = Object.freeze({
  content: 'Waiting for an answer to this call. Do not repeat it. You will be told the outcome.',
  isError: false,
  outcome: 'waiting',
});

export const getPromptRequest = (value: unknown): PromptRequest | undefined =>
  (value as { [PROMPT_REQUEST]?: PromptRequest } | undefined)?.[PROMPT_REQUEST];

const createPromptResult = (request: PromptRequest): ToolResultData =>
  Object.freeze({ ...INPUT_WAITING_RESULT, [PROMPT_REQUEST]: seal(request) });

/**
 * Creates a return value for `execute` that suspends the call until a person has filled in a form or opened a URL.
 * `execute` is then called again, with `context.answer`, so it must return this before it has any side effect.
 *
 * @example
 * if (!answer) return needsInput({ type: 'form', message: 'Which seat?', schema: Type.Object({ seat: Type.String() }) });
 */
export function needsInput(prompt: PromptInput, options: PromptOptions = {}): ToolResultData {
  validateOptionNames('needsInput()', options, ['state', 'resumeOnDecline']);
  validateOptionTypes('needsInput()', { resumeOnDecline: options.resumeOnDecline }, 'boolean');
  return createPromptResult({ ...options, prompt: parsePrompt(prompt) });
}

function parsePrompt(prompt: PromptInput): InputPrompt {
  assertConfig(prompt?.type === 'form' || prompt?.type === 'url', `type of needsInput() must be 'form' or 'url'.`);
  validateOptionNames('needsInput()', prompt, ['type', 'message', prompt.type === 'form' ? 'schema' : 'url']);
  assertConfig(typeof prompt.message === 'string', 'message of needsInput() must be a string.');
  if (prompt.type === 'form')
    return { ...prompt, schema: getValidator(prompt.schema, 'The schema of needsInput()').format.schema };
  // Pages render it as a link, so another scheme could run a script.
  const url = URL.parse(prompt.url);
  assertConfig(url && /^https?:$/.test(url.protocol), 'url of needsInput() must be an absolute http or https URL.');
  return { ...prompt, url: url.href };
}

/** A prompt is output of its tool. A guard may rewrite its message, but a changed schema or URL would not work. */
export async function guardPrompt(
  { prompt, ...options }: PromptRequest,
  applyGuards: (result: ToolResultData) => Promise<ToolResultData>,
): Promise<ToolResultData> {
  const message = await applyGuards({ content: prompt.message });
  if (message.isError) return message;
  const content = prompt.type === 'url' ? prompt.url : JSON.stringify(prompt.schema);
  const target = await applyGuards({ content });
  if (target.isError) return target;
  if (target.content !== content)
    return createWithheldResult(`A guard rewrote the ${prompt.type} that it asks for.`, target);
  return createPromptResult({ prompt: { ...prompt, message: message.content }, ...options });
}

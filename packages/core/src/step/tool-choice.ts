import { createDetailedError } from '../common/errors.ts';
import { assertConfig, formatSuggestion } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import type { RequestSettings } from '../context-window/overflow.ts';
import { isFirstMessageOfTurn } from '../messages/message.ts';
import { addUsage, NO_USAGE } from '../model/usage.ts';
import type { Message } from '../types/message.ts';
import type { Completion, ToolChoice } from '../types/provider.ts';
import { callModel, type ResponseContext } from './model-call.ts';

const MAX_ATTEMPTS = 4;

export function isFirstStepOfTurn(log: readonly Message[]): boolean {
  const last = log.findLast((message) => message.role === 'assistant' || isFirstMessageOfTurn(message));
  return last?.role !== 'assistant';
}

/** Throws if `name` is not in `names`. `subject` is the option that has it. */
export function assertToolName(subject: string, name: string, names: readonly string[]): void {
  if (names.includes(name)) return;
  assertConfig(
    false,
    `${subject} names the tool "${name}", which this step does not have. ${formatSuggestion(name, names, 'tools', 20)}`,
  );
}

/** Throws if no response could satisfy `toolChoice`. */
export function validateToolChoice(
  toolChoice: ToolChoice | undefined,
  tools: readonly { readonly name: string }[] = [],
  providerTools: RequestSettings['providerTools'],
): void {
  if (typeof toolChoice === 'object')
    assertToolName(
      'toolChoice',
      toolChoice.name,
      tools.map(({ name }) => name),
    );
  assertConfig(
    toolChoice !== 'required' || tools.length > 0 || providerTools,
    `toolChoice is 'required', and this step has no tool.`,
  );
}

/** Gets a response that satisfies `settings.toolChoice`. One that does not is charged and discarded, and the model is asked again. */
export async function callModelWithChoice(context: ResponseContext, settings: RequestSettings): Promise<Completion> {
  const { toolChoice, tools, providerTools } = settings;
  const name = typeof toolChoice === 'object' ? toolChoice.name : undefined;
  function isAccepted({ finishReason, message: { toolCalls = [] } }: Completion): boolean {
    if (finishReason !== 'stop' && finishReason !== 'tool_calls') return true;
    if (toolChoice === 'none') return toolCalls.length === 0;
    // A call to a hosted tool is not in `toolCalls`.
    if (name === undefined) return toolCalls.length > 0 || providerTools !== undefined;
    return toolCalls.some((call) => context.registry.findName(call.name) === name);
  }

  const instruction =
    toolChoice === 'none'
      ? 'Answer in text, without a tool call'
      : name
        ? `Call the tool ${name} now`
        : 'Call a tool now';
  let request = settings;
  let usage = NO_USAGE;
  for (let attemptCount = 1; ; attemptCount++) {
    const completion = await callModel(context, request, isAccepted);
    usage = addUsage(usage, completion.usage);
    if (isAccepted(completion)) return { ...completion, usage };
    if (attemptCount === MAX_ATTEMPTS) {
      const problem = `ignored toolChoice ${JSON.stringify(toolChoice)}`;
      const message = `The model ${problem} in ${attemptCount} attempts. Use a model and a server that support it.`;
      throw createDetailedError('invalid_output', message, { attemptCount, errors: [`the model ${problem}`] });
    }
    if (attemptCount > 1) continue;
    await context.log.append({ role: 'user', marker: 'correction', content: `[${instruction}.]` });
    // A server that cannot force one tool by name may still be able to force the only tool.
    if (name && tools) request = { ...settings, tools: seal(tools.filter((tool) => tool.name === name)) };
    // A server that ignores `none`, as llama-server does on Messages, cannot call a tool that is not declared.
    if (toolChoice === 'none')
      request = { ...settings, tools: undefined, providerTools: undefined, toolChoice: undefined };
  }
}

import { createDetailedError, KeelsonError } from '../common/errors.ts';
import { truncateMiddle } from '../common/text.ts';
import { applyHints } from '../guards/apply-hints.ts';
import type { Hint } from '../guards/hint.ts';
import { indexToolResults } from '../messages/history.ts';
import { scheduleCompilerPreload, type Validator } from '../schema/validator.ts';
import type { Completion } from '../types/provider.ts';
import type { RunCallback } from '../types/run-state.ts';
import type { StepResult } from '../types/step-result.ts';
import { callModel, type ResponseContext } from './model-call.ts';
import { applyOverrides, buildRequestSettings, type StepConfig, type StepOverrides } from './step-settings.ts';
import { withOutputSchema } from './structured-output.ts';
import { executeCalls, prepareCalls, type ToolCallsContext, toMessageFields } from './tool-calls.ts';
import { callModelWithChoice, isFirstStepOfTurn } from './tool-choice.ts';

export interface StepContext extends ResponseContext, ToolCallsContext {
  config: ResponseContext['config'] &
    ToolCallsContext['config'] &
    StepConfig & {
      readonly name: string;
      readonly hints: readonly Hint[];
      readonly prepareStep?: RunCallback<StepOverrides>;
    };
  /** Set if the run requests structured output. */
  readonly validator: Validator | undefined;
  readonly steps: StepResult[];
}

export interface StepOptions {
  /** Whether the step may only produce the structured output: an earlier one failed the schema, or `stopWhen` was met. */
  readonly isOutputOnly: boolean;
  /** Whether `stopWhen` was met, after which no tool may run. */
  readonly isStopped: boolean;
}

/** Executes one step: hints, a model call, the stored response, and its tool calls. */
export async function executeStep(context: StepContext, options: StepOptions): Promise<void> {
  const { config, log, steps } = context;
  const previousFinishReason = steps.at(-1)?.finishReason;
  if (config.hints.length > 0 && previousFinishReason !== 'paused') await applyHints(config.hints, context, log);
  let toolChoice = config.toolChoice && isFirstStepOfTurn(log.messages) ? config.toolChoice : undefined;
  if (config.prepareStep) {
    const overrides = await context.cancellation.race(config.prepareStep(context.view));
    context.config = applyOverrides(config, overrides);
    toolChoice = overrides.toolChoice ?? toolChoice;
  }
  // Vendors reject a forced call in a request that continues a paused response.
  if (previousFinishReason === 'paused' && toolChoice !== 'none') toolChoice = undefined;
  if (options.isStopped) toolChoice = 'none';

  try {
    const completion = await getResponse(context, toolChoice, options.isOutputOnly);
    const { message, finishReason, usage, model = context.config.provider.model } = completion;
    const step = {
      model,
      agentName: config.name,
      finishReason,
      usage,
      text: message.content,
      toolCalls: [],
      toolResults: [],
    };

    // Truncated calls get error results, and the model gets one more step to send shorter ones.
    const toolCalls = message.toolCalls ?? [];
    const isTruncated = finishReason === 'length';
    if (finishReason === 'content_filter') throw createRefusalError(message.content);
    if (isTruncated && (toolCalls.length === 0 || previousFinishReason === 'length'))
      throw createMaxTokensError(context);

    // Calls are guarded before they are stored, and stored before they run.
    const exceedsLimit = context.toolCallCount + toolCalls.length > config.maxToolCalls;
    const callableNames =
      typeof toolChoice === 'object' ? [toolChoice.name] : toolChoice === 'none' ? [] : context.config.activeTools;
    const stepIndex = steps.push(step) - 1;
    const calls =
      toolCalls.length > 0 ? await prepareCalls(context, toolCalls, { isTruncated, callableNames }) : undefined;
    const position = log.messages.length;
    await log.append({
      ...message,
      ...toMessageFields(context, calls),
      paused: finishReason === 'paused' || undefined,
    });
    context.events.push({ type: 'step', step: steps.length, model, agentName: config.name, finishReason, usage });
    if (!calls) return;
    try {
      await executeCalls(context, calls);
    } finally {
      const resultsById = indexToolResults(log.messages, position);
      const storedCalls = calls.map(({ prepared }) => prepared.call);
      steps[stepIndex] = {
        ...step,
        toolCalls: storedCalls,
        toolResults: storedCalls.flatMap(({ id }) => resultsById.get(id) ?? []),
      };
    }
    if (exceedsLimit) throw createLimitError('max_tool_calls', config.maxToolCalls);
  } finally {
    context.config = config;
  }
}

function getResponse(
  context: StepContext,
  toolChoice: StepConfig['toolChoice'],
  isOutputOnly: boolean,
): Promise<Completion> {
  const { config, registry, validator } = context;
  const base = buildRequestSettings(config, registry, toolChoice);
  const settings = validator
    ? withOutputSchema(base, validator, config.provider.model.supportsStructured, isOutputOnly)
    : base;
  if (validator || base.tools) scheduleCompilerPreload();
  return base.toolChoice ? callModelWithChoice(context, settings) : callModel(context, settings);
}

export function createLimitError(code: 'max_iterations' | 'max_tool_calls', limit: number): KeelsonError {
  const method = code === 'max_iterations' ? 'maxIterations' : 'maxToolCalls';
  const message = `The run reached its ${code.replaceAll('_', ' ')} (${limit}) without a final response. Increase ${method}(), or resume() the session.`;
  return createDetailedError(code, message, { limit });
}

function createRefusalError(text: string): KeelsonError {
  const suffix = text ? `: ${truncateMiddle(text, 300)}` : '.';
  return new KeelsonError('refusal', `The model refused the request, or its response was filtered${suffix}`);
}

function createMaxTokensError({ config: { maxTokens: limit }, usageTracker }: StepContext): KeelsonError {
  if (limit !== undefined) {
    const message = `The response was truncated at maxTokens (${limit}). Increase maxTokens(), or request a shorter response.`;
    return createDetailedError('max_tokens', message, { source: 'maxTokens', limit });
  }
  if (usageTracker.hasBudget) {
    const message =
      'The response was truncated at the token limit that the budget chose. Set maxTokens(), or increase the budget.';
    return createDetailedError('max_tokens', message, { source: 'budget' });
  }
  const message =
    "The response was truncated at the provider's token limit. Set maxTokens(), or request a shorter response.";
  return createDetailedError('max_tokens', message, { source: 'provider' });
}

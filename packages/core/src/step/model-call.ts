import { KeelsonError } from '../common/errors.ts';
import type { RequestSettings, WindowContext } from '../context-window/overflow.ts';
import { callWithAttachmentFallback, markRejectedContent } from '../context-window/rejected-content.ts';
import type { GuardHooks } from '../guards/guard-hooks.ts';
import { DeltaSink } from '../model/delta-sink.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { Completion } from '../types/provider.ts';

export interface ResponseContext extends WindowContext {
  readonly config: WindowContext['config'] & Pick<RequestSettings, 'providerTools'> & { readonly guards: GuardHooks };
  readonly registry: ToolRegistry;
}

/**
 * Gets the next response and emits it: as deltas, or whole once it has passed the output guards if there are any. With
 * `isAccepted`, the text of a forced call is not streamed either, and a response that is not accepted is returned unguarded.
 */
export async function callModel(
  context: ResponseContext,
  settings: RequestSettings,
  isAccepted?: (completion: Completion) => boolean,
): Promise<Completion> {
  const { log, config, events } = context;
  const { applyToOutput, applyToCall } = config.guards;
  const { tools, toolChoice } = settings;
  const mayEmitToolInput = tools !== undefined && toolChoice !== 'none' && !applyToCall && !applyToOutput;
  const loading = events.loadParser(mayEmitToolInput);
  if (loading) await context.cancellation.race(loading);
  const last = log.messages.at(-1);
  events.markResponseStart(last?.role === 'assistant');
  const sink = new DeltaSink(events, {
    emitsText: !isAccepted || toolChoice === 'none',
    emitsToolInput: mayEmitToolInput && events.hasToolInputConsumer,
    dispatcherName: context.registry.dispatcherName,
  });
  let completion: Completion;
  try {
    completion = await callWithAttachmentFallback(context, settings, applyToOutput ? undefined : sink);
  } catch (error) {
    if (KeelsonError.is(error)) await markRejectedContent(log, error.code);
    throw error;
  }
  if (isAccepted && !isAccepted(completion)) return completion;
  // A filtered response with no content means that the prompt was blocked.
  if (!completion.message.content) await markRejectedContent(log, completion.finishReason);
  if (applyToOutput) completion = { ...completion, message: await applyToOutput(context, completion.message) };
  sink.flush(completion.message);
  return completion;
}

import { KeelsonError } from '../common/errors.ts';
import { normalizeHistory, OMISSION_NOTE } from '../messages/history.ts';
import type { DeltaSink } from '../model/delta-sink.ts';
import { callWithRetry, type ModelCallContext } from '../model/retry.ts';
import { estimatePreamble, getDefaultMaxTokens, sumTokens } from '../model/tokens.ts';
import type { SessionLog } from '../session/session-log.ts';
import type { Message, UserMessage } from '../types/message.ts';
import type { Completion, CompletionRequest, ModelInfo, Provider } from '../types/provider.ts';
import type { ContextManager } from './context-manager.ts';
import { trimToFit } from './trim.ts';

export type RequestSettings = Omit<CompletionRequest, 'messages'>;

export interface WindowContext extends ModelCallContext {
  readonly config: ModelCallContext['config'] & {
    readonly provider: Provider;
    readonly contextManager?: ContextManager;
  };
  readonly log: SessionLog;
  /** The count in the latest `context-trimmed` event of this run. */
  omittedMessageCount: number | undefined;
}

const MAX_OVERFLOW_RETRIES = 12;

/** Sends the history that fits the context window, and less after each overflow. `markers` are appended to it. */
export async function callWithOverflowRetry(
  context: WindowContext,
  settings: RequestSettings,
  sink: DeltaSink | undefined,
  markers?: readonly UserMessage[],
): Promise<Completion> {
  const { config, log, view, cancellation } = context;
  const { model } = config.provider;
  const modelKey = `${model.provider}/${model.id}`;
  let tokenLimit = log.tokenLimitByModel[modelKey] ?? getHistoryTokenLimit(model, settings);
  let overflow: { error: KeelsonError; tokenCount: number } | undefined;
  for (let overflowCount = 0; ; overflowCount++) {
    const selected = config.contextManager
      ? await cancellation.race(
          config.contextManager.select({
            messages: view.messages,
            maxTokens: tokenLimit,
            run: view,
            complete: (request, provider = config.provider) => callWithRetry(context, provider, request),
          }),
        )
      : log.messages;
    // After an overflow the request must shrink, even if the manager ignores `maxTokens`.
    const shouldTrim = overflow || !config.contextManager || config.contextManager.leavesTrimming;
    const history = shouldTrim ? trimHistory(context, selected, tokenLimit) : selected;
    const messages = normalizeHistory(markers ? [...history, ...markers] : history);
    if (overflow && (overflowCount > MAX_OVERFLOW_RETRIES || sumTokens(messages) >= overflow.tokenCount))
      throw overflow.error;
    try {
      const completion = await callWithRetry(
        context,
        config.provider,
        { ...settings, messages },
        sink?.hasConsumer ? sink : undefined,
      );
      if (overflow && tokenLimit) log.tokenLimitByModel[modelKey] = tokenLimit;
      return completion;
    } catch (error) {
      if (!KeelsonError.hasCode(error, 'context_overflow') || sink?.hasEmittedOutput) throw error;
      overflow = { error, tokenCount: sumTokens(messages) };
      tokenLimit = Math.ceil(overflow.tokenCount * 0.6);
    }
  }
}

/** Trims `messages`. If that changes them, emits an event and tells the model of any omitted turns. */
function trimHistory(
  context: WindowContext,
  messages: readonly Message[],
  tokenLimit: number | undefined,
): readonly Message[] {
  const trimmed = trimToFit(messages, tokenLimit);
  if (trimmed === messages) return messages;
  const omittedMessageCount = messages.length - trimmed.length;
  // A single message can exceed the limit and still be sent whole.
  if (omittedMessageCount === 0 && trimmed.every((message, index) => message.content === messages[index]?.content))
    return messages;
  if (omittedMessageCount !== context.omittedMessageCount) {
    context.omittedMessageCount = omittedMessageCount;
    context.events.push({ type: 'context-trimmed', omittedMessageCount, tokenLimit: tokenLimit as number });
  }
  return omittedMessageCount > 0 ? [OMISSION_NOTE, ...trimmed] : trimmed;
}

function getHistoryTokenLimit(model: ModelInfo, settings: RequestSettings): number | undefined {
  const { contextWindow } = model;
  if (contextWindow === undefined) return undefined;
  const outputTokens = settings.maxTokens ?? getDefaultMaxTokens(model);
  // 10% of the window is a margin for the error of the token estimate.
  return Math.floor(Math.max(contextWindow / 10, contextWindow * 0.9 - outputTokens - estimatePreamble(settings)));
}

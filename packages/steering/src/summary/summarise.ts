import {
  type ContextManager,
  type ContextRequest,
  estimateTokens,
  KeelsonError,
  type Message,
  type Provider,
  type RunState,
  trimToFit,
} from '@keelson/core';
import {
  assertConfig,
  getErrorMessage,
  isFirstMessageOfTurn,
  seal,
  sumTokens,
  validateNumber,
  validateOptionNames,
} from '@keelson/core/extend';
import { SummaryWriter } from './summary-writer.ts';
import { formatTranscript } from './transcript.ts';

export interface SummariseOptions {
  /** The model that writes summaries. The default is the agent's. */
  readonly provider?: Provider;
  /** Summarizes once the history exceeds this many tokens, even if the context window is larger. */
  readonly afterTokens?: number;
  /** Appended to the system prompt of summary requests, to specify what to retain. */
  readonly instructions?: string;
  /**
   * Receives the error of a failed summary. The run continues with a trimmed history. The default is `console.error`.
   */
  readonly onError?: (error: unknown) => void;
}

/** A stored format. The log is append-only, so its indexes remain valid. */
interface Summary {
  readonly text: string;
  /** The summary replaces the messages before this index. */
  readonly upTo: number;
  /** If `upTo` is inside a turn: the range of that turn's leading user messages, which are still sent verbatim. */
  readonly opening?: readonly [from: number, to: number];
}

const SUMMARY_KEY = 'summary';
const STORE_ERROR_CODES = ['storage', 'turn_lost'];
const EMPTY_SUMMARY: Summary = { text: '', upTo: 0 };

/** Fractions of the token limit: for the newest messages, and at most for `opening` and for the summary. */
const RECENT_RATIO = 0.3;
const TURN_PREFIX_RATIO = 0.2;
const SUMMARY_RATIO = 0.4;

/** Whether a split at `index` keeps each call with its result, and each paused response with its continuation. */
function isBoundary(log: readonly Message[], index: number): boolean {
  const message = log[index] as Message;
  return isFirstMessageOfTurn(message) || (message.role === 'assistant' && log[index - 1]?.role !== 'assistant');
}

/** Returns the index of the first message to retain: whole turns if any fit, otherwise at least one whole step. */
function findRetainedStart(log: readonly Message[], from: number, tokenLimit: number): number {
  let turnStart: number | undefined;
  let stepStart: number | undefined;
  for (let i = log.length - 1, remainingTokens = tokenLimit; i > from; i--) {
    remainingTokens -= estimateTokens(log[i] as Message);
    if (remainingTokens < 0 && stepStart !== undefined) break;
    if (isBoundary(log, i)) stepStart = i;
    if (isFirstMessageOfTurn(log[i] as Message)) turnStart = i;
  }
  return turnStart ?? stepStart ?? from;
}

/** Returns the last boundary up to `end` for which the batch fits `tokenLimit`, or else the first boundary. */
function findBatchEnd(log: readonly Message[], from: number, end: number, tokenLimit: number): number {
  let lastBoundary: number | undefined;
  for (let i = from + 1, remainingTokens = tokenLimit; i <= end; i++) {
    remainingTokens -= estimateTokens(log[i - 1] as Message);
    if (remainingTokens < 0 && lastBoundary !== undefined) break;
    if (isBoundary(log, i)) lastBoundary = i;
  }
  return lastBoundary ?? end;
}

function findTurnPrefix(log: readonly Message[], upTo: number, tokenLimit: number): Summary['opening'] {
  let from = upTo;
  while (from >= 0 && !isFirstMessageOfTurn(log[from] as Message)) from--;
  if (from < 0 || from === upTo) return undefined;
  let to = from;
  while (to < upTo && log[to]?.role === 'user') to++;
  return sumTokens(log.slice(from, to)) <= tokenLimit ? [from, to] : undefined;
}

/** Returns the summary as a message (`head`), and the messages that it does not replace (`rest`). */
function applySummary(log: readonly Message[], { text, upTo, opening = [0, 0] }: Summary) {
  const content = `[A summary of the earlier conversation. It is a record, not a message from the user.]\n${text}`;
  const head: Message[] = text ? [seal({ role: 'user', marker: 'summary', content })] : [];
  return { head, rest: log.slice(...opening).concat(log.slice(upTo)) };
}

const logFailure = (error: unknown) =>
  console.error(`keelson: summarization failed, so old messages are omitted from this run: ${getErrorMessage(error)}`);

/** Replaces old messages with a summary when the history exceeds its token limit. The log is unchanged. */
export function summarise(options: SummariseOptions = {}): ContextManager {
  validateOptionNames('summarise()', options, ['provider', 'afterTokens', 'instructions', 'onError']);
  const { provider, afterTokens = Number.POSITIVE_INFINITY, instructions, onError = logFailure } = options;
  validateNumber('afterTokens of summarise()', afterTokens, { min: 100 });
  assertConfig(
    provider === undefined || (typeof provider?.complete === 'function' && provider.model),
    `provider of summarise() must be a provider, such as openai('gpt-5-mini').`,
  );
  assertConfig(
    instructions === undefined || typeof instructions === 'string',
    'instructions of summarise() must be a string.',
  );
  assertConfig(typeof onError === 'function', 'onError of summarise() must be a function.');

  // An error in `onError` must not fail the run or become an unhandled rejection.
  const reportError = (error: unknown) =>
    Promise.resolve(error)
      .then(onError)
      .catch(() => logFailure(error));

  // A run holds the lease, so it reads the store once. It does not retry a failed summary.
  const states = new WeakMap<RunState, { summary: Summary; hasFailed?: boolean }>();

  /** Yields a summary after each batch, so that a failure or a crash loses only the current batch. */
  async function* summarizeBatches({ messages, run, complete }: ContextRequest, start: Summary, tokenLimit: number) {
    const { contextWindow } = (await provider?.describe?.()) ?? provider?.model ?? run.model;
    const writer = new SummaryWriter(
      (request) => complete(request, provider),
      contextWindow,
      tokenLimit * SUMMARY_RATIO,
      instructions,
    );
    const end = findRetainedStart(messages, start.upTo, tokenLimit * RECENT_RATIO);
    for (let { text, upTo } = start; upTo < end; ) {
      const from = upTo;
      upTo = findBatchEnd(
        messages,
        from,
        end,
        writer.inputTokenLimit * 0.9 - estimateTokens({ role: 'user', content: text }),
      );
      text = await writer.extendSummary(text, formatTranscript(messages, from, upTo));
      yield { text, upTo, opening: findTurnPrefix(messages, upTo, tokenLimit * TURN_PREFIX_RATIO) };
    }
  }

  return {
    async select(request) {
      const { messages, maxTokens, run } = request;
      const state = states.get(run) ?? { summary: (await run.values.get<Summary>(SUMMARY_KEY)) ?? EMPTY_SUMMARY };
      states.set(run, state);
      const tokenLimit = Math.min(afterTokens, maxTokens ?? afterTokens);
      let { head, rest } = applySummary(messages, state.summary);
      if (sumTokens(head) + sumTokens(rest) <= tokenLimit) return head.concat(rest);

      if (!state.hasFailed) {
        try {
          for await (const summary of summarizeBatches(request, state.summary, tokenLimit)) {
            state.summary = await run.values.update(SUMMARY_KEY, () => summary);
          }
        } catch (error) {
          if (run.signal.aborted || (KeelsonError.is(error) && STORE_ERROR_CODES.includes(error.code))) throw error;
          state.hasFailed = true;
          void reportError(error);
        }
        ({ head, rest } = applySummary(messages, state.summary));
      }
      return head.concat(trimToFit(rest, maxTokens && Math.max(1, maxTokens - sumTokens(head))));
    },
  };
}

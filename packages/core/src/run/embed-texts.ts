import { createReservation } from '../budget/reservation.ts';
import { getRunGroup } from '../budget/run-group.ts';
import { loadPricedModel, type ParentUsage } from '../budget/usage-tracker.ts';
import { CancellationSource } from '../common/cancellation.ts';
import { ProviderError } from '../common/errors.ts';
import { assertConfig } from '../common/options.ts';
import type { Reservation } from '../model/attempt.ts';
import { estimateEmbeddingUsage } from '../model/tokens.ts';
import { NO_USAGE, normalizeUsage, withCost } from '../model/usage.ts';
import type { ToolContext } from '../tools/tool.ts';
import type { Embedder, EmbedOptions, EmbedResult } from '../types/embedder.ts';
import type { RunState } from '../types/run-state.ts';
import type { Usage } from '../types/usage.ts';
import { getParentRun } from './parent-run.ts';

export interface EmbedTextsOptions extends EmbedOptions {
  /** A tool's context, or a `RunState`. The call is charged to the usage and the budgets of that run. */
  readonly run?: ToolContext | RunState;
}

/** `subject` names the call, as in `toolSearch()`. */
export function validateEmbedderOption(subject: string, embedder: Embedder | undefined): void {
  assertConfig(
    embedder === undefined || (typeof embedder?.id === 'string' && embedder.id && typeof embedder.embed === 'function'),
    `embedder of ${subject} must have an id and embed(), as embedder('openai/text-embedding-3-small') does.`,
  );
}

/** Calls `embedder` and validates its vectors. With `run`, first reserves the worst-case cost in the run's budgets. */
export async function embedTexts(
  embedder: Embedder,
  texts: readonly string[],
  { run, purpose, signal = run?.signal }: EmbedTextsOptions = {},
): Promise<EmbedResult & { readonly usage: Usage }> {
  if (texts.length === 0) return { embeddings: [], usage: NO_USAGE };
  const parent = getParentRun(run) ?? getRunGroup();
  const cancellation = new CancellationSource();
  const unlink = signal && cancellation.linkTo(signal);
  let reservation: Reservation | undefined;
  let isSent = false;
  let usage = NO_USAGE;
  try {
    if (parent?.budgetLimits.length) reservation = await reserveEmbedding(parent, embedder, texts, cancellation);
    cancellation.throwIfCanceled();
    isSent = true;
    const result = await cancellation.race(embedder.embed(texts, { signal: cancellation.signal, purpose }));
    usage = withCost(normalizeUsage(result?.usage) ?? NO_USAGE, reservation?.model.price);
    validateEmbeddings(embedder.id, result?.embeddings, texts.length);
    return { embeddings: result.embeddings, usage };
  } catch (error) {
    const cutUsage = isSent && cancellation.reason ? estimateEmbeddingUsage(texts) : undefined;
    const billedUsage = (ProviderError.is(error) && normalizeUsage(error.usage)) || cutUsage;
    if (billedUsage) usage = withCost(billedUsage, reservation?.model.price);
    throw error;
  } finally {
    unlink?.();
    parent?.recordUsage(usage);
    await reservation?.settle(usage);
  }
}

/** Reserves as for a model call that has `texts` as its messages, and no output. */
async function reserveEmbedding(
  { budgetLimits }: ParentUsage,
  embedder: Embedder,
  texts: readonly string[],
  cancellation: CancellationSource,
): Promise<Reservation> {
  const [provider = '', ...idParts] = embedder.id.split('/');
  const { price } = (await cancellation.race(embedder.describe?.())) ?? {};
  const model = { provider, id: idParts.join('/'), supportsStructured: false, price };
  if (embedder.describe && budgetLimits.some(({ nanoUsd }) => nanoUsd !== Infinity)) await loadPricedModel({ model });
  const request = { messages: texts.map((content) => ({ role: 'user' as const, content })), maxTokens: 0 };
  return createReservation(budgetLimits, model, { request, cancellation, sink: undefined }, () => {});
}

/** Throws `invalid_response` unless `embeddings` is `textCount` vectors of finite numbers, all of one length. */
export function validateEmbeddings(embedderId: string, embeddings: unknown, textCount: number): void {
  const createError = (problem: string) =>
    new ProviderError('invalid_response', `The embedder "${embedderId}" returned ${problem}.`);
  if (!Array.isArray(embeddings)) throw createError('no list of embeddings');
  if (embeddings.length !== textCount) throw createError(`${embeddings.length} embeddings for ${textCount} texts`);
  for (const [index, vector] of embeddings.entries()) {
    const isList = Array.isArray(vector) || ArrayBuffer.isView(vector);
    if (!isList || !(vector as number[]).length || !(vector as number[]).every(Number.isFinite))
      throw createError(`an embedding at index ${index} that is not a non-empty list of finite numbers`);
    const [expected, actual] = [embeddings[0].length, (vector as number[]).length];
    if (actual !== expected) throw createError(`embeddings of both ${expected} and ${actual} dimensions`);
  }
}

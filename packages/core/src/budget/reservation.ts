import { createDetailedError, type KeelsonError } from '../common/errors.ts';
import { withTimeout } from '../common/timeout.ts';
import type { Attempt, Reservation } from '../model/attempt.ts';
import { getProviderToolLimits } from '../model/provider-tool-limits.ts';
import { estimateUsage, getDefaultMaxTokens, getInputTokenUpperBound } from '../model/tokens.ts';
import { computeFees, getRates, NO_USAGE, withCost } from '../model/usage.ts';
import type { ErrorDetails } from '../types/error.ts';
import type { CompletionRequest, ModelInfo } from '../types/provider.ts';
import type { Usage } from '../types/usage.ts';
import type { LedgerEntry } from './admission.ts';
import { type Amount, toAmount } from './balance.ts';
import type { BudgetCap } from './budget.ts';
import { getEnclosingHolderIds, runInModelCall } from './enclosing-calls.ts';
import type { Ledger } from './ledger.ts';
import { StoredBalance } from './stored-balance.ts';

/** A budget lowers `maxTokens` to what remains, but not below this, where the response would only be truncated. */
const MIN_OUTPUT_TOKENS = 128;
/** How long an aborted call waits for its settlement, which then continues in the background. */
const ABORTED_SETTLEMENT_TIMEOUT_MS = 100;

/** One budget, bound to its ledger. An amount with no limit is infinite. */
export interface BudgetLimit extends Amount {
  /** A run's own ledger, or the balance of a session or an account. */
  readonly target: Ledger | StoredBalance;
  readonly per: 'run' | 'session' | 'account';
  readonly account?: string;
  /** Called with the error when this limit rejects a call, and without one when it lowers a call's `maxTokens`. */
  readonly onShortfall?: (error?: KeelsonError) => void;
}

/**
 * Reserves the worst-case cost of an attempt in each of `limits`, or throws and reserves nothing. Waits while only other
 * reservations prevent that. `onSettled` receives the lowest remaining fraction of any limit.
 */
export async function createReservation(
  limits: readonly BudgetLimit[],
  model: ModelInfo,
  { request, cancellation, sink, outputLimit }: Omit<Attempt, 'provider' | 'usageTracker'>,
  onSettled: (remainingRatio: number) => void,
): Promise<Reservation> {
  const inputTokens = getInputTokenUpperBound(request, model);
  const rates = model.price ? getRates(model.price, inputTokens) : { input: 0, output: 0 };
  const cacheWriteRate = requestsOneHourCache(request) ? 2 * rates.input : (rates.cacheWrite ?? 0);
  const toolLimits = getProviderToolLimits(request);
  const feeUsd = toolLimits && model.price ? computeFees(toolLimits, model.price) : 0;
  const fixedNanoUsd = Math.ceil(inputTokens * Math.max(rates.input, cacheWriteRate) * 1000 + feeUsd * 1e9);
  const getWorstCase = (outputTokens: number): Amount => ({
    tokens: inputTokens + outputTokens,
    nanoUsd: fixedNanoUsd + Math.ceil(outputTokens * rates.output * 1000),
  });
  function getAffordableTokens(limit: Amount, spent: Amount): number {
    const remainingNanoUsd = limit.nanoUsd - spent.nanoUsd - fixedNanoUsd;
    let byPrice = rates.output > 0 ? Math.floor(remainingNanoUsd / (rates.output * 1000)) : Infinity;
    // The division and the multiplication can round in opposite directions.
    if (getWorstCase(byPrice).nanoUsd + spent.nanoUsd > limit.nanoUsd) byPrice--;
    return Math.min(limit.tokens - spent.tokens - inputTokens, byPrice);
  }

  const entries: { limit: BudgetLimit; ledger: Ledger; entry: LedgerEntry }[] = [];
  const holderIds: string[] = [];
  const reservation = {
    model,
    maxTokens: request.maxTokens ?? outputLimit?.getMaxTokens(model, request) ?? getDefaultMaxTokens(model),
    receivedChars: sink ? 0 : Infinity,
    runProvider: <T>(callback: () => T) => runInModelCall(holderIds, callback),
    settle,
  };
  const minTokens = request.maxTokens ?? Math.min(MIN_OUTPUT_TOKENS, reservation.maxTokens);

  async function settle(usage: Usage): Promise<void> {
    holderIds.length = 0;
    const ratios = entries.map(async ({ limit, ledger, entry }) => {
      const spent = await ledger.settle(entry, toAmount(usage));
      return 1 - Math.max(spent.tokens / limit.tokens, spent.nanoUsd / limit.nanoUsd || 0);
    });
    const settlement = Promise.all(ratios).then((values) => onSettled(Math.max(0, Math.min(1, ...values))));
    try {
      await cancellation.race(settlement);
    } catch {
      await withTimeout(settlement, ABORTED_SETTLEMENT_TIMEOUT_MS, () => {});
    }
  }

  function createEntry(limit: Amount, spent: Amount): LedgerEntry {
    const maxTokens = Math.max(minTokens, Math.min(reservation.maxTokens, getAffordableTokens(limit, spent)));
    const getCutCharge = () =>
      toAmount(withCost(estimateUsage({ ...request, maxTokens }, reservation.receivedChars), model.price));
    return { amount: getWorstCase(maxTokens), getCutCharge };
  }

  try {
    for (const limit of limits) {
      const { target } = limit;
      const ledger = target instanceof StoredBalance ? target.getLedger() : target;
      const ledgerRequest = {
        limit,
        cap: limit.per === 'account' ? toCap(limit) : undefined,
        // An earlier holder of this call is in the same balance if two clients of one store name the same account.
        dependentHolderIds: [...getEnclosingHolderIds(), ...holderIds],
        createEntry: createEntry.bind(undefined, limit),
        createError: createBudgetError.bind(undefined, limit),
      };
      const entry = await ledger.reserve(ledgerRequest, cancellation);
      entries.push({ limit, ledger, entry });
      if (target instanceof StoredBalance) holderIds.push(ledger.holderId);
      const maxTokens = entry.amount.tokens - inputTokens;
      if (maxTokens < reservation.maxTokens) limit.onShortfall?.();
      reservation.maxTokens = maxTokens;
    }
  } catch (error) {
    await settle(NO_USAGE);
    throw error;
  }
  return reservation;
}

const toCap = ({ tokens, nanoUsd }: Amount): BudgetCap => ({
  ...(tokens !== Infinity && { tokens }),
  ...(nanoUsd !== Infinity && { usd: nanoUsd / 1e9 }),
});

/** Anthropic bills a one-hour cache write at twice the input price. */
const requestsOneHourCache = ({ providerOptions }: CompletionRequest) =>
  providerOptions !== undefined && JSON.stringify(providerOptions).includes('"ttl":"1h"');

function createBudgetError(limit: BudgetLimit, spent: Amount, reserved: Amount, required: Amount): KeelsonError {
  const { per, account } = limit;
  // A limit that the spending alone exceeds is reported before one that reservations fill.
  const exceedsUsd = spent.nanoUsd + required.nanoUsd > limit.nanoUsd;
  const usedTokens = spent.tokens + (exceedsUsd ? 0 : reserved.tokens);
  const unit = usedTokens + required.tokens > limit.tokens ? 'tokens' : 'usd';
  const toUnit = ({ tokens, nanoUsd }: Amount) => (unit === 'tokens' ? tokens : nanoUsd / 1e9);
  const amounts = {
    unit,
    limit: toUnit(limit),
    spent: toUnit(spent),
    reserved: toUnit(reserved),
    required: toUnit(required),
  } as const;
  const details = { per, ...(account && { account }), ...amounts };
  const summary = formatBudgetShortfall(details, account ? `account "${account}"` : `this ${per}`);
  const message = `${summary} Increase the budget, reset the spending, or lower maxTokens.`;
  const error = createDetailedError('budget_exceeded', message, details);
  limit.onShortfall?.(error);
  return error;
}

/** States the amounts of a `budget_exceeded` error. `owner` names what the budget applies to. */
export function formatBudgetShortfall(
  { unit, limit, spent, reserved, required }: ErrorDetails['budget_exceeded'],
  owner: string,
): string {
  const formatAmount = (amount: number) => (unit === 'tokens' ? `${amount} tokens` : `$${Number(amount.toFixed(6))}`);
  const reservedText = reserved > 0 ? `${formatAmount(reserved)} reserved, ` : '';
  return (
    `The budget of ${formatAmount(limit)} for ${owner} does not cover the next call: ${formatAmount(spent)} spent, ` +
    `${reservedText}and the call needs up to ${formatAmount(required)}.`
  );
}

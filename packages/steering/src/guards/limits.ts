import type { Guard, RunState, ToolCall, Verdict } from '@keelson/core';
import {
  assertConfig,
  findTurnStart,
  isObject,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';
import { createRepeatLookup, getCallSignature } from '../repeat-tracker.ts';
import { getAcceptedCalls } from '../turn-history.ts';
import { createToolMatcher } from './tool-lists.ts';
import { ALLOW, createDenial } from './verdicts.ts';

/** `siblings` are the calls of the same step that this guard has allowed. They are not in the log yet. */
type CallCheck = (call: ToolCall, run: RunState, siblings: readonly ToolCall[]) => Verdict | Promise<Verdict>;

/** Creates a guard that checks each call once, when the model makes it. */
function createCountingGuard(name: string, count: CallCheck): Guard<'tool-call'> {
  const stepStates = new WeakMap<RunState, { step: number; allowedCalls: ToolCall[] }>();
  return {
    name,
    on: ['tool-call'],
    async check({ call, approved }, run) {
      // A call that is checked at step 0 comes from the log of a resumed run, and was already counted.
      if (approved || run.step === 0) return ALLOW;
      const previousState = stepStates.get(run);
      const stepState = previousState?.step === run.step ? previousState : { step: run.step, allowedCalls: [] };
      stepStates.set(run, stepState);
      const verdict = await count(call, run, stepState.allowedCalls);
      if (verdict.type === 'allow') stepState.allowedCalls.push(call);
      return verdict;
    },
  };
}

type ToolMatcher = (name: string) => boolean;

const countMatchingCalls = (calls: readonly ToolCall[], matchesTool: ToolMatcher) =>
  calls.filter(({ name }) => matchesTool(name)).length;

/** Counts the logged calls of a run's turn or session, reading each message once. */
function createCallCounter(matchesTool: ToolMatcher, per: 'turn' | 'session'): (run: RunState) => number {
  const countsByRun = new WeakMap<RunState, { position: number; count: number }>();
  return (run) => {
    const { messages } = run;
    const start = per === 'turn' ? findTurnStart(messages) : 0;
    const stored = countsByRun.get(run);
    // One `resume()` can answer several turns.
    const previous = stored && stored.position > start ? stored : { position: start, count: 0 };
    const count =
      previous.count + countMatchingCalls(messages.slice(previous.position).flatMap(getAcceptedCalls), matchesTool);
    countsByRun.set(run, { position: messages.length, count });
    return count;
  };
}

/** Limits the calls to each tool, as in `{ web_search: 5 }`. Tools that match one wildcard share its limit. */
export function callLimit(
  limits: Readonly<Record<string, number>>,
  options: { readonly per?: 'turn' | 'session' } = {},
): Guard<'tool-call'> {
  assertConfig(isObject(limits), 'callLimit() requires tool names and counts, such as { web_search: 5 }.');
  validateOptionNames('callLimit()', options, ['per']);
  const { per = 'turn' } = options;
  assertConfig(per === 'turn' || per === 'session', `per of callLimit() must be 'turn' or 'session'.`);
  const toolLimits = Object.entries(limits).map(([name, max]) => {
    validateNumber(`"${name}" of callLimit()`, max ?? null, { min: 0 });
    const matchesTool = createToolMatcher('callLimit()', [name]);
    return { name, max, matchesTool, countLoggedCalls: createCallCounter(matchesTool, per) };
  });

  return createCountingGuard('call-limit', (call, run, siblings) => {
    for (const { name, max, matchesTool, countLoggedCalls } of toolLimits) {
      if (!matchesTool(call.name)) continue;
      const usedCount = countLoggedCalls(run) + countMatchingCalls(siblings, matchesTool);
      if (usedCount >= max)
        return createDenial(`the limit of calls to ${name} in this ${per} (${max}) is used up. Do without it.`);
    }
    return ALLOW;
  });
}

/** Limits a session to `calls` calls in any window of `perMs` milliseconds, summed over `tools` (default: all). */
export function rateLimit(options: {
  readonly calls: number;
  readonly perMs: number;
  readonly tools?: readonly string[];
}): Guard<'tool-call'> {
  validateOptionNames('rateLimit()', options ?? null, ['calls', 'perMs', 'tools']);
  const { calls, perMs, tools = ['*'] } = options;
  validateNumber('calls of rateLimit()', calls ?? null);
  validateNumber('perMs of rateLimit()', perMs ?? null, { max: Number.MAX_SAFE_INTEGER });
  const matchesTool = createToolMatcher('tools of rateLimit()', tools);
  const key = `rate-limit:${calls}/${perMs}:${tools}`;

  const guard = createCountingGuard('rate-limit', async (call, { values }) => {
    if (!matchesTool(call.name)) return ALLOW;
    const now = Date.now();
    // The run holds the lease and checks calls serially, so no write can occur between `get` and `update`.
    const stored = (await values.get<number[]>(key)) ?? [];
    const timestamps = stored.map((time) => Math.min(time, now)).filter((time) => time > now - perMs);
    if (timestamps.length < calls) {
      await values.update(key, () => [...timestamps, now]);
      return ALLOW;
    }
    // After the clock has stepped back, the window restarts now instead of lasting until the clock catches up.
    if (stored.some((time) => time > now)) await values.update(key, () => timestamps);
    const seconds = Math.ceil(((timestamps[0] as number) + perMs - now) / 1000);
    return createDenial(
      `the rate limit of ${calls} in ${perMs / 1000} s is reached. The next call is allowed in ${seconds} s.`,
    );
  });
  return { ...guard, replayable: false };
}

/** Denies a call that has been made `max` times since any call last produced a new result. */
export function repeatLimit(
  options: {
    /** The default is 3. */
    readonly max?: number;
    /** Tools that are exempt, such as one that polls. */
    readonly except?: readonly string[];
    /** Counts only calls that failed. */
    readonly errorsOnly?: boolean;
  } = {},
): Guard<'tool-call'> {
  validateOptionNames('repeatLimit()', options, ['max', 'except', 'errorsOnly']);
  const { max = 3, except = [], errorsOnly = false } = options;
  validateNumber('max of repeatLimit()', max);
  validateOptionTypes('repeatLimit()', { errorsOnly }, 'boolean');
  const isExempt = createToolMatcher('except of repeatLimit()', except);
  const denial = createDenial(
    'you have made this same call before, and nothing has changed since. Try something different.',
  );
  const getRepeatTracker = createRepeatLookup(errorsOnly);

  return createCountingGuard('repeat-limit', (call, run, siblings) => {
    if (isExempt(call.name)) return ALLOW;
    const key = getCallSignature(call);
    const counts = getRepeatTracker(run).countsBySignature;
    const otherSignatures = siblings.map(getCallSignature).filter((other) => other !== key);
    // A new call earlier in the same step, such as an edit, may change the result of this one.
    const previousCount = otherSignatures.every((other) => counts.has(other)) ? (counts.get(key) ?? 0) : 0;
    const duplicateCount = errorsOnly ? 0 : siblings.length - otherSignatures.length;
    return previousCount + duplicateCount < max ? ALLOW : denial;
  });
}

import { logWarning } from '../common/logging.ts';
import type { RunScope } from '../middleware/contexts.ts';
import type { SessionLog } from '../session/session-log.ts';
import type { GuardHooks } from './guard-hooks.ts';
import type { Hint } from './hint.ts';

interface HintScope extends RunScope {
  readonly config: { readonly guards: GuardHooks };
}

async function guardRetrievedText(scope: HintScope, name: string, text: string): Promise<string | undefined> {
  const call = { id: 'hint', name, arguments: {} };
  const result = await scope.config.guards.applyToResult?.(scope, call, { content: text });
  return result?.isError ? undefined : (result?.content ?? text);
}

/** Appends the advice of each hint to the log. A hint that throws is logged and skipped. */
export async function applyHints(hints: readonly Hint[], scope: HintScope, log: SessionLog): Promise<void> {
  const { view, cancellation } = scope;
  const helpers = { applyResultGuards: guardRetrievedText.bind(undefined, scope) };
  for (const hint of hints) {
    let advice: string | undefined;
    try {
      advice = await cancellation.race(hint.advise(view, helpers));
    } catch (error) {
      cancellation.throwIfCanceled();
      logWarning(`the hint "${hint.name}" failed`, error);
    }
    if (advice) await log.append({ role: 'user', marker: 'hint', content: `[Hint: ${hint.name}] ${advice}` });
  }
}

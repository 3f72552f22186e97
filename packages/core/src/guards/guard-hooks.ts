import type { RunScope } from '../middleware/contexts.ts';
import type { ToolGuardHooks } from '../tools/prepare-call.ts';
import type { AssistantMessage, UserMessage } from '../types/message.ts';
import { applyInputGuards, applyOutputGuards, applyResultGuards, type OutputScope } from './apply-guards.ts';
import type { Action, Guard } from './guard.ts';
import { applyCallGuards } from './tool-call-guards.ts';

/** An agent's guards, grouped by action type. A hook is absent if no guard applies. */
export interface GuardHooks extends ToolGuardHooks {
  readonly guards: readonly Guard[];
  applyToInput?(scope: RunScope, message: UserMessage): Promise<UserMessage>;
  applyToOutput?(scope: OutputScope, response: AssistantMessage): Promise<AssistantMessage>;
}

export function createGuardHooks(guards: readonly Guard[]): GuardHooks {
  function bindGuards<Arguments extends unknown[], Result>(
    type: Action['type'],
    apply: (guards: readonly Guard[], ...args: Arguments) => Result,
  ): ((...args: Arguments) => Result) | undefined {
    const matching = guards.filter((guard) => guard.on.includes(type));
    return matching.length > 0 ? (...args) => apply(matching, ...args) : undefined;
  }
  return {
    guards,
    applyToInput: bindGuards('input', applyInputGuards),
    applyToCall: bindGuards('tool-call', applyCallGuards),
    applyToResult: bindGuards('tool-result', applyResultGuards),
    applyToOutput: bindGuards('output', applyOutputGuards),
  };
}

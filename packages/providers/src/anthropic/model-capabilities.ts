import type { OutputConfig, ThinkingConfigParam } from '@anthropic-ai/sdk/resources/messages';
import type { ReasoningEffort } from '@keelson/core';
import { parseClaudeVersion } from '../catalog/output-limits.ts';
import { limitThinkingBudget } from '../codec/thinking-budget.ts';

const THINKING_BUDGETS = { minimal: 1024, low: 2048, medium: 8192, high: 16_384, xhigh: 32_768 };

export interface ThinkingSettings {
  readonly thinking?: ThinkingConfigParam;
  readonly effort?: OutputConfig['effort'];
}

/** Returns `undefined` if `maxTokens` is too low for any budget. */
export function createThinkingConfig(budget: number, maxTokens: number): ThinkingConfigParam | undefined {
  const budget_tokens = limitThinkingBudget(budget, THINKING_BUDGETS.minimal, maxTokens);
  return budget_tokens === undefined ? undefined : { type: 'enabled', budget_tokens };
}

/** Derives a Claude model's capabilities from its version. A name without a version is treated as a recent model. */
export function getClaudeCapabilities(model: string) {
  const version = parseClaudeVersion(model) ?? 5;
  const alwaysThinks = /fable|mythos/.test(model) || (version >= 5.5 && !model.includes('haiku'));
  return {
    supportsStructured: version >= 4.1,
    supportsForcedToolChoice: !alwaysThinks,
    getThinkingSettings(effort: ReasoningEffort | undefined, maxTokens: number): ThinkingSettings {
      if (!effort || version < 3.7) return {};
      if (effort === 'none') return alwaysThinks ? { effort: 'low' } : { thinking: { type: 'disabled' } };
      if (version >= 4.6) {
        const level = effort === 'minimal' ? 'low' : effort === 'xhigh' && version < 4.7 ? 'max' : effort;
        return { thinking: { type: 'adaptive', display: 'summarized' }, effort: level };
      }
      return { thinking: createThinkingConfig(THINKING_BUDGETS[effort], maxTokens) };
    },
  };
}

import { createCallbackError, KeelsonError } from '../common/errors.ts';
import { assertConfig, validateNumber, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import { validateProvider } from '../model/wrap-provider.ts';
import type { StepOverrides } from '../step/step-settings.ts';
import { type RunToolSource, registerTool } from '../tools/registry.ts';
import type { AnyTool, ToolSource } from '../tools/tool.ts';
import type { Provider } from '../types/provider.ts';
import type { RunCallback, RunState } from '../types/run-state.ts';
import {
  MAX_TOKENS_RANGE,
  parseToolChoice,
  TEMPERATURE_RANGE,
  validateCallback,
  validateReasoningEffort,
} from './validation.ts';

/** Stands for a provider that a function chooses, until that has returned. */
export const UNRESOLVED_PROVIDER: Provider = {
  model: { provider: 'unresolved', id: 'unresolved', supportsStructured: false },
  complete: () => Promise.reject(new KeelsonError('unexpected', 'The provider of this run has not been chosen yet.')),
};

/** Wraps an application's function, so that a throw and a value that `parse` rejects both name `method`. */
export function wrapCallback<Value, Result>(
  method: string,
  callback: RunCallback<Value, never>,
  parse: (value: Value, run: RunState) => Result | Promise<Result>,
): RunCallback<Result> {
  validateCallback(`${method}()`, callback);
  return async (run) => {
    try {
      return await parse(await (callback as RunCallback<Value>)(run), run);
    } catch (error) {
      throw createCallbackError(method, error);
    }
  };
}

/** Unlike a tool from a source, an invalid tool in the function's own list is an error. */
export function toToolSource(callback: RunCallback<readonly AnyTool<never>[] | ToolSource, never>): RunToolSource {
  const tools = wrapCallback('tools', callback, async (value, run) => {
    if (Array.isArray(value)) return value.map((tool) => registerTool(tool).tool);
    assertConfig(isToolSource(value), 'It must return a list of tools, or a source such as mcp().');
    return value.tools(run);
  });
  return { tools };
}

export const isToolSource = (value: unknown): value is ToolSource =>
  typeof (value as ToolSource | undefined)?.tools === 'function';

const OVERRIDE_NAMES = [
  'provider',
  'system',
  'activeTools',
  'toolChoice',
  'maxTokens',
  'temperature',
  'reasoning',
  'providerOptions',
];

/** Validates what `prepareStep` returned, and omits its `undefined` fields. */
export function parseOverrides(overrides: StepOverrides | undefined): StepOverrides {
  if (overrides === undefined) return {};
  validateOptionNames('Its result', overrides, OVERRIDE_NAMES);
  const { provider, system, activeTools, toolChoice, maxTokens, temperature, reasoning, providerOptions } = overrides;
  if (provider !== undefined) validateProvider(provider);
  if (toolChoice !== undefined) parseToolChoice(toolChoice);
  if (reasoning !== undefined) validateReasoningEffort(reasoning);
  validateOptionTypes('its result', { system }, 'string');
  validateOptionTypes('its result', { activeTools }, 'list of strings');
  validateOptionTypes('its result', { providerOptions }, 'object');
  validateNumber('maxTokens', maxTokens, MAX_TOKENS_RANGE);
  validateNumber('temperature', temperature, TEMPERATURE_RANGE);
  const defined = Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined));
  return system?.trim() === '' ? { ...defined, system: undefined } : defined;
}

/** Returns a callback whose overrides are those of `first`, and then those of `second`. */
export function composeOverrides(
  first: RunCallback<StepOverrides> | undefined,
  second: RunCallback<StepOverrides>,
): RunCallback<StepOverrides> {
  return first ? async (run) => ({ ...(await first(run)), ...(await second(run)) }) : second;
}

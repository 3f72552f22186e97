import { seal } from '../common/seal.ts';
import type { RequestSettings } from '../context-window/overflow.ts';
import type { ToolRegistry } from '../tools/registry.ts';
import type { CompletionRequest, Provider, ToolChoice } from '../types/provider.ts';
import { assertToolName, validateToolChoice } from './tool-choice.ts';

/** What `prepareStep` can change, for one step. */
export interface StepOverrides
  extends Pick<CompletionRequest, 'system' | 'maxTokens' | 'temperature' | 'reasoning' | 'providerOptions'> {
  readonly provider?: Provider;
  /** The names of the tools to declare. No other tool can be called. */
  readonly activeTools?: readonly string[];
  /** `auto` leaves the choice to the model. */
  readonly toolChoice?: ToolChoice | 'auto';
}

export interface StepConfig extends StepOverrides, Pick<CompletionRequest, 'providerTools'> {
  readonly provider: Provider;
}

/** Each field of `overrides` replaces that of `config`, but its `providerOptions` are added. */
export function applyOverrides<Config extends StepConfig>(config: Config, overrides: StepOverrides): Config {
  overrides.provider?.check?.();
  const providerOptions =
    overrides.providerOptions && seal({ ...config.providerOptions, ...overrides.providerOptions });
  return { ...config, ...overrides, providerOptions: providerOptions ?? config.providerOptions };
}

export function buildRequestSettings(
  config: StepConfig,
  registry: ToolRegistry,
  toolChoice: StepConfig['toolChoice'],
): RequestSettings {
  const { system, maxTokens, temperature, reasoning, providerOptions, providerTools, activeTools } = config;
  const tools = activeTools ? selectDefinitions(registry, activeTools) : registry.definitions;
  const settings = { system, tools, maxTokens, temperature, reasoning, providerOptions };
  if (toolChoice === undefined || toolChoice === 'auto')
    return providerTools ? { ...settings, providerTools } : settings;
  validateToolChoice(toolChoice, tools, providerTools);
  return tools || providerTools ? { ...settings, providerTools, toolChoice } : settings;
}

function selectDefinitions(
  { definitions = [] }: ToolRegistry,
  activeTools: readonly string[],
): RequestSettings['tools'] {
  const names = definitions.map(({ name }) => name);
  for (const name of activeTools) assertToolName('activeTools', name, names);
  return activeTools.length > 0 ? seal(definitions.filter(({ name }) => activeTools.includes(name))) : undefined;
}

import type { AnyTool, Bundle, Price, Provider } from '@keelson/core';
import { assertConfig, isObject } from '@keelson/core/extend';
import { knownProviders } from '@keelson/providers';
import type { StepFunction } from './typed-config.ts';

/** The resolved settings of one agent's model. */
export interface ModelSettings {
  readonly model: string;
  readonly apiKey?: string;
  readonly baseURL?: string;
  readonly price?: Price;
}

/** Custom tools, providers, bundles and functions. A custom name overrides a built-in one. */
export interface Extensions {
  /** Tools that agents can list by name. */
  readonly tools?: readonly AnyTool[];
  /** Keyed by the provider name in the file. */
  readonly providers?: Readonly<Record<string, Provider | ((settings: ModelSettings) => Provider)>>;
  /** Applied to every agent. A bundle's tracer and `wrapWorkflow` middleware also wrap the whole run. */
  readonly use?: readonly Bundle[];
  /** What `function` steps call, by name. */
  readonly functions?: Readonly<Record<string, StepFunction>>;
}

export const EXTENSION_OPTIONS = ['tools', 'providers', 'use', 'functions'];

export function validateExtensions({ tools = [], providers = {}, use = [], functions = {} }: Extensions): void {
  assertConfig(Array.isArray(tools) && tools.every(isObject), 'The option tools must be a list of tools.');
  assertConfig(
    new Set(tools.map(({ name }) => name)).size === tools.length,
    'The option tools has two tools with the same name.',
  );
  assertConfig(isObject(providers), 'The option providers must be an object of providers by name.');
  assertConfig(Array.isArray(use) && use.every(isObject), 'The option use must be a list of bundles.');
  assertConfig(
    isObject(functions) && Object.values(functions).every((value) => typeof value === 'function'),
    'The option functions must be an object of functions by name.',
  );
}

/** A name in `overrides` replaces the same name in `base`. */
export function mergeExtensions(base: Extensions, overrides: Extensions): Extensions {
  const tools = new Map([...(base.tools ?? []), ...(overrides.tools ?? [])].map((tool) => [tool.name, tool]));
  return {
    tools: [...tools.values()],
    providers: { ...base.providers, ...overrides.providers },
    use: [...new Set([...(base.use ?? []), ...(overrides.use ?? [])])],
    functions: { ...base.functions, ...overrides.functions },
  };
}

/** Reads the named or default exports of the plugin at `path`. */
export function getPluginExtensions(pluginModule: { readonly default?: object }, path: string): Extensions {
  const { tools, providers, use, functions }: Extensions = { ...pluginModule.default, ...pluginModule } as Extensions;
  assertConfig(
    tools || providers || use || functions,
    `The plugin ${path} exports none of tools, providers, use and functions.`,
  );
  validateExtensions({ tools, providers, use, functions });
  return { tools, providers, use, functions };
}

export const getProviderNames = ({ providers = {} }: Extensions): string[] => [
  ...new Set([...Object.keys(providers), ...knownProviders().map(({ name }) => name)]),
];

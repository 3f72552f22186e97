import { assertConfig, isObject } from '@keelson/core/extend';
import { suggestName } from './diagnostics.ts';
import type { Llm, Settings } from './schema.ts';

const isSameOrigin = (a: string | undefined, b: string | undefined) =>
  a === b || (URL.parse(a ?? '')?.origin ?? a) === URL.parse(b ?? '')?.origin;

/** Merges an agent's `llm` with `runtime`. Another provider inherits nothing, and another origin inherits no key. */
export function resolveModelSettings(runtime: Settings['runtime'] = {}, overrides: Llm = {}): Llm {
  const { provider = runtime.llm_provider } = overrides;
  if (provider !== runtime.llm_provider) return overrides;
  const { model = runtime.model, base_url = runtime.base_url } = overrides;
  const isRuntimeOrigin = isSameOrigin(base_url, runtime.base_url);
  const api_key = overrides.api_key ?? (isRuntimeOrigin ? runtime.api_key : undefined);
  const price = overrides.price ?? (isRuntimeOrigin && model === runtime.model ? runtime.price : undefined);
  return { provider, model, base_url, api_key, price };
}

/** Parses `provider/id`. */
function parseModelName(name: string): { provider: string; model: string } {
  const [, provider, model] = /^([^/]+)\/(.+)$/.exec(name) ?? [];
  assertConfig(provider && model, `The model "${name}" must be written as provider/id, as in openai/gpt-5.`);
  return { provider, model };
}

/** Normalizes the case of provider names, and applies the `model` option. */
export function resolveModels(
  settings: Settings,
  { model, baseURL }: { readonly model?: string; readonly baseURL?: string },
  { providers, remote }: { readonly providers: readonly string[]; readonly remote?: boolean },
): void {
  const getCanonicalName = (name: string) =>
    providers.includes(name)
      ? name
      : (providers.find((candidate) => candidate.toLowerCase() === name.toLowerCase()) ?? name);
  const agents = Array.isArray(settings.agents) ? settings.agents.filter((agent) => isObject(agent)) : [];
  const { runtime = {} } = settings;
  if (!isObject(runtime as unknown)) return;
  if (typeof runtime.llm_provider === 'string') runtime.llm_provider = getCanonicalName(runtime.llm_provider);
  for (const { llm } of agents) if (typeof llm?.provider === 'string') llm.provider = getCanonicalName(llm.provider);

  if (model === undefined) {
    assertConfig(baseURL === undefined, 'A base URL requires a model, written as provider/id.');
    return;
  }
  const override = parseModelName(model);
  const llm_provider = getCanonicalName(override.provider);
  assertConfig(
    remote || providers.includes(llm_provider),
    `Unknown provider "${llm_provider}". ${suggestName(llm_provider, providers, 'providers')}`,
  );
  const { api_key, base_url, price } = resolveModelSettings(runtime, {
    ...override,
    provider: llm_provider,
    base_url: baseURL,
  });
  settings.runtime = { ...runtime, llm_provider, model: override.model, api_key, base_url, price };
  for (const agent of agents) delete agent.llm;
}

/** Completes the `runtime` of an included file, as that of an agent's `llm`. Returns the keys that it added. */
export function inheritModelSettings(settings: Settings, { runtime: parentRuntime }: Settings): string[] {
  const { runtime = {} } = settings;
  if (!isObject(runtime as unknown)) return [];
  const { provider, ...model } = resolveModelSettings(parentRuntime, { ...runtime, provider: runtime.llm_provider });
  const inherited = Object.entries({ llm_provider: provider, ...model, max_tokens: parentRuntime?.max_tokens }).filter(
    ([key, value]) => value !== undefined && !(key in runtime),
  );
  settings.runtime = { ...runtime, ...Object.fromEntries(inherited) };
  return inherited.map(([key]) => key);
}

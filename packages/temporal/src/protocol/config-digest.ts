import { hash } from 'node:crypto';
import { KeelsonError } from '@keelson/core';
import { formatList, stringifySorted } from '@keelson/core/extend';
import type { Config, Settings } from '@keelson/workflow';

/** The hash of each section of a crew's configuration, by section name. */
export type ConfigDigest = Readonly<Record<string, string>>;

const MAX_LISTED_SECTIONS = 5;

export const hashJson = (value: unknown): string => hash('sha256', stringifySorted(value), 'base64url').slice(0, 16);

/** Omits machine-specific settings: hosts, commands, directories and keys. The task is submitted, not compared. */
export function computeConfigDigest(root: Config, form: 'settings' | 'unresolvedSettings'): ConfigDigest {
  const digests = new Map<Config, ConfigDigest>();
  const computeDigest = (config: Config): ConfigDigest =>
    digests.getOrInsertComputed(config, () => {
      const sections = listSections(config[form]);
      if (config.taskTemplate || config !== root) sections.push(['task', config[form].task ?? null]);
      for (const [id, included] of config.workflows)
        sections.push([`the file of step "${id}"`, computeDigest(included)]);
      return Object.fromEntries(sections.map(([name, value]) => [name, hashJson(value)]));
    });
  return computeDigest(root);
}

function listSections({ runtime = {}, tools = [], agents, steps = [], inputs, output }: Settings): [string, unknown][] {
  const sections: [string, unknown][] = [];
  for (const key of ['llm_provider', 'model', 'price', 'max_tokens', 'concurrency', 'budget'] as const) {
    sections.push([`runtime.${key}`, runtime[key] ?? null]);
  }
  for (const { name, approval, max_results, mcp, extra = {} } of tools) {
    const { base_url: _host, allow_private: _hosts, env: _variables, shell: _command, ...limits } = extra;
    sections.push([`tool "${name}"`, { approval, max_results, isServer: mcp !== undefined, ...limits }]);
  }
  for (const { llm: { provider, model, price } = {}, ...agent } of agents) {
    sections.push([`agent "${agent.id}"`, { ...agent, provider, model, price }]);
  }
  for (const { env = {}, ...step } of steps) {
    const variables = Object.entries(env).map(([name, value]) => [name, value.includes('${{') && value]);
    sections.push([`step "${step.id}"`, { ...step, env: Object.fromEntries(variables) }]);
  }
  if (inputs) sections.push(['inputs', inputs]);
  if (output) sections.push(['output', output]);
  return sections;
}

/** Throws `crew_mismatch` if the submitter's configuration differs from the worker's. */
export function validateConfigDigest(submittedDigest: ConfigDigest, workerDigest: ConfigDigest): void {
  const differingSections = Object.keys({ ...submittedDigest, ...workerDigest }).filter(
    (name) => submittedDigest[name] !== workerDigest[name],
  );
  if (differingSections.length === 0) return;
  throw new KeelsonError(
    'crew_mismatch',
    `The worker's configuration differs from the submitted one in ${formatList(differingSections, MAX_LISTED_SECTIONS)}, so nothing was run. ` +
      'Restart the workers with the same file and model, or use a separate task queue for each crew.',
    { details: { sections: differingSections.slice(0, MAX_LISTED_SECTIONS) } },
  );
}

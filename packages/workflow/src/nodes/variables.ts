import { seal } from '@keelson/core/extend';
import { hashText } from '../checkpoints/fingerprint.ts';
import type { Launch } from '../checkpoints/launches.ts';
import { listAncestors } from '../config/build-plan.ts';
import type { Config } from '../config/config.ts';
import type { NodeDefinition } from '../config/node-definition.ts';
import type { StepContext } from '../config/typed-config.ts';
import { renderText } from '../expressions/template.ts';
import type { OutputFormat } from '../plan/plan.ts';
import { parseOutput } from '../reporting/outputs.ts';
import type { NodeAttempt } from '../scheduler/types.ts';

export type NodeVariables = Omit<StepContext, 'signal'>;

const MAX_CACHED_TEXTS = 1000;
/** A shorter text is cheaper to process again than to cache. */
const MIN_CACHED_CHARS = 64;

/** Every item of a map receives the same texts, so parsing or hashing them for each would take quadratic time. */
const cachesByLaunch = new WeakMap<Launch, Map<string, { value?: unknown; digest?: string }>>();

function getCacheEntry(launch: Launch, text: string) {
  const cache = cachesByLaunch.getOrInsertComputed(launch, () => new Map());
  if (cache.size >= MAX_CACHED_TEXTS) cache.clear();
  return cache.getOrInsertComputed(text, () => ({}));
}

function parseFrozen(text: string): unknown {
  const value = parseOutput(text, 'json');
  return typeof value === 'object' && value !== null ? seal(value) : value;
}

function readValue(launch: Launch, text: string, format: OutputFormat | undefined): unknown {
  if (!format) return text;
  if (text.length < MIN_CACHED_CHARS) return parseFrozen(text);
  const entry = getCacheEntry(launch, text);
  entry.value ??= parseFrozen(text);
  return entry.value;
}

/** Returns `text` if it is short, and otherwise its hash. */
export function getTextDigest(launch: Launch, text: string | null | undefined): string | null {
  if (!text || text.length < MIN_CACHED_CHARS) return text ?? null;
  const entry = getCacheEntry(launch, text);
  entry.digest ??= hashText(text);
  return entry.digest;
}

/** The task of an included file is its own `task.input`, or else that of the run. Empty if there is none. */
export function getTask(config: Config, launch: Launch, attempt?: NodeAttempt): string {
  const { root, taskTemplate, settings } = config;
  if (config === root ? launch.input !== undefined : settings.task?.input === undefined)
    return config === root ? (launch.input as string) : getTask(root, launch);
  if (!taskTemplate) return settings.task?.input ?? '';
  return renderText(taskTemplate, { inputs: readValue(launch, getInputsJson(launch, attempt), 'json') });
}

export const getInputsJson = (launch: Launch, attempt?: NodeAttempt): string =>
  attempt?.workflow?.inputs ?? launch.inputs ?? '{}';

/** The values that the expressions and the function of `node` can read. */
export function createVariables(
  config: Config,
  node: NodeDefinition,
  launch: Launch,
  attempt: NodeAttempt,
): NodeVariables {
  const { inputs, range, feedback, iteration = 1 } = attempt;
  const readOutput = (id: string, output: string) => readValue(launch, output, config.nodes.get(id)?.outputFormat);
  const outputs: [string, unknown][] = [];
  for (const [i, id] of node.depends.concat(listAncestors(config, node) ?? []).entries()) {
    const output = inputs[i];
    if (typeof output === 'string') outputs.push([id, readOutput(id, output)]);
  }
  for (const { id, output } of feedback?.outputs ?? []) outputs.push([id, readOutput(id, output)]);
  return {
    inputs: readValue(launch, getInputsJson(launch, attempt), 'json') as NodeVariables['inputs'],
    outputs: Object.freeze(Object.fromEntries(outputs)),
    item: range && (parseFrozen(range.items) as unknown[])[0],
    index: range?.index,
    task: getTask(config, launch, attempt),
    feedback: feedback ? outputs.at(-1)?.[1] : null,
    iteration,
  };
}

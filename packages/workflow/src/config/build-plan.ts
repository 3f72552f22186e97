import { findReachable } from '../plan/graph.ts';
import type { Plan, PlannedAgent } from '../plan/plan.ts';
import type { Config } from './config.ts';
import type { NodeDefinition } from './node-definition.ts';

const DEFAULT_MAX_RETRIES = 2;
const DEFAULT_ITEM_CONCURRENCY = 100;
const DEFAULT_COMMAND_CONCURRENCY = 16;
/** Without a limit, a chain of functions would take quadratic time. */
const MAX_ANCESTORS = 100;

export interface ToolTraits {
  readonly idempotent?: boolean;
  readonly needsApproval?: unknown;
}

/** Returns the traits of the tools named `toolNames` in `config`, and of those that all of its agents get. */
type TraitsLookup = (config: Config, toolNames: readonly string[]) => readonly ToolTraits[];

const ancestorsByNode = new WeakMap<NodeDefinition, readonly string[]>();

/** The indirect dependencies of a `function` step, nearest first. No other node can read an output that it does not name. */
export function listAncestors({ nodes }: Config, node: NodeDefinition): readonly string[] | undefined {
  if (node.kind !== 'function' || node.depends.length === 0) return undefined;
  const directCount = 1 + node.depends.length;
  return ancestorsByNode.getOrInsertComputed(node, () =>
    [...findReachable(node.id, (id) => nodes.get(id)?.depends ?? [], directCount + MAX_ANCESTORS)].slice(directCount),
  );
}

export function buildPlan(root: Config, getTraits: TraitsLookup): Plan {
  const included = root.crews.slice(1);
  const plans = new Map<Config, Plan>();

  function planCrew(config: Config): Plan {
    const { name, nodes, settings } = config;
    return plans.getOrInsertComputed(config, () => ({
      name,
      concurrency: settings.runtime?.concurrency,
      agents: Array.from(nodes.values(), (node) => planNode(config, node)),
      output: settings.output,
    }));
  }

  function planNode(config: Config, node: NodeDefinition): PlannedAgent {
    const { id, depends, kind, outputFormat, settings } = node;
    const planned: { -readonly [K in keyof PlannedAgent]: PlannedAgent[K] } = {
      id,
      depends,
      ...getPolicy(config, node),
    };
    const { bodies, enclosingLoops, awaitedLoops } = config.loops;
    const workflow = config.workflows.get(id);
    const ancestors = listAncestors(config, node);
    // Absent fields keep the plan of a fixed graph, and its hash, as they are stored in Temporal histories.
    if (kind !== 'agent') planned.isStep = true;
    if (outputFormat) planned.outputFormat = outputFormat;
    if (ancestors?.length) planned.ancestors = ancestors;
    if (awaitedLoops.has(id)) planned.awaitedLoops = awaitedLoops.get(id);
    if (enclosingLoops.has(id)) planned.loops = enclosingLoops.get(id);
    if (workflow) planned.workflow = included.indexOf(workflow);
    if (settings.repeat) {
      const { from = id, max_iterations: maxIterations } = settings.repeat;
      planned.repeat = { from, body: bodies.get(id) ?? [], maxIterations };
    }
    if (node.forEach) {
      planned.concurrency =
        settings.concurrency ?? (kind === 'run' ? DEFAULT_COMMAND_CONCURRENCY : DEFAULT_ITEM_CONCURRENCY);
    }
    return planned;
  }

  function getPolicy(config: Config, { id, kind, settings }: NodeDefinition) {
    if (kind === 'agent') {
      const { tools = [], restart = 'one_for_one', max_retries: maxRetries = DEFAULT_MAX_RETRIES } = settings;
      const traits = getTraits(config, tools);
      const idempotent = traits.every((tool) => tool.idempotent);
      return { restart, maxRetries, idempotent, needsApproval: traits.some((tool) => tool.needsApproval) };
    }
    const workflow = config.workflows.get(id);
    const parts: readonly ToolTraits[] = workflow
      ? planCrew(workflow).agents
      : [{ idempotent: settings.idempotent || kind === 'approval', needsApproval: kind === 'approval' }];
    const idempotent = parts.every((part) => part.idempotent);
    const needsApproval = parts.some((part) => part.needsApproval);
    return { restart: 'never' as const, maxRetries: 0, idempotent, needsApproval };
  }

  return included.length > 0 ? { ...planCrew(root), workflows: included.map(planCrew) } : planCrew(root);
}

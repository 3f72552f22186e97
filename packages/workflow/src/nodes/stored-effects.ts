import { type Checkpoint, loadCheckpoints, type SideEffect, type StoredCheckpoint } from '../checkpoints/checkpoint.ts';
import type { Launch } from '../checkpoints/launches.ts';
import { openStoredSession } from '../checkpoints/stored-session.ts';
import type { AgentSettings } from '../config/schema.ts';
import type { NodeResources } from './node-resources.ts';
import { findSideEffect, type SessionState } from './side-effects.ts';

/** Loaded once for each launch, because the scheduler tracks the side effects that occur afterwards. */
const downstreamEffectsByLaunch = new WeakMap<Launch, Promise<ReadonlyMap<string, SideEffect>>>();

/**
 * Returns the side effect that resetting `agent` would repeat: its own, or that of a dependent, which would run again
 * on a different output. Unlike the scheduler, the store also covers previous launches.
 */
export async function findResetConflict(
  resources: NodeResources,
  launch: Launch,
  agent: AgentSettings,
  checkpoint: Checkpoint,
): Promise<SideEffect | undefined> {
  const ownEffect = await loadSideEffect(resources, agent, checkpoint);
  if (ownEffect || checkpoint.output === undefined) return ownEffect;
  const downstreamEffects = downstreamEffectsByLaunch.getOrInsertComputed(launch, () =>
    loadDownstreamEffects(resources.root, launch),
  );
  downstreamEffects.catch(() => downstreamEffectsByLaunch.delete(launch));
  return (await downstreamEffects).get(checkpoint.path?.[0] ?? agent.id);
}

/** Returns a side effect of a node that has a checkpoint in the run, and is no longer in the crew. */
export async function findRemovedAgentEffect(root: NodeResources, launch: Launch): Promise<SideEffect | undefined> {
  const { agents, tools: toolSettings = [] } = root.config.settings;
  // Its settings are unknown. Use the tools of the other agents, except those that need a connection.
  const tools = new Set(agents.flatMap((agent) => agent.tools ?? []));
  for (const { name, mcp } of toolSettings) if (mcp) tools.delete(name);
  for (const name of root.config.mcpFiles.keys()) tools.delete(name);
  for (const [key, checkpoint] of await loadCheckpoints(await root.memory(), launch.runId)) {
    const node = root.findNode(checkpoint.path ?? [key])?.node;
    // Adding or removing `for_each` changes the key too.
    const isItem = checkpoint.path !== undefined && key.endsWith(']') && !key.endsWith(node?.id ?? key);
    if (node && isItem === (node.forEach !== undefined)) continue;
    const effect = await loadSideEffect(root, { id: key, tools: [...tools] }, checkpoint);
    const priorEffect = 'priorEffect' in checkpoint ? checkpoint.priorEffect : undefined;
    if (effect ?? priorEffect) return effect ?? priorEffect;
  }
  return undefined;
}

/** Returns a side effect of the checkpoint's own session or step. */
export async function loadSideEffect(
  resources: NodeResources,
  agent: Pick<AgentSettings, 'id' | 'tools'>,
  checkpoint: StoredCheckpoint,
): Promise<SideEffect | undefined> {
  const tool =
    checkpoint.output === undefined && 'sessionId' in checkpoint
      ? findSideEffect(await loadSessionState(resources, checkpoint), await resources.loadTools(agent))
      : checkpoint.effect;
  return tool === undefined ? undefined : { agent: agent.id, tool };
}

export async function loadSessionState(resources: NodeResources, { sessionId }: Checkpoint): Promise<SessionState> {
  const session = openStoredSession(await resources.memory(), sessionId);
  return { messages: await session.messages(), approvals: await session.approvals() };
}

/** Maps each root node to a stored side effect of that node, or of a direct or transitive dependent. */
async function loadDownstreamEffects(root: NodeResources, launch: Launch): Promise<Map<string, SideEffect>> {
  const effects = new Map<string, SideEffect>();
  for (const [key, checkpoint] of await loadCheckpoints(await root.memory(), launch.runId)) {
    const [rootId = key] = checkpoint.path ?? [];
    const resolved = root.findNode(checkpoint.path ?? [key]);
    const effect = resolved && (await loadSideEffect(resolved.resources, resolved.node.settings, checkpoint));
    if (effect) effects.set(rootId, effect);
  }
  // A map's iterator visits later additions.
  for (const [id, effect] of effects) {
    for (const dependency of root.config.nodes.get(id)?.depends ?? []) effects.set(dependency, effect);
  }
  return effects;
}

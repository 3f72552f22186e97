import { v4 as uuid } from 'uuid';
import { type Checkpoint, getRunScope } from '../checkpoints/checkpoint.ts';
import type { Fingerprint } from '../checkpoints/fingerprint.ts';
import type { Launch } from '../checkpoints/launches.ts';
import type { AgentSettings } from '../config/schema.ts';
import type { NodeResources } from './node-resources.ts';
import { hasMutation } from './side-effects.ts';
import { loadSessionState, loadSideEffect } from './stored-effects.ts';

interface SuccessorInput {
  readonly agent: AgentSettings;
  readonly fingerprint: Fingerprint;
  readonly freshStart: string | undefined;
  /** The agent's stored checkpoint, which does not match `fingerprint` or `freshStart`. */
  readonly previous: Checkpoint | undefined;
  readonly path: Checkpoint['path'];
}

/** Returns the checkpoint that replaces `previous`: a new session, or the finished one if a change was reverted. */
export async function createSuccessor(
  resources: NodeResources,
  launch: Launch,
  { agent, fingerprint, freshStart, previous, path }: SuccessorInput,
): Promise<Checkpoint> {
  const successor = {
    fingerprint: fingerprint.digest,
    freshStart,
    sessionId: `${getRunScope(launch.runId)}:${uuid()}`,
    fingerprintVersion: fingerprint.version,
    path,
    outputFormat: agent.output_schema && ('json' as const),
  };
  if (!previous) return { ...successor, priorEffect: launch.removedAgentEffect };

  const effect = await loadSideEffect(resources, agent, previous);
  const priorEffect = effect ?? previous.priorEffect ?? launch.removedAgentEffect;
  if (previous.output !== undefined)
    return { ...successor, priorEffect, superseded: effect && previous.sessionId ? previous : undefined };

  const { superseded } = previous;
  const isRestorable =
    superseded && !hasMutation(await loadSessionState(resources, previous), await resources.loadTools(agent));
  if (!isRestorable) return { ...successor, priorEffect };
  return !freshStart && fingerprint.matches(superseded) ? superseded : { ...successor, priorEffect, superseded };
}

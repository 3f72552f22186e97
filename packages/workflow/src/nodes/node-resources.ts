import type { AgentBuilder, AnyTool, Memory } from '@keelson/core';
import type { Fingerprint, PromptParts } from '../checkpoints/fingerprint.ts';
import type { Config } from '../config/config.ts';
import type { NodeDefinition } from '../config/node-definition.ts';
import type { AgentSettings } from '../config/schema.ts';
import type { StepFunction } from '../config/typed-config.ts';
import type { Plan } from '../plan/plan.ts';

export interface ResolvedNode {
  readonly node: NodeDefinition;
  /** Those of the file that defines `node`. */
  readonly resources: NodeResources;
}

/** What an attempt needs from its crew. `Crew` implements it. */
export interface NodeResources {
  readonly config: Config;
  /** Those of the crew that is run. */
  readonly root: NodeResources;
  readonly redact: (text: string) => string;
  plan(): Plan;
  memory(): Promise<Memory>;
  /** `path` has the ids of the enclosing `workflow` steps, then that of the node. */
  findNode(path: readonly string[]): ResolvedNode | undefined;
  /** Like `findNode`, but throws if there is none. */
  resolveNode(path: readonly string[]): ResolvedNode;
  getFunction(name: string): StepFunction;
  loadTools(agent: Pick<AgentSettings, 'tools'>): Promise<AnyTool[]>;
  createAgentBuilder(
    agent: AgentSettings,
    tools: readonly AnyTool[],
    memory: Memory,
    runId: string,
    system: string,
  ): AgentBuilder<true>;
  computeFingerprint(agent: AgentSettings, prompt: PromptParts, revisions: readonly string[]): Fingerprint;
}

import type { Approval, Memory } from '@keelson/core';

/** A call to a tool that is not idempotent. */
export interface SideEffect {
  readonly agent: string;
  readonly tool: string;
}

/** The stored state of one agent in one run, under its task's key in the run's scope. */
export interface Checkpoint {
  /** The ids of the enclosing `workflow` steps, then that of the node. Absent if the key is that id. */
  readonly path?: readonly string[];
  /** The hash of its definition and inputs. */
  readonly fingerprint: string;
  /** Absent in version 1, which hashed the text of the prompts. */
  readonly fingerprintVersion?: number;
  readonly sessionId: string;
  /** Identifies the reset that created the session, so that a redelivered attempt resets only once. */
  readonly freshStart?: string;
  /** Set when the agent has finished. */
  readonly output?: string;
  /** Absent for plain text. */
  readonly outputFormat?: 'json';
  /** The name of a non-idempotent tool that the finished agent called. */
  readonly effect?: string;
  /** Set when the agent has finished, if it or a transitive dependency may have changed external state. */
  readonly revision?: string;
  /** A side effect of an earlier session in this run, which this session could repeat. */
  readonly priorEffect?: SideEffect;
  /** The finished checkpoint that this one replaced. Kept until this one finishes, so that a change can be reverted. */
  readonly superseded?: Checkpoint;
}

/** The stored state of one step. `effect` is set before a step that is not idempotent starts. */
export interface StepCheckpoint
  extends Pick<Checkpoint, 'path' | 'fingerprint' | 'output' | 'outputFormat' | 'effect' | 'revision'> {
  readonly kind: 'step';
  /** Distinguishes two executions that have the same fingerprint. */
  readonly executionId?: string;
  /** It ended with an error. With `effect` and neither this nor `output`, its outcome is unknown. */
  readonly hasFailed?: true;
  /** The open approval, for the execution that has `fingerprint`. */
  readonly request?: { readonly fingerprint: string; readonly agent: string; readonly approval: Approval };
}

export type StoredCheckpoint = Checkpoint | StepCheckpoint;

export async function loadCheckpoints(memory: Memory, runId: string): Promise<Map<string, StoredCheckpoint>> {
  const stored = await memory.list(getRunScope(runId));
  return new Map(stored.map(({ key, value }) => [key, value as unknown as StoredCheckpoint]));
}

export const getRunScope = (runId: string): string => `workflow:${runId}`;

export type RestartPolicy = 'one_for_one' | 'rest_for_one' | 'one_for_all' | 'never';

/**
 * How to read the text of an output. `json`: an agent's structured output, or a list of results. `value`: the JSON of
 * a step's value. `command`: the JSON of a command's result.
 */
export type OutputFormat = 'json' | 'value' | 'command';

/** A node of a plan: an agent or a step. */
export interface PlannedAgent {
  readonly id: string;
  /** Those in `depends`, then those that its expressions refer to. */
  readonly depends: readonly string[];
  readonly restart: RestartPolicy;
  readonly maxRetries: number;
  /** Whether it is known to be safe to cancel and to execute again. */
  readonly idempotent: boolean;
  /** Whether it is a gate, or any of its tools may require approval. */
  readonly needsApproval: boolean;
  readonly isStep?: true;
  /** Absent for plain text. */
  readonly outputFormat?: OutputFormat;
  /** Indirect dependencies whose outputs it also receives. */
  readonly ancestors?: readonly string[];
  /** The last nodes of the loops that contain one of its dependencies, and do not contain it. */
  readonly awaitedLoops?: readonly string[];
  /** The last nodes of the loops that contain it, innermost first. */
  readonly loops?: readonly string[];
  /** Set on the last node of a loop. `body` includes `from` and this node. */
  readonly repeat?: { readonly from: string; readonly body: readonly string[]; readonly maxIterations: number };
  /** Set if it has `for_each`: the limit on its items that are in progress. */
  readonly concurrency?: number;
  /** Set on a `workflow` step: an index into `workflows` of the root plan. */
  readonly workflow?: number;
}

/** A crew's acyclic dependency graph. It is plain JSON, and contains no prompt, host or key. */
export interface Plan {
  readonly name: string;
  readonly concurrency?: number;
  readonly agents: readonly PlannedAgent[];
  /** The id of the node whose output is that of the crew. */
  readonly output?: string;
  /** The plan of each file that is included at any depth. */
  readonly workflows?: readonly Plan[];
}

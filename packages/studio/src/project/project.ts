import type { Agent, Memory } from '@keelson/core';
import type { Config, Runtime } from '@keelson/workflow';

export interface ProjectCrew {
  readonly config: Config;
  /** Writes to `memory`, and records traces. */
  readonly runtime: Runtime;
  readonly memory: Memory;
}

/** What the studio shows. A reload replaces the whole object, and leaves the stores of the previous one open. */
export interface Project {
  readonly name: string;
  /** Where evaluations are found and tests are saved. Absent if the studio must not use the file system. */
  readonly directory: string | undefined;
  readonly isReadOnly: boolean;
  /** By a unique name. Each records traces. The agents of an `agents.yaml` are here too, for use outside their crew. */
  readonly agents: ReadonlyMap<string, Agent>;
  /** By agent name: the module that exports it, and the keys that lead to it from the module's namespace. */
  readonly agentExports: ReadonlyMap<string, { readonly file: string; readonly path: readonly string[] }>;
  readonly crews: readonly ProjectCrew[];
  /** By id: the distinct stores of the agents and crews. There is at least one, and the first is the default. */
  readonly stores: ReadonlyMap<string, Memory>;
  /** The module's other exports, by name, such as knowledge bases. */
  readonly exports: Readonly<Record<string, unknown>>;
  /** Replaces the keys that the project knows of. The handler applies it to every JSON response. */
  redact(text: string): string;
}

/** The latest project that loaded, and the error of a later attempt. */
export interface ProjectState {
  readonly project: Project;
  readonly revision: number;
  readonly loadError?: string;
}

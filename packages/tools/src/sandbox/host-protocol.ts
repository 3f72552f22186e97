import type { PathRules } from './path-rules.ts';
import type { Programs } from './programs.ts';

/** The operations of the host process. */
export interface HostOperations {
  /** Returns the socket of the proxy on Linux. `temporaryDirectory` is removed when the host exits. */
  initialize(programs: Programs, temporaryDirectory: string): Promise<string | undefined>;
  /** Returns a shell command that runs `script` in the sandbox. `commandId` must be unguessable. */
  wrap(commandId: string, script: string, rules: PathRules, hosts: readonly string[]): Promise<string>;
  /** Returns what the sandbox has denied the command since the last call. */
  takeDenials(commandId: string): Promise<string[]>;
  /** Cleans up after a command that has ended, and returns its remaining denials. */
  release(commandId: string): Promise<string[]>;
}

export interface HostRequest {
  readonly id: number;
  readonly operation: keyof HostOperations;
  readonly args: unknown[];
}

export interface HostResponse {
  readonly id: number;
  readonly result?: unknown;
  readonly error?: string;
}

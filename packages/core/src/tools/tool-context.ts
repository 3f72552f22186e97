import type { CancellationSource } from '../common/cancellation.ts';
import type { AssistantMessage, CallLocation, Message, Source } from '../types/message.ts';
import type { RunState } from '../types/run-state.ts';
import type { ExecutableCall } from './prepare-call.ts';
import type { ToolContext } from './tool.ts';

/** The key under which a tool's context holds the `ParentRun` for sub-agents. */
export const PARENT_RUN = Symbol.for('keelson.caller');

interface KeySource {
  readonly id: string;
  readonly messages: readonly Message[];
}

/** What this layer knows of a `ParentRun`. */
interface ParentHandle {
  /** The citations of the sub-agents that the call has run. */
  readonly sources: readonly Source[] | undefined;
}

export interface ToolContextSource {
  readonly view: RunState;
  readonly config: { readonly workingDirectory?: string };
  readonly log: KeySource;
  createParentRun(executable: ExecutableCall, location: CallLocation): ParentHandle;
}

export class CallContext implements ToolContext {
  // Both are expensive and rarely read, so they are getters. They are own properties, so `{ ...context }` copies them.
  static readonly #SIGNAL = {
    enumerable: true,
    get(this: CallContext) {
      return this.#cancellation.signal;
    },
  };
  static readonly #IDEMPOTENCY_KEY = {
    enumerable: true,
    get(this: CallContext) {
      const { position, index } = this.#location;
      const { idempotencyId = this.#log.id } = this.#log.messages[position] as AssistantMessage;
      return `${idempotencyId}-${position}-${index}`;
    },
  };

  declare readonly signal: AbortSignal;
  declare readonly idempotencyKey: string;
  readonly workingDirectory: string;
  readonly sessionId: string | undefined;
  readonly context: unknown;
  readonly onProgress: ToolContext['onProgress'];
  readonly answer: ToolContext['answer'];
  readonly [PARENT_RUN]: ParentHandle;
  readonly #cancellation: CancellationSource;
  readonly #log: KeySource;
  readonly #location: CallLocation;

  constructor(
    source: ToolContextSource,
    executable: ExecutableCall,
    location: CallLocation,
    cancellation: CancellationSource,
    onProgress: ToolContext['onProgress'],
  ) {
    this.workingDirectory = source.config.workingDirectory ?? globalThis.process?.cwd?.() ?? '/';
    this.sessionId = source.view.sessionId;
    this.context = source.view.context;
    this.onProgress = onProgress;
    this.answer = executable.answer;
    this[PARENT_RUN] = source.createParentRun(executable, location);
    this.#cancellation = cancellation;
    this.#log = source.log;
    this.#location = location;
    Object.defineProperty(this, 'signal', CallContext.#SIGNAL);
    Object.defineProperty(this, 'idempotencyKey', CallContext.#IDEMPOTENCY_KEY);
  }
}

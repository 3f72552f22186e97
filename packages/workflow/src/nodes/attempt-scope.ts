import { KeelsonError, type Usage } from '@keelson/core';
import type { Launch } from '../checkpoints/launches.ts';
import { parseDurationMs } from '../config/duration.ts';
import type { NodeDefinition } from '../config/node-definition.ts';
import { renderText } from '../expressions/template.ts';
import type { AttemptEvent, NodeAttempt } from '../scheduler/types.ts';
import type { NodeResources } from './node-resources.ts';
import { createVariables, type NodeVariables } from './variables.ts';

export interface AttemptOptions {
  readonly onEvent?: (event: AttemptEvent) => void;
  /** Streams responses, and emits `text-delta` events. */
  readonly stream?: boolean;
  /** The limit on attempts for the items of a map. If there are more items, each attempt runs a range of them. */
  readonly maxRanges?: number;
}

/** The inputs of one attempt, its cancellation and timeout, and what it has consumed. */
export class AttemptScope {
  /** Those of the file that defines `node`. */
  readonly resources: NodeResources;
  readonly node: NodeDefinition;
  readonly launch: Launch;
  readonly attempt: NodeAttempt;
  readonly options: AttemptOptions;
  usage: Usage | undefined;
  /** The name of a non-idempotent tool or step that it has executed. */
  effect: string | undefined;
  #controller: AbortController | undefined;
  #variables: NodeVariables | undefined;
  #startedAt = performance.now();
  #timer: NodeJS.Timeout | undefined;
  #rejectPending: (() => void) | undefined;

  constructor(root: NodeResources, launch: Launch, attempt: NodeAttempt, options: AttemptOptions) {
    const { resources, node } = root.resolveNode(attempt.path ?? [attempt.agent]);
    this.resources = resources;
    this.node = node;
    this.launch = launch;
    this.attempt = attempt;
    this.options = options;
  }

  /** The key of its checkpoint. */
  get key(): string {
    return this.attempt.key ?? this.attempt.agent;
  }

  /** What a checkpoint stores to identify its node. Absent if that is `key`. */
  get storedPath(): readonly string[] | undefined {
    return this.attempt.path ?? (this.attempt.key === undefined ? undefined : [this.node.id]);
  }

  get variables(): NodeVariables {
    this.#variables ??= createVariables(this.resources.config, this.node, this.launch, this.attempt);
    return this.#variables;
  }

  get signal(): AbortSignal {
    this.#controller ??= new AbortController();
    return this.#controller.signal;
  }

  /** A `KeelsonError` after a timeout, another error after a cancellation, and otherwise `undefined`. */
  get abortReason(): unknown {
    return this.#controller?.signal.reason;
  }

  get elapsedMs(): number {
    return performance.now() - this.#startedAt;
  }

  /** Returns the setting at `path` with its expressions replaced. `text` is the setting as it is written. */
  renderSetting<Text extends string | undefined>(path: string, text: Text): string | Text {
    const template = this.node.templates?.get(path);
    return template ? renderText(template, this.variables) : text;
  }

  /** Starts the node's `timeout`, or what remains of that of an enclosing `workflow` step if it ends sooner. */
  startTimeout(): void {
    this.clearTimeout();
    this.#startedAt = performance.now();
    const { id, kind, settings } = this.node;
    const { usedMs = 0, workflow } = this.attempt;
    const timeoutMs = parseDurationMs(settings.timeout) ?? Number.POSITIVE_INFINITY;
    const untilDeadlineMs = (workflow?.deadline ?? Number.POSITIVE_INFINITY) - Date.now();
    const remainingMs = Math.min(timeoutMs - usedMs, untilDeadlineMs);
    if (remainingMs === Number.POSITIVE_INFINITY) return;
    const [subject, noun] = kind === 'agent' ? ['Agent', 'agent'] : ['Step', 'step'];
    const message =
      remainingMs === untilDeadlineMs
        ? 'The enclosing workflow step exceeded its timeout. Increase timeout for that step.'
        : `${subject} "${id}" exceeded its timeout of ${timeoutMs / 1000} s. Increase timeout for this ${noun}.`;
    if (untilDeadlineMs <= 0) this.abort(new KeelsonError('timeout', message));
    else this.#timer = setTimeout(() => this.abort(new KeelsonError('timeout', message)), Math.max(1, remainingMs));
  }

  clearTimeout(): void {
    clearTimeout(this.#timer);
  }

  abort(reason?: KeelsonError): void {
    this.#controller ??= new AbortController();
    this.#controller.abort(reason);
    this.#rejectPending?.();
  }

  throwIfAborted(): void {
    this.#controller?.signal.throwIfAborted();
  }

  /** An operation that ignores `signal`, such as the start of an MCP server, must not delay a cancellation. */
  raceAbort<T>(operation: () => Promise<T>): Promise<T> {
    this.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    this.#rejectPending = reject;
    operation().then((value) => {
      this.#rejectPending = undefined;
      resolve(value);
    }, reject);
    return promise;
  }
}

import { v4 as uuid } from 'uuid';
import type { Spending } from '../budget/budget.ts';
import { StoredBalance } from '../budget/stored-balance.ts';
import { CancellationSource } from '../common/cancellation.ts';
import { createInputError } from '../common/errors.ts';
import { validateNumber, validateOptionNames, validateSignal } from '../common/options.ts';
import { type Input, toUserMessage } from '../messages/input.ts';
import type { AgentEvent } from '../middleware/events.ts';
import {
  createResolution,
  initializeFromMessage,
  initializeFromResolution,
  initializeResume,
} from '../run/initializers.ts';
import { type LocalTurn, LocalTurns } from '../run/local-turns.ts';
import { awaitOutput, type Run, type RunArguments, type RunOptions, type SayOptions } from '../run/run.ts';
import type { SessionHooks } from '../run/session-hooks.ts';
import { type RunRequest, SESSION_RUN_OPTIONS } from '../run/start-run.ts';
import type { Infer, Schema } from '../schema/schema.ts';
import { hasRecentHolder } from '../session/lease-record.ts';
import { readMetadata, updateMetadata } from '../session/metadata.ts';
import type { SessionManager } from '../session/session-manager.ts';
import { listSubagentSessionIds } from '../session/subagent-sessions.ts';
import type { Memory } from '../storage/memory.ts';
import { approvalHandler } from '../suspension/approval.ts';
import { parseDecision } from '../suspension/decision.ts';
import { inputHandler } from '../suspension/input-request.ts';
import { APPROVAL_KIND, INPUT_KIND, listOpen, listSuspensions, removeFromIndex } from '../suspension/records.ts';
import type { Approval } from '../types/approval.ts';
import type { JsonObject } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import type { InputRequest, Suspension } from '../types/suspension.ts';
import { createTurnWatcher } from './turn-watcher.ts';

export interface ApproveOptions<S extends Schema = Schema> extends RunOptions<S> {
  /** Replaces the call's arguments. They are validated and guarded again. */
  readonly arguments?: JsonObject;
  readonly by?: string;
}

export interface RejectOptions<S extends Schema = Schema> extends RunOptions<S> {
  /** Sent to the model. */
  readonly reason?: string;
  readonly by?: string;
}

interface ListOptions {
  readonly all?: boolean;
}

/** What a session needs of its agent. */
export interface SessionHost {
  readonly memory: Memory;
  startRun<Output>(request: Omit<RunRequest, 'config' | 'emitter'>): Run<Output>;
  getSessionHooks(): readonly SessionHooks[];
}

const SAY_OPTIONS = [...SESSION_RUN_OPTIONS, 'messageId', 'whenBusy'];

const loadTurnControl = () => import('../run/turn-control.ts');

/** A handle to one stored conversation. All of its state is in the agent's memory. */
export class Session<Context = unknown> {
  readonly id: string;
  readonly #sessions: SessionManager;
  readonly #host: SessionHost;

  constructor(id: string, sessions: SessionManager, host: SessionHost) {
    if (typeof id !== 'string' || id === '') {
      throw createInputError('A session id must be a non-empty string. Use sessionAuto() for a new id.');
    }
    this.id = id;
    this.#sessions = sessions;
    this.#host = host;
  }

  get memory(): Memory {
    return this.#host.memory;
  }

  say<const S extends Schema>(input: Input, ...[options]: RunArguments<SayOptions<S>, Context>): Run<Infer<S>> {
    return this.#say(input, options);
  }

  stream(input: Input, ...[options]: RunArguments<SayOptions, Context>): AsyncIterable<AgentEvent> {
    return this.#say(input, options).events();
  }

  sayStructured<T = never, const S extends Schema = Schema<T>>(
    input: Input,
    schema: S,
    ...[options]: RunArguments<Omit<SayOptions, 'schema'>, Context>
  ): Promise<NoInfer<[T] extends [never] ? Infer<S> : T>> {
    return awaitOutput(this.#say(input, { ...options, schema: schema ?? null }));
  }

  /**
   * Continues from the end of the log. If that is a final response, returns it without calling the model. It then answers
   * the inputs that a crashed process left waiting.
   */
  resume<const S extends Schema>(...[options]: RunArguments<RunOptions<S>, Context>): Run<Infer<S>> {
    return this.#startRun(options, () => initializeResume);
  }

  /** Executes the call and continues the turn. */
  approve<const S extends Schema>(id: string, ...[options]: RunArguments<ApproveOptions<S>, Context>): Run<Infer<S>> {
    const { arguments: edited, by, ...runOptions }: ApproveOptions = options ?? {};
    return this.#startRun(runOptions, () => {
      validateOptionNames('approve()', options, ['arguments', 'by', ...SESSION_RUN_OPTIONS]);
      return initializeFromResolution(
        createResolution(approvalHandler, id, parseDecision({ approved: true, arguments: edited, by })),
      );
    });
  }

  reject<const S extends Schema>(id: string, ...[options]: RunArguments<RejectOptions<S>, Context>): Run<Infer<S>> {
    const { reason, by, ...runOptions }: RejectOptions = options ?? {};
    return this.#startRun(runOptions, () => {
      validateOptionNames('reject()', options, ['reason', 'by', ...SESSION_RUN_OPTIONS]);
      return initializeFromResolution(
        createResolution(approvalHandler, id, parseDecision({ approved: false, reason, by })),
      );
    });
  }

  /**
   * Answers a call to a tool that has no `execute`, or the prompt of `needsInput()`, and continues the turn.
   *
   * @example await session.submitResult(inputRequests[0].id, { city: 'Oslo' });
   */
  submitResult<const S extends Schema>(
    id: string,
    result: unknown,
    ...[options]: RunArguments<RunOptions<S>, Context>
  ): Run<Infer<S>> {
    return this.#startRun(options, () => initializeFromResolution(createResolution(inputHandler, id, result)));
  }

  /** Lists the pending approvals or, with `all`, also the decided and expired ones. Those of sub-agents are included. */
  approvals(options?: ListOptions): Promise<Approval[]> {
    return this.#listSuspensions('approvals()', APPROVAL_KIND, options);
  }

  /** Lists the pending input requests or, with `all`, also the answered and expired ones. */
  inputRequests(options?: ListOptions): Promise<InputRequest[]> {
    return this.#listSuspensions('inputRequests()', INPUT_KIND, options);
  }

  /** Aborts the running turn, in whichever process it runs. Resolves once it has ended, to whether there was one. */
  async stop(): Promise<boolean> {
    const turn = this.#getFirstLocalTurn();
    return (await loadTurnControl()).stopTurn(this.#sessions, this.id, turn);
  }

  /**
   * Gives the events of the running turn from its start, in whichever process it runs. It ends after `finish` or `error`,
   * or at once if there is no turn. Exiting the loop does not abort the turn.
   *
   * @example for await (const event of session.watch()) if (event.type === 'text-delta') show(event.text);
   */
  watch(options: { readonly signal?: AbortSignal } = {}): AsyncIterable<AgentEvent> {
    validateOptionNames('watch()', options, ['signal']);
    validateSignal(options.signal);
    const turn = this.#getFirstLocalTurn();
    return createTurnWatcher(
      async (cancellation) => (await loadTurnControl()).watchTurn(this.#sessions, this.id, turn, cancellation),
      options.signal,
    );
  }

  /** Whether a turn is running in any process. A turn whose process has died counts for up to 10 seconds. */
  async isRunning(): Promise<boolean> {
    return this.#getFirstLocalTurn() !== undefined || hasRecentHolder(this.#sessions.memory, this.id);
  }

  /** Resolves once a turn is running, or the log has more than `messageCount` messages: by default, more than it has now. */
  async waitForTurn(options: { readonly signal?: AbortSignal; readonly messageCount?: number } = {}): Promise<void> {
    validateOptionNames('waitForTurn()', options, ['signal', 'messageCount']);
    validateSignal(options.signal);
    validateNumber('messageCount', options.messageCount, { min: 0 });
    const cancellation = new CancellationSource();
    const unlink = options.signal && cancellation.linkTo(options.signal);
    try {
      const messageCount = options.messageCount ?? (await this.messages()).length;
      await (await loadTurnControl()).waitForTurn(this.#sessions, this.id, messageCount, cancellation);
    } finally {
      unlink?.();
    }
  }

  /**
   * Resolves to a new session with the first `at` messages: by default, all of them.
   *
   * @example await (await session.fork({ at: 4 })).say('An edited third question');
   */
  async fork(options: { readonly at?: number; readonly id?: string } = {}): Promise<Session<Context>> {
    validateOptionNames('fork()', options, ['at', 'id']);
    const { at, id = uuid() } = options;
    validateNumber('at of fork()', at, { min: 0 });
    const fork = new Session<Context>(id, this.#sessions, this.#host);
    await (await import('../run/fork.ts')).forkSession(this.#sessions, this.id, id, at, this.#host.getSessionHooks());
    return fork;
  }

  getMetadata(): Promise<JsonObject> {
    return readMetadata(this.#sessions.memory, this.id);
  }

  /**
   * Merges `patch` into the metadata, and resolves to the result. `null` removes a key.
   *
   * @example await session.setMetadata({ title: 'Refund of order 1001' });
   */
  setMetadata(patch: JsonObject): Promise<JsonObject> {
    return updateMetadata(this.#sessions.memory, this.id, patch);
  }

  messages(): Promise<readonly Message[]> {
    return this.#sessions.memory.messages(this.id);
  }

  /** Returns the amount charged to this session's `per: 'session'` budget. */
  spending(): Promise<Spending> {
    return StoredBalance.forSession(this.#sessions.memory, this.id).read();
  }

  resetSpending(): Promise<void> {
    return StoredBalance.forSession(this.#sessions.memory, this.id).reset();
  }

  /** Waits for any turn in progress, then removes the messages, suspensions, values and the logs of sub-agents. */
  delete(): Promise<void> {
    const { memory } = this.#sessions;
    return this.#sessions.deleteExclusively(this.id, async () => {
      for (const { beforeDelete } of this.#host.getSessionHooks()) await beforeDelete?.(this.id);
      for (const id of [...(await listSubagentSessionIds(memory, this.id)), this.id]) {
        const open = await listOpen(memory, id, [APPROVAL_KIND, INPUT_KIND]);
        await memory.delete(id);
        for (const record of open) await removeFromIndex(memory, record);
      }
    });
  }

  #say<Output>(input: Input, options: SayOptions | undefined): Run<Output> {
    return this.#startRun(options, (run) => initializeFromMessage(run, toUserMessage(input), options), SAY_OPTIONS);
  }

  #startRun<Output>(
    options: RunOptions | undefined,
    createInitializer: RunRequest['createInitializer'],
    optionNames?: readonly string[],
  ): Run<Output> {
    return this.#host.startRun({ sessionId: this.id, options, createInitializer, optionNames });
  }

  /** Reads the turn at once, because the function that uses it is loaded first. */
  #getFirstLocalTurn(): LocalTurn | undefined {
    const turns = LocalTurns.get(this.#sessions).list(this.id);
    return turns.find(({ leaseNumber }) => leaseNumber !== undefined) ?? turns[0];
  }

  async #listSuspensions<T extends Suspension>(subject: string, kind: string, options: ListOptions = {}): Promise<T[]> {
    validateOptionNames(subject, options, ['all']);
    return listSuspensions<T>(this.#sessions.memory, this.id, [kind], options.all);
  }
}

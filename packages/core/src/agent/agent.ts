import { EventEmitter } from 'eventemitter3';
import { v4 as uuid } from 'uuid';
import type { Spending } from '../budget/budget.ts';
import { StoredBalance } from '../budget/stored-balance.ts';
import { createInputError, KeelsonError } from '../common/errors.ts';
import { isObject } from '../common/json.ts';
import { validateEventType } from '../common/listeners.ts';
import { validateOptionNames } from '../common/options.ts';
import { formatList } from '../common/text.ts';
import { type Input, toUserMessage } from '../messages/input.ts';
import { type AgentEvent, EVENT_TYPES, type EventOf } from '../middleware/events.ts';
import { validateProvider } from '../model/wrap-provider.ts';
import { type AgentConfig, GET_CONFIG } from '../run/config.ts';
import { collectSessionHooks } from '../run/handoff.ts';
import { initializeFromHistory, initializeFromMessage, initializeSubagent } from '../run/initializers.ts';
import { getParentRun } from '../run/parent-run.ts';
import { awaitOutput, type ExecuteOptions, type Run, type RunArguments, type RunOptions } from '../run/run.ts';
import { type RunRequest, startRun } from '../run/start-run.ts';
import type { Infer, Schema } from '../schema/schema.ts';
import { listSessions, type SessionList, type SessionListOptions } from '../session/session-list.ts';
import { SessionManager } from '../session/session-manager.ts';
import type { Memory } from '../storage/memory.ts';
import { APPROVAL_KIND, findPending, INPUT_KIND, listPending } from '../suspension/records.ts';
import type { AnyTool, Tool } from '../tools/tool.ts';
import type { Approval, PendingApproval } from '../types/approval.ts';
import type { Message } from '../types/message.ts';
import type { Provider } from '../types/provider.ts';
import type { ContextConsumer } from '../types/run-state.ts';
import type { InputRequest, PendingInputRequest } from '../types/suspension.ts';
import { type AgentBuilder, createBuilder } from './builder.ts';
import { DEFAULT_SESSION_ID, DefaultSessionGuard } from './default-session.ts';
import { Session, type SessionHost } from './session.ts';
import { createSubagentTool, type SubagentInput, type SubagentOptions, type SubagentOutput } from './subagent-tool.ts';
import { normalizeSystemPrompt } from './validation.ts';

/** A conversation whose last message is the input. */
type History = readonly Message[] | { readonly messages: readonly Message[] };

/** The key of the method that copies an agent. */
export const WITH_CONFIG = Symbol.for('keelson.with-config');

export class Agent<Context = unknown> implements ContextConsumer<Context> {
  declare readonly requiredContext?: (context: Context) => void;
  #config: AgentConfig;
  #emitter = new EventEmitter();
  #sessionHost: SessionHost | undefined;
  #defaultSessionGuard: DefaultSessionGuard | undefined;

  /** Use `Agent.builder()`. */
  constructor(config: AgentConfig) {
    if (!config?.registry)
      throw new KeelsonError('invalid_config', 'Create an agent with Agent.builder().provider(...).build().');
    this.#config = config;
  }

  /** @example Agent.builder<{ userId: string }>().provider(model).build() */
  static builder<Context = unknown>(): AgentBuilder<false, Context> {
    return createBuilder((config) => new Agent(config));
  }

  static withSystem(provider: Provider, system: string): Agent {
    return Agent.builder().provider(provider).system(system).build();
  }

  get name(): string {
    return this.#config.name;
  }

  get memory(): Memory {
    return this.#config.memory;
  }

  session(id: string): Session<Context> {
    this.#sessionHost ??= {
      memory: this.memory,
      startRun: (request) => startRun({ config: this.#config, emitter: this.#emitter, ...request }),
      getSessionHooks: () => collectSessionHooks(this.#config),
    };
    return new Session(id, this.#sessions, this.#sessionHost);
  }

  /**
   * Lists the sessions of this agent's memory that have messages, in the store's order. Those of sub-agents are omitted.
   *
   * @example const { sessions, cursor } = await agent.sessions({ prefix: 'user-123/', limit: 20 });
   */
  sessions(options?: SessionListOptions): Promise<SessionList> {
    return listSessions(this.#sessions.memory, options);
  }

  sessionAuto(): Session<Context> {
    return this.session(uuid());
  }

  /**
   * Calls `say` on the session "default", for a script with one caller. It fails if it overlaps another call, or has a
   * different `context`.
   */
  run<const S extends Schema>(input: Input, ...[options]: RunArguments<RunOptions<S>, Context>): Run<Infer<S>> {
    return this.#runDefaultSession(input, options);
  }

  stream(input: Input, ...[options]: RunArguments<RunOptions, Context>): AsyncIterable<AgentEvent> {
    return this.#runDefaultSession(input, options).events();
  }

  /**
   * A one-off run that reads and writes no session.
   *
   * @example agent.execute({ messages: [{ role: 'user', content: 'Hello' }] })
   */
  execute<const S extends Schema>(
    input: Input | History,
    ...[options]: RunArguments<ExecuteOptions<S>, Context>
  ): Run<Infer<S>> {
    return this.#execute(input, options);
  }

  /** A one-off run that resolves to a value of the schema. */
  runStructured<T = never, const S extends Schema = Schema<T>>(
    input: Input | History,
    schema: S,
    ...[options]: RunArguments<Omit<ExecuteOptions, 'schema'>, Context>
  ): Promise<NoInfer<[T] extends [never] ? Infer<S> : T>> {
    return awaitOutput(this.#execute(input, { ...options, schema: schema ?? null }));
  }

  /**
   * Exposes this agent as a tool. In a session, each call has its own stored log, and its approvals and input requests
   * are resolved on that session.
   *
   * @example researcher.asTool({ name: 'research', description: 'Answers a question', outputSchema: Findings })
   */
  asTool<const In extends Schema = never, const Out extends Schema = never>(
    options: SubagentOptions<In, Out, Context>,
  ): NoInfer<Tool<SubagentInput<In>, Context, Promise<SubagentOutput<Out>>>> {
    const tool = createSubagentTool(options as SubagentOptions<Schema, Schema>, (...args) =>
      this.#runAsSubagent(...args),
    );
    return tool as never;
  }

  /** Lists the pending approvals of every session in this agent's memory. */
  approvals(): Promise<PendingApproval[]> {
    return listPending<Approval>(this.#sessions.memory, APPROVAL_KIND);
  }

  /** Lists the pending input requests of every session in this agent's memory. */
  inputRequests(): Promise<PendingInputRequest[]> {
    return listPending<InputRequest>(this.#sessions.memory, INPUT_KIND);
  }

  /** Finds a pending approval by id, in any session. */
  async approval(id: string): Promise<PendingApproval | undefined> {
    if (typeof id !== 'string') throw createInputError('approval() needs the id of an approval, as a string.');
    return findPending<Approval>(this.#sessions.memory, APPROVAL_KIND, id);
  }

  /** Returns the amount charged to an account that a budget's `per` names. */
  async spending(account: string): Promise<Spending> {
    return StoredBalance.forAccount(this.#sessions.memory, account).read();
  }

  async resetSpending(account: string): Promise<void> {
    return StoredBalance.forAccount(this.#sessions.memory, account).reset();
  }

  addTool(added: AnyTool<Context>): this {
    return this.#updateConfig({ registry: this.#config.registry.with(added as AnyTool) });
  }

  removeTool(name: string): this {
    return this.#updateConfig({ registry: this.#config.registry.without(name) });
  }

  /** Takes another provider, or the id of another model of the current provider. */
  setModel(model: string | Provider): this {
    const { provider, callbacks } = this.#config;
    if (typeof model !== 'string')
      return this.#updateConfig({
        provider: validateProvider(model),
        callbacks: callbacks && { ...callbacks, provider: undefined },
      });
    if (provider.withModel) return this.#updateConfig({ provider: provider.withModel(model) });
    const problem = callbacks?.provider ? 'is chosen by a function' : `${provider.model.provider} has no withModel()`;
    throw new KeelsonError('invalid_config', `The provider ${problem}. Pass setModel() a provider.`);
  }

  setSystemPrompt(system: string): this {
    const { callbacks } = this.#config;
    return this.#updateConfig({
      system: normalizeSystemPrompt(system),
      callbacks: callbacks && { ...callbacks, system: undefined },
    });
  }

  on<Type extends AgentEvent['type']>(type: Type, listener: (event: EventOf<Type>) => unknown): this {
    this.#emitter.on(validateEventType(type, EVENT_TYPES), listener);
    return this;
  }

  off<Type extends AgentEvent['type']>(type: Type, listener: (event: EventOf<Type>) => unknown): this {
    this.#emitter.off(validateEventType(type, EVENT_TYPES), listener);
    return this;
  }

  [GET_CONFIG](): AgentConfig {
    return this.#config;
  }

  [WITH_CONFIG](config: AgentConfig): Agent<Context> {
    const copy = new Agent<Context>(config);
    copy.#emitter = this.#emitter;
    return copy;
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    const { name, provider, registry } = this.#config;
    const names = registry.tools.map((entry) => entry.name);
    return `Agent { name: ${name}, model: ${provider.model.provider}/${provider.model.id}, tools: [${formatList(names, 12)}] }`;
  }

  get #sessions(): SessionManager {
    return SessionManager.get(this.memory);
  }

  #updateConfig(changes: Partial<AgentConfig>): this {
    this.#config = { ...this.#config, ...changes };
    return this;
  }

  #runDefaultSession<Output>(input: Input, options: RunOptions | undefined): Run<Output> {
    return this.#startRun(DEFAULT_SESSION_ID, options, (run) => {
      this.#defaultSessionGuard ??= new DefaultSessionGuard();
      return this.#defaultSessionGuard.wrapInitializer(run, initializeFromMessage(run, toUserMessage(input)));
    });
  }

  #execute<Output>(input: Input | History, options: ExecuteOptions | undefined): Run<Output> {
    const messages = isObject(input)
      ? (input as ExecuteOptions).messages
      : Array.isArray(input) && input[0]?.role && input;
    if (!messages)
      return this.#startRun(undefined, options, (run) => initializeFromMessage(run, toUserMessage(input as Input)));
    return this.#startRun(undefined, { ...options, messages }, () => {
      if (isObject(input)) validateOptionNames('The input', input, ['messages']);
      if (options?.messages) throw createInputError('Pass messages either as the input or as an option, not as both.');
      return initializeFromHistory;
    });
  }

  /** The log is stored if the parent's is. */
  #runAsSubagent(prompt: string, options: RunOptions): Run {
    const subagentCall = getParentRun(options.parent)?.getSubagentCall();
    if (!subagentCall) return this.#execute(prompt, options);
    const createInitializer = () => initializeSubagent(subagentCall, toUserMessage(prompt));
    const { sessionId } = subagentCall;
    return startRun({
      config: this.#config,
      emitter: this.#emitter,
      sessionId,
      subagentCall,
      options,
      createInitializer,
    });
  }

  #startRun<Output>(
    sessionId: string | undefined,
    options: ExecuteOptions | undefined,
    createInitializer: RunRequest['createInitializer'],
  ): Run<Output> {
    return startRun({ config: this.#config, emitter: this.#emitter, sessionId, options, createInitializer });
  }
}

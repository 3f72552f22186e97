import {
  Agent,
  type AgentBuilder,
  type AgentResult,
  type Guard,
  KeelsonError,
  type Memory,
  type Middleware,
  type Provider,
  type Tool,
  type ToolMessage,
  textOf,
} from '@keelson/core';
import { assertConfig, canToolSuspend, createToolCallAgent } from '@keelson/core/extend';
import { CALL_TTL_MS, deleteExpiredSessions } from './call-sessions.ts';
import type { Invocation, Outcome } from './operation.ts';
import type { McpServerOptions } from './options.ts';
import { createResult } from './results.ts';
import { awaitRun, invokeOnSession, type RunAdapter } from './session-call.ts';

const ADAPTER: RunAdapter = {
  input: 'tools/call',
  toProgress: (event) => (event.type === 'tool-progress' ? event.progress : undefined),
  toResult({ messages }: AgentResult) {
    const message = messages.at(-1) as ToolMessage;
    return createResult(textOf(message).slice(message.resultOffset), message);
  },
};

/** `createToolCallAgent` supplies the response. */
const UNUSED_PROVIDER: Provider = {
  model: { provider: 'mcp', id: 'client', supportsStructured: false },
  complete: () => Promise.reject(new KeelsonError('unexpected', 'A tool call of an MCP client uses no model.')),
};

function restrictGuard(guard: Guard): Guard {
  const on = Array.isArray(guard?.on) ? guard.on.filter((type) => type === 'tool-call' || type === 'tool-result') : [];
  assertConfig(
    on.length > 0,
    `The guard "${guard?.name}" checks neither tool-call nor tool-result. Add it to an agent instead.`,
  );
  return { name: guard.name, on, check: guard.check?.bind(guard) };
}

function restrictMiddleware(middleware: Middleware): Middleware {
  assertConfig(
    middleware?.wrapToolCall,
    `The middleware "${middleware?.name}" has no wrapToolCall. Add it to an agent instead.`,
  );
  return { name: middleware.name, wrapToolCall: middleware.wrapToolCall.bind(middleware) };
}

async function invokeWithoutSession(agent: Agent, invocation: Invocation): Promise<Outcome> {
  const run = agent.execute(ADAPTER.input, { signal: invocation.signal, context: invocation.user.context });
  return { result: ADAPTER.toResult(await awaitRun(run, invocation, ADAPTER)) };
}

/** Runs a client's call as one step of an agent, so that it passes the same validation, guards and approvals as a model's. */
export class ToolRunner {
  readonly #builder: AgentBuilder<true>;
  readonly #hasCallGuard: boolean;
  /** An agent with no tools, for access to sessions. */
  readonly #storeAgent: Agent;

  constructor({ guards = [], middleware = [], workingDirectory }: McpServerOptions, memory: Memory) {
    const builder = Agent.builder()
      .memory(memory)
      .approvalTtlMs(CALL_TTL_MS)
      .provider(UNUSED_PROVIDER)
      .use({ guards: guards.map(restrictGuard), middleware: middleware.map(restrictMiddleware) });
    this.#builder = workingDirectory === undefined ? builder : builder.workingDirectory(workingDirectory);
    this.#hasCallGuard = guards.some(({ on }) => on.includes('tool-call'));
    this.#storeAgent = this.#builder.build();
  }

  /** `tools` includes `tool`, which may refer to the others. */
  async invoke(tool: Tool, tools: readonly Tool[], invocation: Invocation): Promise<Outcome> {
    const createAgent = (middleware: readonly Middleware[] = []) =>
      createToolCallAgent(this.#builder.use({ tools, middleware }).build(), tool.name, invocation.arguments);
    // A call needs the store only if it suspends. A tool asks before it has a side effect, so it can then start again.
    if (!invocation.answers && !this.#hasCallGuard && !canToolSuspend(tool)) {
      let needsAnswer = false;
      const detectPrompt: Middleware = {
        name: 'detect-prompt',
        async wrapToolCall(_input, next) {
          const result = await next();
          needsAnswer = result.outcome === 'waiting';
          return result;
        },
      };
      const outcome = await invokeWithoutSession(createAgent([detectPrompt]), invocation);
      if (!needsAnswer) return outcome;
    }
    return invokeOnSession(createAgent().session(invocation.sessionId), invocation, ADAPTER);
  }

  /** Repeats a call that was already approved, or needed no approval. Guards can still deny it. */
  invokeApproved(tool: Tool, invocation: Invocation): Promise<Outcome> {
    const agent = createToolCallAgent(this.#builder.tool(tool).build(), tool.name, invocation.arguments, () => true);
    return invokeWithoutSession(agent, invocation);
  }

  readonly discard = (sessionId: string): Promise<void> => this.#storeAgent.session(sessionId).delete();

  readonly deleteExpired = (): Promise<void> => deleteExpiredSessions(this.#storeAgent);
}

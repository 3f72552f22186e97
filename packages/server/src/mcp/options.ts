import type { Agent, Approval, Awaitable, Guard, Memory, Middleware, Tool, ToolSource } from '@keelson/core';

/** `id` must be unique across tenants. `context` is passed to tools, guards and budgets. */
export type McpUser<Context = unknown> = { readonly id: string } & (undefined extends Context
  ? { readonly context?: Context }
  : { readonly context: Context });

/** An agent that accepts `Context`. */
type AgentFor<Context> = Pick<Agent, 'name' | 'memory'> & Pick<Agent<Context>, 'requiredContext'>;

export interface McpAgent<Context = unknown> {
  readonly agent: AgentFor<Context>;
  /** The name of the tool. The default is the agent's name. */
  readonly name?: string;
  readonly description?: string;
}

/** The part of a `Runtime` of `keelson/workflow` that the server uses. */
export interface McpCrew {
  readonly config: {
    readonly name: string;
    readonly needsTask: boolean;
    readonly settings: {
      readonly task?: { readonly input?: string };
      readonly inputs?: Readonly<Record<string, { readonly default?: unknown }>>;
    };
  };
  run(options: {
    readonly input?: string;
    readonly inputs?: never;
    readonly resume?: string;
    readonly signal: AbortSignal;
    readonly onApproval: (approval: Approval) => { approved: boolean; reason?: string; by?: string } | undefined;
    readonly onEvent: (event: { readonly type: string; readonly agent?: string }) => unknown;
  }): Promise<{
    readonly runId: string;
    readonly output: string;
    readonly status: string;
    readonly approvals: readonly Approval[];
  }>;
}

// biome-ignore lint/suspicious/noExplicitAny: a list of tools holds every input type
type ToolList<Context> = readonly Tool<any, Context>[] | ToolSource;

export interface McpServerOptions<Context = unknown> {
  /** The server's name, which clients show. */
  readonly name: string;
  /** The default is `1.0.0`. */
  readonly version?: string;
  /** Tells the client's model how to use the server. */
  readonly instructions?: string;
  /** A list, a source such as `mcp()`, or a function that returns either for each request. */
  readonly tools?: ToolList<Context> | ((user: McpUser<Context>) => Awaitable<ToolList<Context>>);
  /** Each is a tool that takes `{ prompt }`. The keys of an object are the names of the tools. */
  readonly agents?: readonly (AgentFor<Context> | McpAgent<Context>)[] | Readonly<Record<string, AgentFor<Context>>>;
  /** Each is a tool that takes `{ prompt, inputs }`. */
  readonly crews?: readonly McpCrew[];
  /** Check the calls and results of `tools` and `crews`. An agent has its own. */
  // biome-ignore lint/suspicious/noExplicitAny: a list of guards holds every kind
  readonly guards?: readonly Guard<any, Context>[];
  /** Its `wrapToolCall` wraps the calls of `tools` and `crews`. An agent has its own. */
  readonly middleware?: readonly Middleware<Context>[];
  /** Passed to `tools`. The default is the working directory of the process. */
  readonly workingDirectory?: string;
  /** Stores the calls that wait for approval. The default is the store of the first agent, or else process memory. */
  readonly memory?: Memory;
  /** Whether the user may decide an approval of their own call, by elicitation. By default, only a stdio client may. */
  readonly canApprove?: (user: McpUser<Context>, approval: Approval) => Awaitable<boolean>;
  /** Receives the error of each failed agent, crew or request. The default is `console.error`. */
  readonly onError?: (error: unknown, identity: { readonly userId?: string; readonly toolName?: string }) => unknown;
}

type AuthenticationResult<Context> =
  | McpUser<Context>
  | { readonly id: string; readonly context: Context }
  | (undefined extends Context ? string : never)
  | Response
  | null
  | undefined;

export interface McpHandlerOptions<Context = unknown> extends McpServerOptions<NoInfer<Context>> {
  /** Returns the user who sent the request. `null` or `undefined` results in a 401, and a `Response` is sent as it is. */
  readonly authenticate: (request: Request) => Awaitable<AuthenticationResult<Context>>;
  /** The hostnames that an `Origin` header may have. The default is `localhost`, `127.0.0.1` and `[::1]`. */
  readonly allowedOrigins?: readonly string[];
  /** The default is 4 MiB. */
  readonly maxBodyBytes?: number;
}

export type McpStdioOptions<Context = unknown> = McpServerOptions<NoInfer<Context>> &
  (undefined extends Context ? { readonly context?: Context } : { readonly context: Context });

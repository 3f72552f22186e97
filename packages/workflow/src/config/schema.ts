import { type Static, Type } from '@keelson/core';

export const ROLES = ['planner', 'writer', 'critic', 'executor', 'researcher'] as const;
export const MAX_ITEMS = 1_000_000;
const MAX_ITERATIONS = 100_000;
export const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug'] as const;

const CLOSED_OBJECT = { additionalProperties: false };
const createStringSchema = (description: string) => Type.Optional(Type.String({ description }));
const createNameSchema = (description: string) => Type.String({ description, pattern: '\\S' });
const createStringListSchema = (description: string) => Type.Optional(Type.Array(Type.String(), { description }));
const createStringMapSchema = (description: string) =>
  Type.Optional(
    Type.Unsafe<Record<string, string>>({ type: 'object', additionalProperties: { type: 'string' }, description }),
  );
const createIntegerSchema = (minimum: number, description: string, maximum = 1e15) =>
  Type.Optional(Type.Integer({ minimum, maximum, description }));
const createDurationSchema = (description: string) =>
  Type.Optional(
    Type.Unsafe<number | string>({
      type: ['number', 'string'],
      description: `${description} Seconds, or a duration such as 500ms, 30s, 5m or 1h30m.`,
    }),
  );

const providerProperties = {
  api_key: createStringSchema('Usually env:NAME. The default is the standard environment variable of the provider.'),
  base_url: createStringSchema('The base URL of the API. The default is that of the provider.'),
  price: Type.Optional(
    Type.Object(
      { input: Type.Number({ minimum: 0 }), output: Type.Number({ minimum: 0 }) },
      { ...CLOSED_OBJECT, description: 'US dollars per million tokens, for a model whose price is not known.' },
    ),
  ),
};

const RuntimeSettings = Type.Object(
  {
    name: Type.Optional(createNameSchema('Shown in progress and traces. Runs are recorded under it.')),
    llm_provider: Type.Optional(createNameSchema('Such as openai, anthropic, gemini or ollama.')),
    model: Type.Optional(createNameSchema('The id of the model at its provider.')),
    ...providerProperties,
    max_tokens: createIntegerSchema(1, 'The limit on output tokens in one response.'),
    log_level: Type.Optional(Type.Enum(LOG_LEVELS, { description: 'How much progress is written to stderr.' })),
    concurrency: createIntegerSchema(
      1,
      'The limit on nodes and items that run concurrently. By default, all that are ready.',
    ),
    budget: Type.Optional(
      Type.Object(
        {
          usd: Type.Optional(Type.Number({ minimum: 0 })),
          tokens: createIntegerSchema(0, 'Input and output together.'),
        },
        { ...CLOSED_OBJECT, minProperties: 1, description: 'One spending limit for the whole crew.' },
      ),
    ),
    store: Type.Optional(
      createNameSchema('The store for checkpoints: a SQLite path, or a postgres:// or redis:// URL.'),
    ),
  },
  CLOSED_OBJECT,
);

const SandboxRules = Type.Object(
  {
    allow_hosts: createStringListSchema('The hosts that commands can reach, such as example.com or *.example.com:443.'),
    allow_write: createStringListSchema('Further paths that commands can change.'),
    deny_read: createStringListSchema('Further paths that commands cannot read.'),
    allow_read: createStringListSchema('Protected files that commands can read, and exceptions to deny_read.'),
    protect: createStringListSchema('.gitignore patterns to hide from commands.'),
    write_protect: createStringListSchema('.gitignore patterns that commands cannot change.'),
  },
  CLOSED_OBJECT,
);

export type SandboxSettings = boolean | Static<typeof SandboxRules>;

const createSandboxSchema = (owner: string) =>
  Type.Optional(
    Type.Unsafe<SandboxSettings>({
      type: ['boolean', 'object'],
      properties: SandboxRules.properties,
      ...CLOSED_OBJECT,
      description: `For ${owner}: true confines commands to their directory, with no network. An object lists further paths and hosts.`,
    }),
  );

const Extra = Type.Object(
  {
    backend: Type.Optional(Type.Enum(['duckduckgo', 'brave', 'tavily', 'searxng'], { description: 'For web_search.' })),
    base_url: createStringSchema(
      'For web_search: a SearXNG instance, or a server with the API of the backend. For knowledge: where the embedder is served.',
    ),
    timeout: createDurationSchema('For web_search, web_fetch, shell and MCP servers: the timeout of one call.'),
    allow_private: Type.Optional(
      Type.Unsafe<boolean | string[]>({
        type: ['boolean', 'array'],
        items: { type: 'string' },
        description: 'For web_fetch: the private hosts and ranges that it may reach, or true for all.',
      }),
    ),
    max_bytes: createIntegerSchema(1, 'For web_fetch: the limit on bytes read from a response body.'),
    max_chars: createIntegerSchema(2, 'For web_fetch and shell: the limit on characters in one result.'),
    env: createStringMapSchema('For shell: variables to add to its minimal environment.'),
    shell: createStringSchema('For shell: the program that runs commands.'),
    sandbox: createSandboxSchema('shell'),
    max_timeout: createDurationSchema('For shell: the longest timeout that the model can set.'),
    max_jobs: createIntegerSchema(0, 'For shell: the limit on the running background jobs of one agent.'),
    job_timeout: createDurationSchema('For shell: the time after which a background job is stopped.'),
    protect: createStringListSchema('For file tools and knowledge: .gitignore patterns to hide from all of them.'),
    write_protect: createStringListSchema('For write_file and edit_file: .gitignore patterns that neither can change.'),
    index: createStringSchema('For knowledge: a SQLite path or a postgres:// URL. By default, .keelson/index.db.'),
    embedder: createStringSchema('For knowledge: an embedding model, as provider/id.'),
    only: createStringListSchema('For MCP servers: the tools to offer. By default, all.'),
  },
  CLOSED_OBJECT,
);

const McpOAuth = Type.Object(
  {
    grant: Type.Optional(
      Type.Enum(['authorization_code', 'client_credentials'], {
        description: 'The default, authorization_code, uses the sign-in of keelson mcp login.',
      }),
    ),
    client_id: createStringSchema('A pre-registered client. By default, the client registers itself.'),
    client_secret: createStringSchema('Its secret. Usually env:NAME.'),
    private_key: createStringSchema('In place of a secret: an RSA or EC key in PEM form. Usually env:NAME.'),
    scopes: createStringListSchema('The scopes to request at first. By default, those that the server names.'),
    issuer: createStringSchema('The only authorization server to use.'),
    redirect_uri: createStringSchema('The loopback URL on which keelson mcp login listens, if it must be fixed.'),
  },
  { ...CLOSED_OBJECT, description: 'For a url: how to identify this client to the authorization server.' },
);

const McpServer = Type.Object(
  {
    type: Type.Optional(Type.Enum(['stdio', 'http', 'sse'])),
    command: createStringSchema('The program to start.'),
    args: createStringListSchema('Its arguments.'),
    env: createStringMapSchema('Variables to add to its minimal environment.'),
    url: createStringSchema('The address of a server that is already running.'),
    headers: createStringMapSchema('Sent with each request.'),
    oauth: Type.Optional(McpOAuth),
  },
  { ...CLOSED_OBJECT, description: 'Makes this an MCP server, with either a command or a url.' },
);

const ToolSettings = Type.Object(
  {
    name: createNameSchema('A built-in tool, a custom tool, or a name for an MCP server.'),
    api_key: createStringSchema('For web_search, and the embedder of knowledge. Usually env:NAME.'),
    base_dir: createStringSchema(
      'For file tools, knowledge, shell and MCP commands: their directory, relative to this file.',
    ),
    max_results: createIntegerSchema(1, 'For web_search and knowledge.', 20),
    approval: Type.Optional(Type.Boolean({ description: 'Whether each call requires approval.' })),
    extra: Type.Optional(Extra),
    mcp: Type.Optional(McpServer),
  },
  CLOSED_OBJECT,
);

const Llm = Type.Object(
  {
    provider: Type.Optional(createNameSchema('Replaces llm_provider.')),
    model: Type.Optional(createNameSchema('Its model.')),
    ...providerProperties,
  },
  { ...CLOSED_OBJECT, description: 'Overrides the model of the runtime.' },
);

const createExpressionSchema = (description: string) =>
  Type.Optional(
    Type.Unsafe<string>({ type: 'string', pattern: '\\S', description: `A CEL expression. ${description}` }),
  );

const Repeat = Type.Object(
  {
    from: Type.Optional(createNameSchema('The first node of the loop. The default is this node.')),
    until: createExpressionSchema('Ends the loop when it is true. On a gate, the default is its approval.'),
    max_iterations: Type.Integer({ minimum: 1, maximum: MAX_ITERATIONS, description: 'Reaching it fails this node.' }),
  },
  { ...CLOSED_OBJECT, description: 'Runs the nodes from "from" to this one again, with its output as feedback.' },
);

const nodeProperties = {
  id: createNameSchema('Unique among the agents and steps.'),
  depends: createStringListSchema('The nodes whose outputs it needs. A reference to outputs.ID adds one.'),
  when: createExpressionSchema('If it is false, the node is skipped.'),
  for_each: Type.Optional(
    Type.Unsafe<string | unknown[]>({
      type: ['string', 'array'],
      maxItems: MAX_ITEMS,
      description: 'A list, or a CEL expression that gives one. The node runs once for each item.',
    }),
  ),
  concurrency: createIntegerSchema(1, 'The limit on items in progress. The default is 100, or 16 for a command.'),
  repeat: Type.Optional(Repeat),
  fail_if: createExpressionSchema('If it is true once the node has its output, the node fails.'),
  timeout: createDurationSchema('The timeout of one attempt or item. For a gate, how long it stays open.'),
};

const StepSettings = Type.Object(
  {
    ...nodeProperties,
    run: Type.Optional(createNameSchema('A shell command. Values reach it only through env and stdin.')),
    env: createStringMapSchema('For run: variables to add to its minimal environment.'),
    sandbox: createSandboxSchema('run'),
    stdin: createStringSchema('For run: its standard input.'),
    approval: Type.Optional(
      Type.Unsafe<{ message?: string }>({
        type: ['object', 'string'],
        properties: { message: { type: 'string', description: 'What the approver is shown.' } },
        ...CLOSED_OBJECT,
        description: 'Makes this a gate, which a person approves or rejects.',
      }),
    ),
    function: Type.Optional(createNameSchema('A name in the option functions, or in the functions of a plugin.')),
    workflow: Type.Optional(createNameSchema('The path of another crew, relative to this file.')),
    with: Type.Optional(
      Type.Unsafe<Record<string, unknown>>({ type: 'object', description: 'For workflow: the inputs of that file.' }),
    ),
    allow_failure: Type.Optional(
      Type.Boolean({ description: 'Whether a non-zero exit code, or a rejection, is an output and not a failure.' }),
    ),
    idempotent: Type.Optional(
      Type.Boolean({ description: 'For run and function: whether it may run again without approval.' }),
    ),
  },
  CLOSED_OBJECT,
);

const AgentSettings = Type.Object(
  {
    ...nodeProperties,
    role: Type.Optional(
      Type.String({
        pattern: '\\S',
        examples: [...ROLES],
        description: `Any text. These have a built-in prompt: ${ROLES.join(', ')}.`,
      }),
    ),
    system: createStringSchema('The system prompt, in place of that of the role.'),
    goal: createStringSchema('What this agent is to achieve.'),
    backstory: createStringSchema('Who it is, and what it knows.'),
    tools: createStringListSchema('The only tools that it gets.'),
    expected_output: createStringSchema('Describes the response that it is to give.'),
    llm: Type.Optional(Llm),
    temperature: Type.Optional(Type.Number({ minimum: 0, maximum: 2 })),
    max_tokens: createIntegerSchema(1, 'Replaces runtime.max_tokens.'),
    max_tool_calls: createIntegerSchema(0, 'The default is 25.'),
    output_schema: Type.Optional(
      Type.Unsafe<Record<string, unknown>>({
        type: ['object', 'string'],
        description: 'A JSON Schema that its output must match, or the path of a JSON or YAML file that has one.',
      }),
    ),
    max_retries: createIntegerSchema(0, 'The limit on restarts. The default is 2.'),
    restart: Type.Optional(
      Type.Enum(['one_for_one', 'rest_for_one', 'one_for_all', 'never'], {
        description: 'Which agents restart after a transient failure.',
      }),
    ),
  },
  CLOSED_OBJECT,
);

/** The JSON Schema of `agents.yaml`. */
export const configSchema = Type.Object(
  {
    $schema: createStringSchema('For editors.'),
    runtime: Type.Optional(RuntimeSettings),
    task: Type.Optional(
      Type.Object({ input: createStringSchema('The task that every agent receives.') }, CLOSED_OBJECT),
    ),
    tools: Type.Optional(Type.Array(ToolSettings)),
    inputs: Type.Optional(
      Type.Unsafe<Record<string, Record<string, unknown>>>({
        type: 'object',
        additionalProperties: { type: 'object' },
        description: 'A JSON Schema for each input. One that has no default is required.',
      }),
    ),
    plugins: createStringListSchema('Modules that export tools, providers, use or functions, relative to this file.'),
    mcp_file: Type.Optional(createNameSchema('An mcp.json. Agents list its servers by name in tools.')),
    agents: Type.Optional(Type.Array(AgentSettings)),
    steps: Type.Optional(Type.Array(StepSettings)),
    output: Type.Optional(createNameSchema('The id of the node whose output is that of the crew.')),
  },
  {
    ...CLOSED_OBJECT,
    patternProperties: { '^x-': { description: 'Ignored. Use it to define YAML anchors.' } },
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Keelson crew',
  },
);

/** In a `Config`, `agents` is always set. */
export type Settings = Static<typeof configSchema> & { agents: AgentSettings[] };
export type StepSettings = Static<typeof StepSettings>;
export type AgentSettings = Static<typeof AgentSettings>;
export type ToolSettings = Static<typeof ToolSettings>;
export type Llm = Static<typeof Llm>;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** The keywords of the schema above, for code that traverses it. */
export interface SchemaNode {
  readonly type?: string | readonly string[];
  readonly enum?: readonly string[];
  readonly items?: SchemaNode;
  readonly properties?: Readonly<Record<string, SchemaNode>>;
  readonly additionalProperties?: SchemaNode | false;
}

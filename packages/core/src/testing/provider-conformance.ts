import { ProviderError } from '../common/errors.ts';
import { isJsonEqual, parseJson } from '../common/json.ts';
import { validateOptionNames, validateOptionTypes } from '../common/options.ts';
import { withTimeout } from '../common/timeout.ts';
import type { JsonObject } from '../types/json.ts';
import type { Message } from '../types/message.ts';
import type { CompleteOptions, CompletionRequest, Provider, ToolChoice, ToolInputDelta } from '../types/provider.ts';

/** The behavior of a mock server. The test's author encodes it in the API's wire format. */
export interface ServerScript {
  /** Sent as separate events if the request is streamed. */
  readonly text: readonly string[];
  readonly calls: readonly { readonly name: string; readonly arguments: JsonObject }[];
  readonly usage: { readonly inputTokens: number; readonly outputTokens: number };
  /** `length`: truncated at the token limit. `cut`: ends prematurely after the text. `hang`: never ends. */
  readonly ending: 'stop' | 'length' | 'cut' | 'hang';
  /** If set, the response is this status and these headers, with `message` in the API's error body. */
  readonly error?: { readonly status: number; readonly message: string; readonly headers?: Record<string, string> };
}

export interface ProviderUnderTest {
  readonly provider: Provider;
  /** The body of each request that the server has received. */
  requests(): readonly string[];
  close(): unknown;
}

export interface ProviderConformanceOptions {
  /** Set it to false if the model rejects `required` and a named choice, so that the provider omits them. */
  readonly supportsForcedToolChoice?: boolean;
  /** A hosted tool in the vendor's JSON, or any object if it has none. Adds the case for `providerTools`. */
  readonly providerTool?: JsonObject;
}

export interface ProviderCase {
  readonly name: string;
  run(): Promise<void>;
}

const API_KEY = 'conformance-key-0123456789';
const USAGE = { inputTokens: 11, outputTokens: 7 };
const REQUEST: CompletionRequest = { messages: [{ role: 'user', content: 'Hello' }] };
const TOOLS = [
  {
    name: 'weather',
    description: 'Weather',
    inputSchema: { type: 'object', properties: { city: { type: 'string' } } },
  },
  {
    name: 'second_tool',
    description: 'tool-description',
    inputSchema: {
      type: 'object',
      properties: { parameter_name: { type: 'string', enum: ['enum-value', 'other'] } },
      required: ['parameter_name'],
    },
  },
];
const NESTED_CALL = {
  name: 'weather',
  arguments: { city: 'Å "b"\n👋', range: { days: [1, -2.5], isExact: false, code: '007' } },
};
const HISTORY_TEXTS = ['question-1', 'answer-1', 'question-2', 'answer-2'];
/** Without `onDelta`, a provider may use a separate code path that does not stream. */
const DELTA_MODES: readonly Partial<CompleteOptions>[] = [{}, { onDelta: undefined }];
const ABORT_TIMEOUT_MS = 5000;
const CALLS = ['Oslo', 'Lima'].map((city) => ({ name: 'weather', arguments: { city } }));

function assertJsonEqual(label: string, actual: unknown, expected: unknown): void {
  if (!isJsonEqual(actual, expected))
    throw new Error(`${label}: expected ${JSON.stringify(expected)}, got ${JSON.stringify(actual)}.`);
}

function assertRequestContains(body: string | undefined, texts: readonly string[]): void {
  assertJsonEqual(
    'The values missing from the request',
    texts.filter((text) => !body?.includes(text)),
    [],
  );
}

/** Does not wait indefinitely, because a provider that ignores its signal never settles. */
async function assertRejection(pending: Promise<unknown>, signal: AbortSignal): Promise<void> {
  const outcome = pending.then(
    () => 'resolved',
    () => (signal.aborted ? 'rejected' : 'rejected before the abort'),
  );
  assertJsonEqual('The outcome', await withTimeout(outcome, ABORT_TIMEOUT_MS, () => 'pending'), 'rejected');
}

async function getProviderError(pending: Promise<unknown>): Promise<ProviderError> {
  const outcome = await pending.catch((error) => error);
  if (ProviderError.is(outcome)) return outcome;
  throw new Error('The call must fail with a ProviderError.', { cause: outcome });
}

/**
 * Returns the contract of `Provider` as cases for any test runner. `start` is called once per case: it starts a server
 * that follows `script`, and returns a provider that uses that server and `apiKey`.
 */
export function providerConformance(
  start: (script: ServerScript, apiKey: string) => Promise<ProviderUnderTest>,
  suiteOptions: ProviderConformanceOptions = {},
): ProviderCase[] {
  validateOptionNames('providerConformance()', suiteOptions, ['supportsForcedToolChoice', 'providerTool']);
  const { supportsForcedToolChoice = true, providerTool } = suiteOptions;
  validateOptionTypes('providerConformance()', { supportsForcedToolChoice }, 'boolean');
  type Complete = (
    request?: Partial<CompletionRequest>,
    options?: Partial<CompleteOptions>,
  ) => ReturnType<Provider['complete']>;
  const createCase = (
    name: string,
    script: Partial<ServerScript>,
    body: (callProvider: Complete, subject: ProviderUnderTest) => Promise<void>,
  ) => ({
    name,
    async run() {
      const subject = await start(
        { text: ['Grüß ', 'dich 👋'], calls: [], usage: USAGE, ending: 'stop', ...script },
        API_KEY,
      );
      const callProvider: Complete = (request, options) =>
        subject.provider.complete(
          { ...REQUEST, ...request },
          { signal: AbortSignal.timeout(20_000), onDelta() {}, ...options },
        );
      try {
        await body(callProvider, subject);
      } finally {
        await subject.close();
      }
    },
  });
  const createErrorCase = (name: string, error: ServerScript['error'], expected: object) =>
    createCase(name, { error }, async (callProvider, { requests }) => {
      const { code, retryable, retryAfterMs, status } = await getProviderError(callProvider());
      assertJsonEqual('The error', { code, retryable, retryAfterMs, status }, { ...expected, status: error?.status });
      assertJsonEqual('The number of requests', requests().length, 1);
    });
  const createProviderToolCase = (definition: JsonObject) =>
    createCase('sends providerTools beside the tools, or rejects them', {}, async (callProvider, { requests }) => {
      for (const options of DELTA_MODES) {
        await callProvider({ tools: TOOLS }, options);
        const baseBody = requests().at(-1);
        try {
          await callProvider({ tools: TOOLS, providerTools: [definition] }, options);
        } catch (error) {
          if (ProviderError.is(error) && error.code === 'invalid_request') continue;
          throw error;
        }
        assertJsonEqual('Whether providerTools changed the request', requests().at(-1) !== baseBody, true);
        assertRequestContains(requests().at(-1), ['weather', 'second_tool']);
      }
    });

  return [
    createCase('returns the same text and usage, streamed or not', {}, async (callProvider) => {
      let streamedText = '';
      const onDelta: CompleteOptions['onDelta'] = ({ type, text }) => {
        if (type === 'text-delta') streamedText += text;
      };
      for (const { message, finishReason, usage } of [
        await callProvider({}, { onDelta }),
        await callProvider({}, { onDelta: undefined }),
      ]) {
        assertJsonEqual(
          'The response',
          [message.role, message.content, finishReason],
          ['assistant', 'Grüß dich 👋', 'stop'],
        );
        assertJsonEqual(
          'Input, output and total tokens',
          [usage.inputTokens, usage.outputTokens, usage.totalTokens],
          [11, 7, 18],
        );
      }
      assertJsonEqual('The streamed text', streamedText, 'Grüß dich 👋');
    }),
    createCase(
      'assigns distinct ids to parallel calls, and sends their results',
      { calls: CALLS },
      async (callProvider, { requests }) => {
        const { message, finishReason } = await callProvider({ tools: TOOLS });
        const calls = message.toolCalls ?? [];
        assertJsonEqual(
          'The calls',
          calls.map((call) => ({ name: call.name, arguments: call.arguments })),
          CALLS,
        );
        assertJsonEqual('The number of ids', new Set(calls.map(({ id }) => id).filter(Boolean)).size, 2);
        assertJsonEqual('The finish reason', finishReason, 'tool_calls');
        const results = calls.map(
          ({ id, name }, i): Message => ({
            role: 'tool',
            toolCallId: id,
            name,
            content: `result-${i}`,
            isError: i === 1,
          }),
        );
        await callProvider({
          system: 'system-prompt',
          tools: TOOLS,
          maxTokens: 4321,
          messages: [...REQUEST.messages, JSON.parse(JSON.stringify(message)), ...results],
        });
        assertRequestContains(requests()[1], [
          'system-prompt',
          '4321',
          'Hello',
          'Oslo',
          'Lima',
          'result-0',
          'result-1',
        ]);
      },
    ),
    createCase(
      'sends the system prompt, the history, the tools and maxTokens',
      {},
      async (callProvider, { requests }) => {
        const messages = [...HISTORY_TEXTS, 'question-3'].map(
          (content, i): Message => ({ role: i % 2 ? 'assistant' : 'user', content }),
        );
        for (const options of DELTA_MODES) {
          await callProvider({ system: 'system-prompt', messages, tools: TOOLS, maxTokens: 4321 }, options);
          const body = requests().at(-1) ?? '';
          assertRequestContains(body, ['system-prompt', '4321', ...HISTORY_TEXTS, 'question-3']);
          assertRequestContains(body, ['weather', 'second_tool', 'tool-description', 'parameter_name', 'enum-value']);
          // Some APIs have a separate field for the last message, so its offset is not checked.
          assertJsonEqual(
            'The order of the history',
            HISTORY_TEXTS.toSorted((a, b) => body.indexOf(a) - body.indexOf(b)),
            HISTORY_TEXTS,
          );
        }
      },
    ),
    createCase(
      'returns exact arguments, and the text before a call',
      { calls: [NESTED_CALL] },
      async (callProvider) => {
        for (const options of DELTA_MODES) {
          const { message } = await callProvider({ tools: TOOLS }, options);
          assertJsonEqual(
            'The arguments',
            message.toolCalls?.map((call) => call.arguments),
            [NESTED_CALL.arguments],
          );
          assertJsonEqual('The text', message.content, 'Grüß dich 👋');
        }
      },
    ),
    // The suite does not know the wire format, so it compares the requests with each other.
    createCase('sends toolChoice', {}, async (callProvider, { requests }) => {
      const forcedChoices: ToolChoice[] = ['required', { name: 'weather' }, { name: 'second_tool' }];
      for (const options of DELTA_MODES) {
        const choicesByBody = new Map<string | undefined, ToolChoice | undefined>();
        for (const toolChoice of ['none' as const, undefined, ...forcedChoices]) {
          await callProvider({ tools: TOOLS, toolChoice }, options);
          const body = requests().at(-1);
          const firstChoice = choicesByBody.getOrInsert(body, toolChoice);
          if (firstChoice === toolChoice || (!supportsForcedToolChoice && firstChoice !== 'none')) continue;
          const [first, second] = [firstChoice, toolChoice].map((choice) => JSON.stringify(choice));
          throw new Error(`The requests with toolChoice ${first} and ${second} must differ. Both are ${body}.`);
        }
      }
    }),
    ...(providerTool ? [createProviderToolCase(providerTool)] : []),
    createCase(
      'emits no tool-input-delta, or deltas that match the calls',
      { calls: [NESTED_CALL, ...CALLS] },
      async (callProvider) => {
        const deltas: ToolInputDelta[] = [];
        const onDelta: CompleteOptions['onDelta'] = (delta) => {
          if (delta.type === 'tool-input-delta') deltas.push(delta);
        };
        const { message } = await callProvider({ tools: TOOLS }, { onDelta });
        for (const [key, group] of Map.groupBy(deltas, ({ toolCallId, name }) => `${name} ${toolCallId}`)) {
          const call = message.toolCalls?.find(({ id, name }) => `${name} ${id}` === key);
          assertJsonEqual(`Whether the response has the call "${key}"`, call !== undefined, true);
          const json = group.map(({ text }) => text).join('');
          assertJsonEqual(`The streamed arguments of "${key}"`, parseJson(json), call?.arguments);
        }
      },
    ),
    createCase('reports the token limit', { ending: 'length' }, async (callProvider) => {
      for (const options of DELTA_MODES)
        assertJsonEqual('The finish reason', (await callProvider({}, options)).finishReason, 'length');
    }),
    // The agent runs no call of such a response, because its arguments may be incomplete.
    createCase(
      'reports the token limit in a response with calls',
      { calls: CALLS, ending: 'length' },
      async (callProvider) => {
        for (const options of DELTA_MODES)
          assertJsonEqual('The finish reason', (await callProvider({ tools: TOOLS }, options)).finishReason, 'length');
      },
    ),
    createCase('fails on a truncated response with calls', { calls: CALLS, ending: 'cut' }, async (callProvider) =>
      assertJsonEqual('retryable', (await getProviderError(callProvider({ tools: TOOLS }))).retryable, true),
    ),
    createCase('fails on a truncated response', { ending: 'cut' }, async (callProvider) =>
      assertJsonEqual('retryable', (await getProviderError(callProvider())).retryable, true),
    ),
    createCase('rejects when the signal is aborted', { ending: 'hang' }, async (callProvider) => {
      const signal = AbortSignal.timeout(200);
      await assertRejection(callProvider({}, { signal }), signal);
    }),
    createCase(
      'redacts its API key',
      { error: { status: 401, message: `Bad key ${API_KEY}` } },
      async (callProvider, { provider }) => {
        const error = await getProviderError(callProvider());
        assertJsonEqual('The code', error.code, 'authentication');
        assertJsonEqual(
          'Whether the key is exposed',
          JSON.stringify([error, error.stack, String(error.cause), provider]).includes(API_KEY),
          false,
        );
      },
    ),
    createErrorCase(
      'reports Retry-After',
      { status: 429, message: 'Slow down', headers: { 'retry-after': '2' } },
      { code: 'rate_limit', retryable: true, retryAfterMs: 2000 },
    ),
    createErrorCase(
      'does not retry by itself',
      { status: 503, message: 'Overloaded' },
      { code: 'server_error', retryable: true },
    ),
    createErrorCase(
      'classifies a bad request as not retryable',
      { status: 400, message: 'Unknown field' },
      { code: 'invalid_request', retryable: false },
    ),
    createErrorCase(
      'classifies a context overflow',
      { status: 400, message: 'prompt is too long' },
      { code: 'context_overflow', retryable: false },
    ),
  ];
}

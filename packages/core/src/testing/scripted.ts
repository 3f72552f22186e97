import { CancellationSource } from '../common/cancellation.ts';
import { KeelsonError } from '../common/errors.ts';
import { assertConfig, validateOptionNames } from '../common/options.ts';
import { toolCall } from '../messages/message.ts';
import { estimateUsage } from '../model/tokens.ts';
import type { Awaitable } from '../types/json.ts';
import type {
  CompleteOptions,
  Completion,
  CompletionRequest,
  ModelInfo,
  Provider,
  TextDelta,
} from '../types/provider.ts';
import type { Usage } from '../types/usage.ts';

export interface ScriptedReply {
  readonly text?: string;
  readonly reasoning?: string;
  /** `arguments` may be a string, to simulate a model that writes invalid JSON. */
  readonly toolCalls?: readonly { readonly name: string; readonly arguments?: object | string; readonly id?: string }[];
  readonly finishReason?: Completion['finishReason'];
  /** Estimated from the text by default. */
  readonly usage?: Partial<Usage>;
  /** The delay before each word, or before a response that has no text. */
  readonly delayMs?: number;
  /** Thrown after the text has been streamed. */
  readonly error?: Error;
}

type ScriptedResponse = string | ScriptedReply | Error;
export type ScriptStep = ScriptedResponse | ((request: CompletionRequest) => Awaitable<ScriptedResponse>);

export interface ScriptedProvider extends Provider {
  /** The requests received so far. */
  readonly requests: readonly CompletionRequest[];
}

const MODEL_FIELDS = [
  'provider',
  'id',
  'supportsStructured',
  'contextWindow',
  'maxOutputTokens',
  'hiddenInputTokens',
  'price',
];
const RESPONSE_FIELDS = ['text', 'reasoning', 'toolCalls', 'finishReason', 'usage', 'delayMs', 'error'];
const CALL_FIELDS = ['name', 'arguments', 'id'];
const USAGE_FIELDS = Object.keys({
  inputTokens: true,
  outputTokens: true,
  totalTokens: true,
  cachedInputTokens: true,
  cacheWriteTokens: true,
  reasoningTokens: true,
  webSearches: true,
  fileSearches: true,
  costUsd: true,
  estimated: true,
} satisfies Record<keyof Usage, true>);

/** A provider for tests. `script` is a list with one step per request, or a function that handles every request. */
export function scripted(
  script: readonly ScriptStep[] | ((request: CompletionRequest) => Awaitable<ScriptedResponse>),
  model: Partial<ModelInfo> = {},
): ScriptedProvider {
  validateOptionNames('scripted()', model, MODEL_FIELDS);
  const requests: CompletionRequest[] = [];

  async function complete(request: CompletionRequest, options: CompleteOptions): Promise<Completion> {
    const requestNumber = requests.push(request);
    const step = typeof script === 'function' ? script : script[requestNumber - 1];
    if (step === undefined) {
      throw new KeelsonError(
        'invalid_config',
        `The script has no step for request ${requestNumber}. Add one, or pass a function.`,
      );
    }
    const resolved = typeof step === 'function' ? await step(request) : step;
    if (resolved instanceof Error) throw resolved;
    const response = typeof resolved === 'string' ? { text: resolved } : resolved;
    validateResponse(response);
    await streamResponse(response, options);
    if (response.error) throw response.error;
    const toolCalls = response.toolCalls?.map((call, i) =>
      toolCall(call.id ?? `call_${requestNumber}_${i}`, call.name, call.arguments),
    );
    const message = {
      role: 'assistant',
      content: response.text ?? '',
      reasoning: response.reasoning,
      toolCalls,
    } as const;
    const { estimated: _estimated, ...counted } = { ...estimateUsage(request, message), ...response.usage };
    const usage = { ...counted, totalTokens: counted.inputTokens + counted.outputTokens };
    return { message, finishReason: response.finishReason ?? (toolCalls?.length ? 'tool_calls' : 'stop'), usage };
  }

  const withModel = (id: string): ScriptedProvider => ({
    model: { provider: 'scripted', supportsStructured: true, ...model, id },
    requests,
    complete,
    withModel,
  });
  return withModel(model.id ?? 'scripted');
}

function validateResponse(response: ScriptedReply): void {
  assertConfig(response !== undefined, 'A script function must return a string, a response or an Error.');
  validateOptionNames('A scripted response', response, RESPONSE_FIELDS);
  const { usage, toolCalls = [] } = response;
  validateOptionNames('usage in a scripted response', usage, USAGE_FIELDS);
  assertConfig(Array.isArray(toolCalls), 'toolCalls in a scripted response must be an array.');
  for (const call of toolCalls) {
    validateOptionNames('A scripted tool call', call, CALL_FIELDS);
    assertConfig(typeof call?.name === 'string', 'A scripted tool call must have a name.');
  }
}

async function streamResponse(
  { text, reasoning, delayMs }: ScriptedReply,
  { signal, onDelta }: CompleteOptions,
): Promise<void> {
  const splitDeltas = (type: TextDelta['type'], fullText = '') =>
    (fullText.match(/\S+\s*|\s+/g) ?? []).map((word) => ({ type, text: word }));
  const deltas = [...splitDeltas('reasoning-delta', reasoning), ...splitDeltas('text-delta', text)];
  const cancellation = new CancellationSource();
  const unlink = cancellation.linkTo(signal);
  try {
    for (const delta of deltas.length > 0 ? deltas : [undefined]) {
      if (delayMs) await cancellation.sleep(delayMs);
      cancellation.throwIfCanceled();
      if (delta) onDelta?.(delta);
    }
  } finally {
    unlink();
  }
}

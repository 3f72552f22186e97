import type { JsonObject } from './json.ts';
import type { AssistantMessage, Message } from './message.ts';
import type { Price, Usage } from './usage.ts';

export interface ModelInfo {
  readonly provider: string;
  readonly id: string;
  /** Whether the provider acts on `responseFormat`. If not, the loop puts instructions in the system prompt. */
  readonly supportsStructured: boolean;
  readonly contextWindow?: number;
  readonly maxOutputTokens?: number;
  /** The upper bound on input tokens that the server adds to a request. Budgets reserve it. */
  readonly hiddenInputTokens?: number;
  readonly price?: Price;
}

export interface ToolDefinition {
  readonly name: string;
  readonly description: string;
  /** A JSON Schema for an object, as the user wrote it. */
  readonly inputSchema: JsonObject;
}

export interface ResponseFormat {
  readonly name: string;
  /** Any JSON Schema, as the user wrote it. The `content` of the completion should be JSON that matches it. */
  readonly schema: JsonObject;
}

export type ReasoningEffort = 'none' | 'minimal' | 'low' | 'medium' | 'high' | 'xhigh';

/** `required` demands a call to any tool, and `{ name }` a call to that one. */
export type ToolChoice = 'none' | 'required' | { readonly name: string };

export interface CompletionRequest {
  readonly system?: string;
  /** Each assistant message's calls are followed by exactly their results, in call order. Ids may recur later. */
  readonly messages: readonly Message[];
  /** Never empty. */
  readonly tools?: readonly ToolDefinition[];
  /** Tools that the vendor runs, each in the vendor's own JSON. Never empty. */
  readonly providerTools?: readonly JsonObject[];
  /** Set only with tools of either kind. It is `none` whenever `responseFormat` comes with tools. */
  readonly toolChoice?: ToolChoice;
  readonly responseFormat?: ResponseFormat;
  /** The limit on all output tokens, reasoning included. Budgets depend on it, so a provider must not raise it. */
  readonly maxTokens?: number;
  readonly temperature?: number;
  readonly reasoning?: ReasoningEffort;
  /** Fields to merge into the request body. */
  readonly providerOptions?: JsonObject;
}

export interface TextDelta {
  readonly type: 'text-delta' | 'reasoning-delta';
  readonly text: string;
}

/** A fragment of the JSON text of a call's arguments. */
export interface ToolInputDelta {
  readonly type: 'tool-input-delta';
  readonly toolCallId: string;
  readonly name: string;
  readonly text: string;
}

export type Delta = TextDelta | ToolInputDelta;

export interface Completion {
  readonly message: AssistantMessage;
  /** `paused`: the server interrupted the response, and continues it when the history ends with this message. */
  readonly finishReason: 'stop' | 'tool_calls' | 'length' | 'content_filter' | 'paused';
  /** All zero if the server reports none: the loop then estimates it. The loop adds a missing `costUsd`. */
  readonly usage: Usage;
  /** The model that responded. The loop sets it. */
  readonly model?: ModelInfo;
}

export interface CompleteOptions {
  readonly signal: AbortSignal;
  /** Absent if no consumer reads deltas, in which case the provider may skip streaming. */
  onDelta?(delta: Delta): void;
}

/** Passed to `Provider.route`, to delegate a request to other providers. */
export interface Router {
  /** Makes one attempt, which is reserved, charged and traced under the model of `provider`. */
  attempt(provider: Provider, request: CompletionRequest): Promise<Completion>;
  /** Whether a consumer has received deltas, which another attempt would duplicate. */
  readonly hasEmittedOutput: boolean;
}

export interface Provider {
  /** The metadata known so far. It may gain `price` and `contextWindow` after a catalog lookup. */
  readonly model: ModelInfo;
  /** One attempt. It never retries, and fails with a `ProviderError`. */
  complete(request: CompletionRequest, options: CompleteOptions): Promise<Completion>;
  /** For a provider that delegates to others. The loop calls this instead of `complete`. */
  route?(request: CompletionRequest, router: Router): Promise<Completion>;
  withModel?(id: string): Provider;
  /** Loads the metadata that `model` lacks. The loop awaits it only if the run has a budget. */
  describe?(): Promise<ModelInfo>;
  /** Throws if no call can succeed, as with a missing key. The loop calls it before it stores anything. */
  check?(): void;
}

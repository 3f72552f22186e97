import type { ToolCall, ToolMessage } from './message.ts';
import type { Completion, ModelInfo } from './provider.ts';
import type { Usage } from './usage.ts';

/** One stored response, and what its calls returned in the same run. */
export interface StepResult {
  /** The model that responded, after any routing. */
  readonly model: ModelInfo;
  readonly agentName: string;
  readonly finishReason: Completion['finishReason'];
  /** The usage of the model call, without that of sub-agents. */
  readonly usage: Usage;
  readonly text: string;
  readonly toolCalls: readonly ToolCall[];
  /** In call order. A call that is suspended has none. */
  readonly toolResults: readonly ToolMessage[];
}

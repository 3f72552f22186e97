import type { Chunk } from '../http/event-stream.ts';
import type { ToolOutput, ToolPart } from './tool-parts.ts';
import type { UiPart } from './ui-messages.ts';

export function createOutputChunk(toolCallId: string, toolOutput: ToolOutput | ToolPart): Chunk {
  const { state, output, errorText, resultProviderMetadata: providerMetadata } = toolOutput as ToolPart;
  if (state === 'output-denied') return { type: 'tool-output-denied', toolCallId };
  return { type: `tool-${state}`, toolCallId, output, errorText, providerMetadata, providerExecuted: true };
}

/** Returns the chunks that bring a client's tool part to the state of `part`. With `isNew`, the client lacks the part. */
export function createToolChunks(part: ToolPart, isNew: boolean, lacksApproval = isNew): Chunk[] {
  const { toolCallId, input, approval, state, providerExecuted, callProviderMetadata: providerMetadata } = part;
  const toolName = part.type.slice('tool-'.length);
  const chunks: Chunk[] = [];
  if (isNew || !providerExecuted)
    chunks.push({ type: 'tool-input-available', toolCallId, toolName, input, providerExecuted, providerMetadata });
  if (approval && (state === 'approval-requested' || (lacksApproval && !approval.approved)))
    chunks.push({ type: 'tool-approval-request', toolCallId, approvalId: approval.id });
  if (state.startsWith('output-')) chunks.push(createOutputChunk(toolCallId, part));
  return chunks;
}

/** Returns the chunks from which the client rebuilds a stored part. */
export function createPartChunks(part: UiPart, index: number): Chunk[] {
  if (part.type === 'step-start') return [{ type: 'start-step' }];
  if ('toolCallId' in part) return createToolChunks(part, true);
  if (!('text' in part)) return [{ ...part }];
  const id = `stored-${index}`;
  return [
    { type: `${part.type}-start`, id },
    { type: `${part.type}-delta`, id, delta: part.text },
    { type: `${part.type}-end`, id },
  ];
}

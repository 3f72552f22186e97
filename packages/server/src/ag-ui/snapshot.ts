import type { ToolPart } from '../ui-stream/tool-parts.ts';
import { formatUserMessageId, type Transcript, toUserParts, type UiPart } from '../ui-stream/ui-messages.ts';

/** The UI stream shows these as errors. In AG-UI, such a call has no result yet. */
const WAITING_OUTCOMES: readonly unknown[] = ['deferred', 'suspended'];

type ToolState = Pick<ToolPart, 'toolCallId' | 'state' | 'output' | 'errorText' | 'resultProviderMetadata'>;

/** Returns `undefined` if the call has no result. */
export function toResultMessage({ toolCallId, state, output, errorText, resultProviderMetadata }: ToolState) {
  if (!state.startsWith('output-') || WAITING_OUTCOMES.includes(resultProviderMetadata?.keelson.outcome))
    return undefined;
  const outputText = typeof output === 'string' ? output : JSON.stringify(output);
  const content = state === 'output-denied' ? 'The call was not approved.' : (errorText ?? outputText);
  return { id: `result-${toolCallId}`, role: 'tool', toolCallId, content };
}

/** Converts a chat to the messages of a `MESSAGES_SNAPSHOT` event. */
export function toAgUiMessages({ turns }: Transcript): object[] {
  return turns.flatMap(({ message, parts }, index) => {
    const id = formatUserMessageId(index + 1);
    const content = typeof message.content === 'string' ? message.content : toUserParts(message).map(toContentPart);
    const steps: UiPart[][] = [];
    for (const part of parts) {
      if (part.type === 'step-start') steps.push([]);
      else steps.at(-1)?.push(part);
    }
    const replies = steps.flatMap((stepParts, step) => toStepMessages(`${id}-step-${step}`, stepParts));
    return [{ id: message.id ?? id, role: 'user', content }, ...replies];
  });
}

function toContentPart(part: UiPart): object {
  if (part.type !== 'file') return part;
  const { url, mediaType: mimeType } = part;
  const source = url.startsWith('data:')
    ? { type: 'data', value: url.slice(url.indexOf(',') + 1) }
    : { type: 'url', value: url };
  return { type: mimeType.startsWith('image/') ? 'image' : 'document', source: { ...source, mimeType } };
}

function toStepMessages(id: string, parts: readonly UiPart[]): object[] {
  const content = parts.map((part) => (part.type === 'text' ? part.text : '')).join('');
  const calls = parts.filter((part) => 'toolCallId' in part);
  const toolCalls = calls.map(({ toolCallId, type, input }) => ({
    id: toolCallId,
    type: 'function',
    function: { name: type.slice('tool-'.length), arguments: JSON.stringify(input) },
  }));
  const results = calls.flatMap((call) => toResultMessage(call) ?? []);
  return [{ id, role: 'assistant', content, toolCalls: calls.length > 0 ? toolCalls : undefined }, ...results];
}

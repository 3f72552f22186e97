import { type Completion, NO_USAGE, type Provider, ProviderError, toolCall } from 'keelson';
import { type HttpOptions, httpClient } from 'keelson/providers';

/** Acme is a fictional API. It streams text deltas, then one event that ends the response. */
interface AcmeEvent {
  text?: string;
  end?: {
    truncated: boolean;
    calls: { id: string; name: string; json: string }[];
    inputTokens: number;
    outputTokens: number;
  };
}

export function acme(id: string, options: HttpOptions): Provider {
  const http = httpClient(options);
  return {
    model: { provider: 'acme', id, supportsStructured: false },
    async complete(
      { system, messages, tools, toolChoice, providerTools, maxTokens, temperature },
      { signal, onDelta },
    ) {
      if (providerTools) throw new ProviderError('invalid_request', 'Acme has no hosted tools. Remove providerTool().');
      // `providerData` may be another vendor's, so only the portable fields are sent.
      const history = messages.map((message) => ({ ...message, providerData: undefined, reasoning: undefined }));
      const body = JSON.stringify({ model: id, system, history, tools, toolChoice, maxTokens, temperature });
      let content = '';
      let end: AcmeEvent['end'];
      const readEvent = (event: AcmeEvent) => {
        content += event.text ?? '';
        if (event.text) onDelta?.({ type: 'text-delta', text: event.text });
        end ??= event.end;
      };
      await http.request({ path: '/generate', body, stream: true, signal }, { event: readEvent, body: readEvent });
      if (!end) throw new ProviderError('stream_cut', 'The Acme stream has no `end` event.', { retryable: true });

      const toolCalls = end.calls.map((call) => toolCall(call.id, call.name, call.json));
      const finishReason: Completion['finishReason'] = end.truncated
        ? 'length'
        : toolCalls.length
          ? 'tool_calls'
          : 'stop';
      const usage = {
        ...NO_USAGE,
        inputTokens: end.inputTokens,
        outputTokens: end.outputTokens,
        totalTokens: end.inputTokens + end.outputTokens,
      };
      return { message: { role: 'assistant', content, toolCalls }, finishReason, usage };
    },
  };
}

import { NO_USAGE, ProviderError, toolCall } from 'keelson';
import { providerConformance } from 'keelson/testing';
import { expect, test } from 'vitest';

const ERROR_CODES = { 400: 'invalid_request', 401: 'authentication', 429: 'rate_limit', 503: 'server_error' };

/** Follows `script` without a server. */
async function followScript({ text, calls, usage, ending, error }, { signal, onDelta }) {
  if (error) {
    const { status, message, headers } = error;
    const code = message.includes('too long') ? 'context_overflow' : ERROR_CODES[status];
    throw new ProviderError(code, 'Refused', { status, retryable: status > 401, retryAfterMs: headers && 2000 });
  }
  for (const delta of text) onDelta?.({ type: 'text-delta', text: delta });
  if (ending === 'hang') await new Promise((_, reject) => signal.addEventListener('abort', reject));
  if (ending === 'cut') throw new ProviderError('stream_cut', 'Truncated', { retryable: true });
  const toolCalls = calls.map((call, index) => toolCall(`call-${index}`, call.name, call.arguments));
  for (const { id, name, arguments: input } of toolCalls)
    onDelta?.({ type: 'tool-input-delta', toolCallId: id, name, text: JSON.stringify(input) });
  return {
    message: { role: 'assistant', content: text.join(''), toolCalls },
    finishReason: ending === 'stop' && calls.length > 0 ? 'tool_calls' : ending,
    usage: { ...NO_USAGE, ...usage, totalTokens: usage.inputTokens + usage.outputTokens },
  };
}

/** Returns the names of the failed cases. `mutate` returns replacements for the fields of its argument. */
async function findFailures(mutate) {
  const cases = providerConformance(
    async (script) => {
      const bodies = [];
      function complete(request, options) {
        const call = { request, options, script, ...mutate({ request, options, script }) };
        bodies.push(JSON.stringify(call.request));
        return followScript(call.script, call.options);
      }
      return { provider: { model: { provider: 'test', id: 'test' }, complete }, requests: () => bodies, close() {} };
    },
    { providerTool: { type: 'search' } },
  );
  return (
    await Promise.all(
      cases.map(({ name, run }) =>
        run().then(
          () => [],
          () => name,
        ),
      ),
    )
  ).flat();
}

const dropField =
  (field) =>
  ({ request }) => ({
    request: JSON.parse(JSON.stringify(request, (key, value) => (key === field ? undefined : value))),
  });
const transformMessages =
  (transform) =>
  ({ request }) => ({ request: { ...request, messages: transform(request.messages) } });
const replaceEnding =
  (ending) =>
  ({ script }) =>
    script.calls.length > 0 && script.ending === ending && { script: { ...script, ending: 'stop' } };

const replaceChoice =
  (replace) =>
  ({ request }) => ({ request: { ...request, toolChoice: request.toolChoice && replace(request.toolChoice) } });
const changeInputDeltas =
  (fields) =>
  ({ options }) => ({
    options: {
      ...options,
      onDelta: (delta) => options.onDelta?.(delta.type === 'tool-input-delta' ? { ...delta, ...fields } : delta),
    },
  });

const MUTANTS = {
  ...Object.fromEntries(
    [
      'system',
      'tools',
      'description',
      'inputSchema',
      'enum',
      'maxTokens',
      'toolCalls',
      'toolChoice',
      'providerTools',
    ].map((field) => [`omits ${field}`, dropField(field)]),
  ),
  'sends every toolChoice as none': replaceChoice(() => 'none'),
  'omits the name of a toolChoice': replaceChoice((choice) => (choice.name ? 'required' : choice)),
  'streams arguments under another id': changeInputDeltas({ toolCallId: 'other' }),
  'streams other arguments': changeInputDeltas({ text: '{}' }),
  'sends only the first tool': ({ request }) => ({ request: { ...request, tools: request.tools?.slice(0, 1) } }),
  'omits the tools if it does not stream': (call) => !call.options.onDelta && dropField('tools')(call),
  'omits assistant text': transformMessages((log) =>
    log.filter(({ role, toolCalls }) => role !== 'assistant' || toolCalls),
  ),
  'omits error results': transformMessages((log) => log.filter(({ isError }) => !isError)),
  'caps the history': transformMessages((log) => log.slice(-4)),
  'reverses the history': transformMessages((log) => log.toReversed()),
  'drops nested arguments': ({ script }) => ({
    script: { ...script, calls: script.calls.map(({ name, arguments: { city } }) => ({ name, arguments: { city } })) },
  }),
  'reports calls at the token limit as complete': replaceEnding('length'),
  'reports the calls of a truncated response as complete': replaceEnding('cut'),
  'ignores its signal': ({ options }) => ({ options: { ...options, signal: new AbortController().signal } }),
};

test('providerConformance passes a correct provider', async () => {
  expect(await findFailures(() => ({}))).toEqual([]);
});

test.concurrent.each(Object.entries(MUTANTS))('providerConformance fails a provider that %s', async (_, mutate) => {
  expect(await findFailures(mutate)).not.toEqual([]);
});

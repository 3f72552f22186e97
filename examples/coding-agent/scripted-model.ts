import { type CompletionRequest, type ToolMessage, textOf } from 'keelson';
import { scripted } from 'keelson/testing';

const createToolCall = (name: string, input: object) => ({ toolCalls: [{ name, arguments: input }] });
const listResults = ({ messages }: CompletionRequest) => messages.filter((message) => message.role === 'tool');

/** Returns the first match of `pattern` in a result, or throws with that result, which says what went wrong. */
function extractText(result: ToolMessage | undefined, pattern: RegExp): string {
  const text = result ? textOf(result) : '';
  const match = pattern.exec(text);
  if (!match) throw new Error(`The scripted model got an unexpected result:\n${text}`);
  return match[0];
}

function createSummary(request: CompletionRequest) {
  const [screenshot, , order, before, rule, , , after, , quote] = listResults(request);
  const getOutcome = (run: ToolMessage | undefined) => (run?.isError === false ? 'pass' : 'fail');
  return [
    `[scripted] Screenshot: ${screenshot?.attachments?.[0]?.mediaType}. Order: ${extractText(order, /\{.*?\}/)}.`,
    `The handbook says: "${extractText(rule, /Orders.*/)}" I changed > to >= in both functions.`,
    `Tests before: ${getOutcome(before)}. After: ${getOutcome(after)}. Server: ${extractText(quote, /.*/)}`,
  ].join('\n');
}

/** Returns a fixed sequence of responses, so that the example runs without an API key. */
export const createScriptedModel = () =>
  scripted([
    createToolCall('read_file', { path: 'report.png' }),
    // The export is one line, so the order is found by its byte offset.
    createToolCall('shell', { command: `grep -bo '{"id":1027' orders.export` }),
    (request) => {
      const offset = Number(extractText(listResults(request).at(-1), /^\d+/));
      return createToolCall('read_file', { path: 'orders.export', byte_offset: offset });
    },
    createToolCall('shell', { command: 'node --test' }),
    createToolCall('handbook__read_text_file', { path: 'shipping.md' }),
    createToolCall('read_file', { path: 'shipping.mjs' }),
    createToolCall('edit_file', { path: 'shipping.mjs', old_text: '> 5000', new_text: '>= 5000', replace_all: true }),
    createToolCall('shell', { command: 'node --test' }),
    createToolCall('shell', { command: 'node server.mjs', background: true, wait_for: 'Listening' }),
    (request) =>
      createToolCall('shell', { command: `curl -sS ${extractText(listResults(request).at(-1), /http:\S+/)}/5000` }),
    (request) => {
      const jobId = extractText(listResults(request).at(-2), /(?<=job_id ")\w+/);
      return createToolCall('shell', { job_id: jobId, stop: true });
    },
    createSummary,
  ]);

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

/** In response to a user message, the model calls the first of these tools that the request declares. */
const ARGUMENTS_BY_TOOL = {
  export_data: { table: 'orders' },
  get_order: { orderId: '1001' },
  locate: {},
  refund: { amount: 40 },
  search_handbook: { query: 'parental leave' },
  search_memory: { query: 'sister' },
  shell: { command: 'echo 1 test failed' },
  time: { timeZone: 'Europe/Oslo' },
  tracker__book_flight: {},
  transfer_to_billing: {},
  weather: { city: 'Oslo' },
};

function createSampleValue({ type, properties = {}, items, anyOf, enum: values }) {
  if (anyOf) return createSampleValue(anyOf[0]);
  if (values) return values[0];
  const [firstType] = [type].flat();
  if (firstType === 'array') return [createSampleValue(items)];
  if (firstType !== 'object') return { string: 'sample', boolean: true, integer: 1, number: 1 }[firstType];
  return Object.fromEntries(Object.entries(properties).map(([key, schema]) => [key, createSampleValue(schema)]));
}

/** Returns `{ name, input }` for a tool call, or else `{ text }`, which has the last message or a value of `schema`. */
function chooseReply({ toolNames, lastMessage, isToolResult, schema }) {
  const name = Object.keys(ARGUMENTS_BY_TOOL).find((candidate) => toolNames.includes(candidate));
  if (name && !isToolResult) return { name, input: ARGUMENTS_BY_TOOL[name] };
  return { text: schema ? JSON.stringify(createSampleValue(schema)) : `Said: ${JSON.stringify(lastMessage.content)}` };
}

function createChatCompletion({ messages, tools = [], response_format }) {
  const { name, input, text } = chooseReply({
    toolNames: tools.map((tool) => tool.function.name),
    lastMessage: messages.at(-1),
    isToolResult: messages.at(-1).role === 'tool',
    schema: response_format?.json_schema?.schema,
  });
  const call = { id: `call_${messages.length}`, function: { name, arguments: JSON.stringify(input) } };
  const message = name ? { tool_calls: [call] } : { content: text };
  return { choices: [{ message, finish_reason: name ? 'tool_calls' : 'stop' }] };
}

function createAnthropicMessage({ messages, tools = [], output_config }) {
  const { name, input, text } = chooseReply({
    toolNames: tools.map((tool) => tool.name),
    lastMessage: messages.at(-1),
    isToolResult: messages.at(-1).content[0].type === 'tool_result',
    schema: output_config?.format?.schema,
  });
  return {
    type: 'message',
    content: [name ? { type: 'tool_use', id: `toolu_${messages.length}`, name, input } : { type: 'text', text }],
    stop_reason: name ? 'tool_use' : 'end_turn',
    usage: { input_tokens: 10, output_tokens: 5 },
  };
}

function createEmbeddings({ input, dimensions = 8 }) {
  const embedText = (text) => Array.from({ length: dimensions }, (_, index) => Math.cos(text.length + index));
  return { data: input.map((text, index) => ({ index, embedding: embedText(text) })) };
}

const HANDLER_BY_PATH = {
  '/v1/chat/completions': createChatCompletion,
  '/v1/messages': createAnthropicMessage,
  '/v1/embeddings': createEmbeddings,
};

/** Starts a server for Chat Completions, Anthropic's Messages and embeddings. It responds to any other path with 404. */
export async function startModelServer() {
  const server = createServer(async (request, response) => {
    const handleBody = HANDLER_BY_PATH[request.url];
    if (!handleBody) return response.writeHead(404).end();
    response.setHeader('content-type', 'application/json').end(JSON.stringify(handleBody(await json(request))));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/v1`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}

import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const ARGUMENTS_BY_TOOL = {
  weather: { city: 'Oslo' },
  local__weather: { city: 'Oslo' },
  time: { timeZone: 'Europe/Oslo' },
};

/** A Chat Completions server that calls the first tool if there is one, and then repeats the last message. */
export async function startModelServer() {
  const server = createServer(async (request, response) => {
    const { messages, tools } = await json(request);
    const { role, content } = messages.at(-1);
    const name = tools?.[0].function.name;
    const call = { index: 0, id: 'call_1', function: { name, arguments: JSON.stringify(ARGUMENTS_BY_TOOL[name]) } };
    const delta = tools && role === 'user' ? { tool_calls: [call] } : { content: `Said: ${content}` };
    response.setHeader('content-type', 'text/event-stream');
    response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  server.unref();
  return `http://127.0.0.1:${server.address().port}/v1`;
}

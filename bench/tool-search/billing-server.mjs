// A Chat Completions server whose model uses one tool in each turn, and which bills input as a prompt cache does.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { createResponse } from '../model/chat.mjs';

const CHARS_PER_TOKEN = 4;
const CACHED_PRICE_RATIO = 0.1;

function getSharedPrefixLength(a, b) {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}

/** Vendors cache the tools first, then the system prompt and the messages. */
const renderPrompt = ({ tools = [], messages }) => [...tools, ...messages].map((part) => JSON.stringify(part)).join('');

/** Chooses the shortest path to `turn.name`: a direct call if it is declared, and otherwise one search first. */
function chooseCall({ tools, messages }, turn) {
  const isDeclared = (name) => tools.some((declared) => declared.function.name === name);
  const steps = messages.slice(messages.findLastIndex(({ role }) => role === 'user'));
  const calledNames = steps.flatMap((message) => message.tool_calls ?? []).map((call) => call.function.name);
  if (calledNames.includes(turn.name) || calledNames.includes('call_tool')) return undefined;
  if (isDeclared(turn.name)) return [turn.name, turn.input];
  if (!calledNames.includes('search_tools')) return ['search_tools', { query: turn.query }];
  if (isDeclared('call_tool')) return ['call_tool', { name: turn.name, arguments: turn.input }];
  if (isDeclared('load_tool') && !calledNames.includes('load_tool')) return ['load_tool', { toolName: turn.name }];
  return undefined;
}

/** Set `turn` to `{ name, query, input }` before each turn. */
export async function startBillingServer() {
  const prompts = [];
  const state = { turn: undefined, lastRequest: undefined, billedTokens: 0, isBilling: true };
  const server = createServer(async (incoming, response) => {
    const body = await json(incoming);
    state.lastRequest = body;
    if (state.isBilling) {
      const prompt = renderPrompt(body);
      const cachedChars = Math.max(0, ...prompts.map((earlier) => getSharedPrefixLength(earlier, prompt)));
      state.billedTokens += (prompt.length - cachedChars * (1 - CACHED_PRICE_RATIO)) / CHARS_PER_TOKEN;
      prompts.push(prompt);
    }
    const [name, input] = chooseCall(body, state.turn) ?? [];
    const calls = name ? [{ id: `call_${body.messages.length}`, name, json: JSON.stringify(input) }] : [];
    const completion = { text: name ? '' : 'Done.', calls, usage: { input: 1, output: 1 } };
    response.setHeader('content-type', 'application/json').end(JSON.stringify(createResponse(completion)));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return Object.assign(state, {
    baseURL: `http://127.0.0.1:${server.address().port}/v1`,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  });
}

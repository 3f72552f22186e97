import { anthropic, gemini, openai } from 'keelson/providers';
import { formatSse, startServer } from './server.ts';

// Responses that use a hosted search, in the shapes of the vendors' SDK types.

export const SOURCE = { url: 'https://example.test/tides', title: 'Tides' };
export const CLAUDE_SEARCH = { type: 'web_search_20250305', name: 'web_search', max_uses: 2 };
export const SEARCH_CALL = { type: 'server_tool_use', id: 'srvtoolu_1', name: 'web_search', input: { query: 'tides' } };
export const SEARCH_RESULT = {
  type: 'web_search_tool_result',
  tool_use_id: 'srvtoolu_1',
  content: [{ type: 'web_search_result', ...SOURCE, encrypted_content: 'page', page_age: null }],
};
export const CITED_TEXT = {
  type: 'text',
  text: 'At noon.',
  citations: [{ type: 'web_search_result_location', ...SOURCE, cited_text: 'High tide: 12:00', encrypted_index: 'x' }],
};

export const createClaudeBody = (content, stop_reason = 'end_turn', fields = {}) => ({
  type: 'message',
  content,
  stop_reason,
  usage: {
    input_tokens: 100,
    output_tokens: 20,
    output_tokens_details: { thinking_tokens: 5 },
    server_tool_use: { web_search_requests: content.filter(({ type }) => type === SEARCH_RESULT.type).length },
  },
  ...fields,
});

const RESPONSES_SEARCH = { type: 'web_search_call', id: 'ws_1', status: 'completed', action: { type: 'search' } };
const RESPONSES_PAGE = { ...RESPONSES_SEARCH, id: 'ws_2', action: { type: 'open_page' } };
const ANNOTATION = { type: 'url_citation', ...SOURCE, start_index: 0, end_index: 8 };
const GEMINI_PARTS = [
  { toolCall: { id: 'g1', toolType: 'GOOGLE_SEARCH_WEB', args: {} }, thoughtSignature: 'signed' },
  { toolResponse: { id: 'g1', toolType: 'GOOGLE_SEARCH_WEB', response: {} } },
];

/** For each API: a response with one billable search, and the items that the next request must contain. */
export const SEARCH_FIXTURES = {
  messages: {
    create: (options) => anthropic('claude-sonnet-5', options),
    definition: CLAUDE_SEARCH,
    body: createClaudeBody([SEARCH_CALL, SEARCH_RESULT, CITED_TEXT]),
    items: [SEARCH_CALL, SEARCH_RESULT],
  },
  responses: {
    create: (options) => openai('gpt-5', { ...options, api: 'responses' }),
    definition: { type: 'web_search' },
    body: {
      status: 'completed',
      output: [
        RESPONSES_SEARCH,
        RESPONSES_PAGE,
        {
          type: 'message',
          content: [{ type: 'output_text', text: 'At noon.', annotations: [ANNOTATION, ANNOTATION] }],
        },
      ],
      usage: { input_tokens: 100, output_tokens: 20, output_tokens_details: { reasoning_tokens: 5 } },
    },
    items: [RESPONSES_SEARCH, RESPONSES_PAGE],
  },
  gemini: {
    create: (options) => gemini('gemini-3-flash-preview', options),
    definition: { googleSearch: {} },
    body: {
      candidates: [
        {
          content: { parts: [...GEMINI_PARTS, { text: 'At noon.' }] },
          finishReason: 'STOP',
          groundingMetadata: {
            webSearchQueries: ['tides', '', 'tides'],
            groundingChunks: [{ web: { uri: SOURCE.url, title: SOURCE.title } }],
          },
        },
      ],
      usageMetadata: { promptTokenCount: 100, candidatesTokenCount: 15, thoughtsTokenCount: 5 },
    },
    items: GEMINI_PARTS,
  },
};

function toClaudeEvents({ content, usage, stop_reason, container }) {
  const blockEvents = content.flatMap((block, index) => {
    const { text, citations = [], input } = block;
    const deltas = [
      ...citations.map((citation) => ({ type: 'citations_delta', citation })),
      ...(text ? [{ type: 'text_delta', text }] : []),
      ...(input ? [{ type: 'input_json_delta', partial_json: JSON.stringify(input) }] : []),
    ];
    const content_block = text ? { type: 'text', text: '' } : { ...block, ...(input && { input: {} }) };
    return [
      { type: 'content_block_start', index, content_block },
      ...deltas.map((delta) => ({ type: 'content_block_delta', index, delta })),
      { type: 'content_block_stop', index },
    ];
  });
  return [
    { type: 'message_start', message: { content: [], usage: { input_tokens: 1, output_tokens: 1 } } },
    ...blockEvents,
    { type: 'message_delta', delta: { stop_reason, container }, usage },
    { type: 'message_stop' },
  ];
}

function toEvents(body) {
  if (body.content) return toClaudeEvents(body);
  if (!body.output) return [body];
  const itemEvents = body.output.map((item, output_index) => ({
    type: 'response.output_item.done',
    output_index,
    item,
  }));
  return [...itemEvents, { type: 'response.completed', response: body }];
}

/** Answers with each of `bodies` in turn, then repeats the last. A number is an error status. */
export const startBodyServer = (...bodies) =>
  startServer((response, request, requestNumber) => {
    const body = bodies[requestNumber - 1] ?? bodies.at(-1);
    if (typeof body === 'number') return response.writeHead(body).end('{"error":{"message":"Rejected"}}');
    const isStreamed = request.body.stream || request.url.includes('alt=sse');
    response.end(isStreamed ? formatSse(...toEvents(body)) : JSON.stringify(body));
  });

/** Returns the blocks, items or parts of all messages of a request. */
export const listHistoryItems = ({ body: { messages, input, contents } }) =>
  input ?? (messages ?? contents).flatMap(({ content, parts }) => content ?? parts);

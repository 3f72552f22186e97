import { Agent, Type, tool } from 'keelson';
import { embedder } from 'keelson/providers';
import { longTermMemory, toolSearch } from 'keelson/retrieval';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';
import { loadSentenceEncoder } from '../../../../test/support/sentence-encoder.ts';
import { startServer } from '../../../providers/test/server.ts';

const TOOLS = Object.entries({
  get_forecast: 'Gives the weather for a city',
  send_email: 'Sends a message to a recipient',
  convert_currency: 'Converts an amount of money at the exchange rate',
  book_table: 'Reserves a table at a restaurant',
}).map(([name, description]) => tool({ name, description, inputSchema: Type.Object({}), execute() {} }));

test('a trained model behind an HTTP server finds tools and facts that share no word with the query', async () => {
  const encoder = await loadSentenceEncoder();
  const { baseURL } = await startServer(async (response, { body }) => {
    const { embeddings } = await encoder.embed(body.input);
    response.end(JSON.stringify({ data: embeddings.map((embedding, index) => ({ index, embedding })) }));
  });
  const options = { embedder: embedder('openai/sentence-encoder', { baseURL, batchSize: 3, concurrency: 1 }) };
  const createCalls = (name, field, values) => values.map((value) => ({ name, arguments: { [field]: value } }));
  const provider = scripted([
    { toolCalls: createCalls('save_memory', 'text', ['Drives a red truck', 'Adopted a puppy', 'Plays the violin']) },
    {
      toolCalls: [
        ...createCalls('search_tools', 'query', ['Will it rain tomorrow?', 'How many euros is 50 dollars?']),
        ...createCalls('search_memory', 'query', ['dog']),
      ],
    },
    'Done',
  ]);
  const builder = Agent.builder().provider(provider).use(toolSearch(TOOLS, options));
  const { steps } = await builder
    .use(longTermMemory({ scope: 'ana', ...options }))
    .build()
    .execute('Go');
  expect(steps[1].toolResults.map(({ content }) => JSON.parse(content)[0])).toMatchObject([
    { name: 'get_forecast' },
    { name: 'convert_currency' },
    { text: 'Adopted a puppy' },
  ]);
}, 30_000);

import { inspect } from 'node:util';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { GoogleGenAI } from '@google/genai';
import * as fc from 'fast-check';
import { embedder } from 'keelson/providers';
import { describe, expect, onTestFinished, test } from 'vitest';
import { llamaServer, startLlama } from '../../../test/support/llama.ts';
import { startServer } from '../test/server.ts';

const API_KEY = 'sk-embedding-secret';
const FAST_RETRY = { baseDelayMs: 1 };

const createResponseBody = (input) => ({
  data: input.map((text, index) => ({ index, embedding: [text.length, 1] })).reverse(),
  usage: { prompt_tokens: 10 * input.length },
});
const sendEmbeddings = (response, { body }) => response.end(JSON.stringify(createResponseBody(body.input)));
const sendError = (response, status, message, headers = {}) =>
  response.writeHead(status, headers).end(JSON.stringify({ error: { message } }));
const createFetch = (createBody) => async (_, init) => Response.json(createBody(JSON.parse(init.body)));

describe.each([
  ['an OpenAI-compatible server', (baseURL, options) => embedder('openai/m', { baseURL, apiKey: API_KEY, ...options })],
  [
    'an AI SDK model',
    (baseURL, options) =>
      embedder(createOpenAICompatible({ name: 'local', baseURL, apiKey: API_KEY }).embeddingModel('m'), options),
  ],
])('%s', (_, create) => {
  test('sends batches, and sums their usage', async () => {
    const { baseURL, requests } = await startServer(sendEmbeddings);
    const result = await create(baseURL, { batchSize: 1, price: { input: 1 } }).embed(['a', 'bb', 'ccc']);
    expect(result.embeddings).toEqual([1, 2, 3].map((length) => [length, 1]));
    expect(result.usage).toMatchObject({ inputTokens: 30, outputTokens: 0, totalTokens: 30, costUsd: 30e-6 });
    expect(requests.map(({ url }) => url)).toEqual(Array(3).fill('/v1/embeddings'));
    expect(requests[0].headers.authorization).toBe(`Bearer ${API_KEY}`);
  });

  test('retries only the batch that failed', async () => {
    const { baseURL, requests } = await startServer((response, request, count) =>
      count === 2
        ? sendError(response, 429, 'Slow down', { 'retry-after-ms': '1' })
        : sendEmbeddings(response, request),
    );
    const { usage } = await create(baseURL, { batchSize: 1, concurrency: 1 }).embed(['a', 'b']);
    expect(requests.map(({ body }) => body.input)).toEqual([['a'], ['b'], ['b']]);
    expect(usage.totalTokens).toBe(20);
  });

  test('stops at maxRetries', async () => {
    const { baseURL, requests } = await startServer((response) => sendError(response, 503, 'Overloaded'));
    const embedding = create(baseURL, { retry: { ...FAST_RETRY, maxRetries: 1 } }).embed(['a']);
    await expect(embedding).rejects.toMatchObject({ code: 'server_error' });
    expect(requests).toHaveLength(2);
  });

  test('fails without the key, with the usage of earlier batches, and sends no later batch', async () => {
    const { baseURL, requests } = await startServer((response, request, count) =>
      count === 2 ? sendError(response, 401, `Bad key ${API_KEY}`) : sendEmbeddings(response, request),
    );
    const model = create(baseURL, { batchSize: 1, concurrency: 1 });
    const error = await model.embed(['a', 'b', 'c']).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: 'authentication', usage: { totalTokens: 10 } });
    expect(inspect([error, model], { depth: 9, showHidden: true })).not.toContain(API_KEY);
    expect(requests).toHaveLength(2);
  });

  test('estimates the usage of an attempt that timed out', async () => {
    const { baseURL } = await startServer(() => {});
    const embedding = create(baseURL, { responseTimeoutMs: 30, retry: { maxRetries: 0 } }).embed(['12345678']);
    await expect(embedding).rejects.toMatchObject({ code: 'timeout', usage: { inputTokens: 2, estimated: true } });
  });

  test.each([
    ['a request', () => {}],
    ['a retry delay', (response) => sendError(response, 429, 'Slow down', { 'retry-after': '50' })],
  ])('aborts during %s', async (_, handleRequest) => {
    const controller = new AbortController();
    const { baseURL } = await startServer((response) => {
      handleRequest(response);
      setTimeout(() => controller.abort(), 20);
    });
    await expect(create(baseURL).embed(['a'], { signal: controller.signal })).rejects.toMatchObject({
      code: 'aborted',
    });
  });
});

test('returns one vector per text in order, within the limits of a request', async () => {
  const arbitraryTexts = fc.array(fc.oneof(fc.string({ minLength: 1 }), fc.constant('x'.repeat(40_000))));
  await fc.assert(
    fc.asyncProperty(arbitraryTexts, fc.integer({ min: 1, max: 5 }), async (texts, batchSize) => {
      const fetch = createFetch(({ input }) => {
        expect(input.length).toBeLessThanOrEqual(batchSize);
        expect(input.join('').length).toBeLessThanOrEqual(100_000);
        return createResponseBody(input);
      });
      const { embeddings } = await embedder('ollama/m', { fetch, batchSize }).embed(texts);
      expect(embeddings).toEqual(texts.map(({ length }) => [length, 1]));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('sends the same Gemini request as the official SDK', async () => {
  const { port, requests } = await startServer((response) =>
    response.setHeader('content-type', 'application/json').end('{"embeddings":[{"values":[1,2]},{"values":[3,4]}]}'),
  );
  const baseURL = `http://127.0.0.1:${port}`;
  const model = embedder('gemini/gemini-embedding-001', { baseURL, apiKey: API_KEY, dimensions: 2 });
  const { embeddings, usage } = await model.embed(['a', 'b'], { purpose: 'query' });
  await new GoogleGenAI({
    apiKey: API_KEY,
    httpOptions: { baseUrl: baseURL, apiVersion: 'v1beta' },
  }).models.embedContent({
    model: 'gemini-embedding-001',
    contents: ['a', 'b'].map((text) => ({ parts: [{ text }] })),
    config: { taskType: 'RETRIEVAL_QUERY', outputDimensionality: 2 },
  });
  const [actual, expected] = requests.map(({ url, headers, body }) => [url, headers['x-goog-api-key'], body]);
  expect(actual).toEqual(expected);
  expect(embeddings.flat()).toEqual([1, 2, 3, 4]);
  expect(usage).toMatchObject({ inputTokens: 2, estimated: true });
  expect(model.id).toBe('gemini/gemini-embedding-001@2');
});

test("prices a vendor's model from the catalog", async () => {
  const fetch = createFetch(({ input }) => createResponseBody(input));
  const model = embedder('openai/text-embedding-3-small', { apiKey: API_KEY, fetch });
  const { price } = await model.describe();
  expect(price.input).toBeGreaterThan(0);
  expect((await model.embed(['a'])).usage.costUsd).toBeCloseTo((10 * price.input) / 1e6, 12);
});

test('replaces texts that servers reject, and sends no request for no texts', async () => {
  const { baseURL, requests } = await startServer(sendEmbeddings);
  const model = embedder('vllm/m', { baseURL });
  expect((await model.embed([])).embeddings).toEqual([]);
  await model.embed(['', 'a\ud800']);
  expect(requests.map(({ body }) => body)).toEqual([{ model: 'm', input: [' ', 'a\ufffd'] }]);
});

test.each([
  [{}, {}, 'no list of embeddings'],
  [{ data: [{ embedding: [1] }] }, {}, '1 embeddings for 2 texts'],
  [{ data: [{ embedding: [1] }, { embedding: [null] }] }, {}, 'at index 1'],
  [{ data: [{ embedding: [1] }, null] }, {}, 'at index 1'],
  [{ data: [{ embedding: [1] }, { embedding: [1, 2] }] }, {}, 'both 1 and 2 dimensions'],
  [{ data: [{ embedding: [1] }, { embedding: [2] }] }, { dimensions: 8 }, '1 dimensions, not 8'],
])('rejects the response %j', async (body, options, message) => {
  const embedding = embedder('ollama/m', { fetch: createFetch(() => body), ...options }).embed(['a', 'b']);
  await expect(embedding).rejects.toMatchObject({
    code: 'invalid_response',
    message: expect.stringContaining(message),
  });
});

test.each([
  [() => embedder('text-embedding-3-small'), 'as in "openai/text-embedding-3-small"'],
  [() => embedder('anthropic/claude'), 'no embedding API'],
  [() => embedder('google/m'), 'Did you mean "gemini"'],
  [() => embedder('openai/m', { dimension: 2 }), 'Did you mean "dimensions"'],
  [() => embedder('openai/m', { batchSize: 0 }), 'batchSize must be'],
  [() => embedder('openai/m', { price: 1 }), 'price of embedder()'],
  [() => embedder({ doStream() {} }), 'an embedding model of AI SDK'],
  [() => embedder('openai/m', { fetch: createFetch(() => ({})) }).embed(['a']), 'OPENAI_API_KEY'],
  [() => embedder('ollama/m', { fetch: createFetch(() => ({})) }).embed('a'), 'a list of strings'],
])('names the cause of misuse %#', async (misuse, message) => {
  await expect(Promise.try(misuse)).rejects.toThrow(message);
});

test.skipIf(!llamaServer)('embeds with a real llama-server', async () => {
  const llama = await startLlama({ extraFlags: ['--embeddings', '--pooling', 'mean'] });
  onTestFinished(llama.stop);
  const model = embedder('llamacpp/tiny', { baseURL: llama.baseURL, batchSize: 2, concurrency: 1 });
  const { embeddings, usage } = await model.embed(['first text', '別の文', 'first text', '']);
  expect(embeddings[2]).toEqual(embeddings[0].map((value) => expect.closeTo(value, 3)));
  expect(embeddings[1]).not.toEqual(embeddings[0]);
  expect(usage.inputTokens).toBeGreaterThan(20);
  expect(usage.estimated).toBeUndefined();
});

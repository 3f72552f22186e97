import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { dirname, join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { Agent, ProviderError, Type } from 'keelson';
import { recorded } from 'keelson/evals';
import { openai } from 'keelson/providers';
import { scripted } from 'keelson/testing';
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import { createTempDirectory } from '../../../workflow/test/crew.ts';

afterEach(() => void vi.unstubAllEnvs());

const createPath = () => join(createTempDirectory(), 'cassettes', 'test.jsonl');
const readText = (path) => readFileSync(path, 'utf8');

/** Looks up each question, and answers with the result. Its call ids are random. */
const createModel = () =>
  scripted(({ messages }) => {
    const { role, content } = messages.at(-1);
    return role === 'tool'
      ? { reasoning: 'It is known.', text: `The answer is ${content}.` }
      : { toolCalls: [{ id: crypto.randomUUID(), name: 'lookup', arguments: { query: content } }] };
  });

function createBuilder(
  path,
  mode,
  provider = createModel(),
  { execute = ({ query }) => query.length, ...options } = {},
) {
  const lookup = createTestTool('lookup', execute, { inputSchema: Type.Object({ query: Type.String() }) });
  return Agent.builder()
    .provider(recorded(provider, { path, mode, ...options }))
    .system('Be brief.')
    .tool(lookup);
}

const ask = async (builder, input = 'Why?') => (await builder.build().execute(input)).finalResponse;

async function recordAnswer() {
  const path = createPath();
  await ask(createBuilder(path, 'record'));
  return path;
}

describe('modes', () => {
  test.each([
    ['replay', 0],
    ['auto', 0],
    ['record', 2],
  ])('%s calls the provider %i times for a recorded conversation', async (mode, requestCount) => {
    const [path, provider] = [await recordAnswer(), createModel()];
    const before = readText(path);
    expect(await ask(createBuilder(pathToFileURL(path), mode, provider))).toBe('The answer is 4.');
    expect(provider.requests).toHaveLength(requestCount);
    expect(readText(path)).toBe(before);
    expect(readdirSync(dirname(path))).toEqual(['test.jsonl']);
  });

  test('record replaces a response', async () => {
    const path = createPath();
    for (const text of ['Old.', 'New.']) await ask(createBuilder(path, 'record', scripted([text])));
    expect(await ask(createBuilder(path, 'replay'))).toBe('New.');
    expect(readText(path)).not.toContain('Old.');
  });

  test.each([
    ['true', false],
    ['false', true],
    [undefined, true],
  ])('with CI=%s, the default records: %s', async (value, isRecorded) => {
    vi.stubEnv('CI', value);
    const path = createPath();
    const outcome = await ask(createBuilder(path)).catch(({ message }) => message);
    expect(outcome).toContain(isRecorded ? 'The answer' : `The cassette ${path} does not exist`);
    expect(existsSync(path)).toBe(isRecorded);
  });

  test.each([
    [undefined, 'needs the path'],
    [{ path: 'a.jsonl', mode: 'once' }, `not "once"`],
    [{ path: 'a.jsonl', mod: 'auto' }, 'Did you mean "mode"?'],
  ])('the options %j are refused', (options, message) => {
    expect(() => recorded(createModel(), options)).toThrow(message);
  });
});

describe('a replay', () => {
  test('is streamed, and has the recorded usage and price', async () => {
    const path = createPath();
    const { usage } = await createBuilder(path, 'auto', {
      ...createModel(),
      model: { ...createModel().model, price: { input: 2, output: 8 } },
    })
      .build()
      .execute('Why?');
    const run = createBuilder(path, 'replay').budget({ usd: 1, per: 'run' }).build().execute('Why?');
    const deltas = (await Array.fromAsync(run.events())).filter(({ type }) => type.endsWith('-delta'));
    expect(deltas.map(({ text }) => text)).toEqual([
      '{"query":"Why?"}',
      'It ',
      'is ',
      'known.',
      'The ',
      'answer ',
      'is ',
      '4.',
    ]);
    expect(usage.costUsd).toBeGreaterThan(0);
    expect((await run).usage).toEqual(usage);
  });

  test('reproduces a context overflow, and neither a rate limit nor an empty response', async () => {
    const path = createPath();
    const messages = ['user', 'assistant', 'user'].map((role) => ({ role, content: 'word '.repeat(100) }));
    const script = [
      new ProviderError('rate_limit', 'Wait.', { retryable: true, retryAfterMs: 1 }),
      new ProviderError('context_overflow', 'Too long.'),
      '',
      'Short.',
    ];
    await ask(createBuilder(path, 'auto', scripted(script)).retry({ baseDelayMs: 1 }), messages);
    const events = await Array.fromAsync(createBuilder(path, 'replay').build().execute(messages).events());
    expect(events.map(({ type }) => type)).toEqual(['context-trimmed', 'text-delta', 'step', 'finish']);
  });

  test('answers any maxTokens that the response fits', async () => {
    const path = await recordAnswer();
    expect(await ask(createBuilder(path, 'replay').maxTokens(500))).toBe('The answer is 4.');
    expect((await getRejection(ask(createBuilder(path, 'replay').maxTokens(1)))).details).toMatchObject({
      path: 'maxTokens',
      actual: 1,
    });
  });

  test('of format version 1 is read', async () => {
    const path = new URL('../../test/fixtures/cassette-1.jsonl', import.meta.url);
    expect(await ask(createBuilder(path, 'replay'))).toBe('The answer is 4.');
  });

  test.each([
    ['system', (path) => ask(createBuilder(path, 'replay').system('Be kind.')), 'Be brief.', 'Be kind.'],
    ['temperature', (path) => ask(createBuilder(path, 'replay').temperature(0)), undefined, 0],
    [
      'model',
      (path) => createBuilder(path, 'replay').build().setModel('other').execute('Why?'),
      'scripted/scripted',
      'scripted/other',
    ],
    [
      'messages[0].content',
      (path) => ask(createBuilder(path, 'replay'), 'Where is order 19?'),
      'Where is order 12?',
      'Where is order 19?',
    ],
    ['messages[2].content', (path) => ask(createBuilder(path, 'replay', undefined, { execute: () => 5 })), '4', '5'],
  ])(
    'that misses shows the difference at %s from the nearest request',
    async (differencePath, request, expected, actual) => {
      const path = await recordAnswer();
      for (const input of ['Who are you?', 'Where is order 12?', 'Hello'])
        await ask(createBuilder(path, 'auto'), input);
      const error = await getRejection(request(path));
      expect(error).toMatchObject({
        code: 'replay_miss',
        details: { cassette: path, path: differencePath, expected, actual },
      });
      expect(error.message).toContain(
        `differs at ${differencePath}:\n  recorded:  ${JSON.stringify(expected) ?? '(absent)'}\n  requested: ${JSON.stringify(actual)}`,
      );
    },
  );
});

describe('the file', () => {
  const inputs = Array.from({ length: 12 }, (_, index) => `Question ${index}`);

  test('does not depend on the order or the concurrency of requests, or on random ids', async () => {
    const [first, second, provider] = [createPath(), createPath(), createModel()];
    for (const input of inputs) await ask(createBuilder(first, 'record'), input);
    const builder = createBuilder(second, 'auto', provider);
    await Promise.all([...inputs, ...inputs].reverse().map((input) => ask(builder, input)));
    expect(readText(second)).toBe(readText(first));
    expect(provider.requests).toHaveLength(2 * inputs.length);
  });

  test('grows linearly in one conversation, and is sorted once its writes pause', async () => {
    const path = createPath();
    const session = createBuilder(path, 'record').build().session('s');
    const sizes = [];
    for (let turn = 0; turn < 40; turn++) {
      await session.say(`${turn} `.padEnd(4000, 'x'));
      sizes.push(statSync(path).size);
    }
    expect(sizes[39]).toBeLessThan(2.05 * sizes[19]);
    await ask(createBuilder(path, 'auto').system('Another prompt.'));
    await vi.waitFor(() => expect(readText(path).split('\n', 4).join()).toContain('Another prompt.'), 20_000);
  });

  test('has one response to a request that several processes record at once, and loses no line', async () => {
    const path = createPath();
    const program = fileURLToPath(new URL('../../test/record-conversations.ts', import.meta.url));
    const runProgram = (name, mode) =>
      promisify(execFile)(process.execPath, ['--conditions=keelson-source', program, path, name, mode]);
    const names = ['a', 'b', 'c'];
    const outputs = await Promise.all(names.map((name) => runProgram(name, 'auto')));
    expect(readText(path).match(/"type":"call"/g)).toHaveLength(20 * (1 + names.length));
    expect(await Promise.all(names.map((name) => runProgram(name, 'replay')))).toEqual(outputs);
  });

  test('has no key, and is replayed without one', async () => {
    const key = 'sk-test-0123456789abcdef';
    const server = createServer((request, response) => {
      const message = { role: 'assistant', content: `Your key is ${request.headers.authorization}.` };
      response.setHeader('content-type', 'application/json');
      response.end(JSON.stringify({ choices: [{ message, finish_reason: 'stop' }] }));
    }).listen(0, '127.0.0.1');
    onTestFinished(() => void server.close());
    await once(server, 'listening');
    const path = createPath();
    const configure = (mode, provider, token) =>
      createBuilder(path, mode, provider).providerOptions({
        mcp: { url: `https://mcp.invalid/?token=${token}`, authorization: token, headers: { tenant: token } },
      });
    vi.stubEnv('OPENAI_API_KEY', key);
    const baseURL = `http://127.0.0.1:${server.address().port}`;
    await ask(configure('record', openai('gpt-5', { baseURL, apiKey: key, api: 'chat' }), 'mcp-token-1'));
    expect(readText(path)).not.toMatch(/sk-test|mcp-token/);
    vi.unstubAllEnvs();
    expect(await ask(configure('replay', openai('gpt-5'), 'mcp-token-2'))).toBe('Your key is Bearer [redacted].');
  });

  test('has only what redact returns, which also lets a request with another date match', async () => {
    const path = createPath();
    const redact = (text) => text.replace(/\d{4}-\d\d-\d\d/g, '[date]');
    const askOn = (date, mode) =>
      ask(createBuilder(path, mode, undefined, { redact, execute: () => date }).system(`Today is ${date}.`));
    expect(await askOn('2027-01-08', 'record')).toBe('The answer is [date].');
    expect(await askOn('2027-01-09', 'replay')).toBe('The answer is [date].');
    expect(readText(path)).not.toContain('2027');
  });

  test.each([
    ['CRLF and a byte order mark', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
    ['no final newline', (text) => text.trimEnd()],
    ['blank lines and the lines of two versions', (text) => `${text}\n${text}\n`],
  ])('may have %s', async (_, change) => {
    const [path, cleanPath] = [await recordAnswer(), await recordAnswer()];
    writeFileSync(path, change(readText(path)));
    expect(await ask(createBuilder(path, 'replay'))).toBe('The answer is 4.');
    for (const target of [path, cleanPath]) await ask(createBuilder(target, 'auto'), 'Who?');
    expect(readText(path)).toBe(readText(cleanPath));
  });

  test.each([
    [(text) => `${text}<<<<<<< HEAD\n=======\n>>>>>>> main\n`, /Line 6 .* merge conflict marker/],
    [(text) => text.slice(0, -20), /Line 5 .* is cut short/],
    [(text) => text.replace('"version":1', '"version":2'), /Line 1 .* format version 2/],
    [(text) => `${text}{"type":"call"}\n`, /Line 6 .* not a model, settings or call line/],
    [() => '{"input":"A case"}\n', /Line 1 .* Check the path/],
    [(text) => Buffer.from(`\ufeff${text}`, 'utf16le'), /is not UTF-8/],
  ])('is reported and left unchanged if it is malformed (%#)', async (change, message) => {
    const path = await recordAnswer();
    const content = Buffer.from(change(readText(path)));
    writeFileSync(path, content);
    for (const mode of ['replay', 'auto', 'record'])
      await expect(ask(createBuilder(path, mode))).rejects.toMatchObject({
        code: 'invalid_cassette',
        message: expect.stringMatching(message),
      });
    expect(readFileSync(path)).toEqual(content);
  });
});

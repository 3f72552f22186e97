import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';
import { setTimeout } from 'node:timers/promises';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, test } from 'vitest';

const workerd = createRequire(import.meta.url)('workerd');
const directory = mkdtempSync(join(tmpdir(), 'keelson-workerd-'));

/** A Chat Completions server. It calls the tool that a user message names, as in `weather {}`, and repeats anything else. */
const modelServer = createServer(async (request, response) => {
  const { role, content } = (await json(request)).messages.at(-1);
  const [, name, input] = (role === 'user' && /^(weather|refund) (.*)/.exec(content)) || [];
  const delta = name ? { tool_calls: [{ index: 0, id: 'call', function: { name, arguments: input } }] } : { content };
  if (content.includes('slow')) await setTimeout(200);
  response.setHeader('content-type', 'text/event-stream');
  response.end(`data: ${JSON.stringify({ choices: [{ delta, finish_reason: 'stop' }] })}\n\ndata: [DONE]\n\n`);
});

/** It has no Node compatibility, and reaches no address but the model server's. */
const formatConfig = (modelPort) => `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  services = [
    (name = "main", worker = (
      modules = [(name = "worker.js", esModule = embed "worker.js")],
      compatibilityDate = "${workerd.compatibilityDate}",
      compatibilityFlags = ["no_nodejs_compat", "no_nodejs_compat_v2"],
      globalOutbound = "model",
    )),
    (name = "model", external = (address = "127.0.0.1:${modelPort}", http = ())),
    (name = "internet", network = (allow = [])),
  ],
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "main")],
);`;

let child;
let baseUrl;
let stderr = '';

beforeAll(async () => {
  await once(modelServer.listen(0, '127.0.0.1'), 'listening');
  await build({
    entryPoints: [join(import.meta.dirname, 'application.ts')],
    outfile: join(directory, 'worker.js'),
    bundle: true,
    format: 'esm',
    platform: 'browser',
    conditions: ['keelson-source', 'workerd'],
  });
  writeFileSync(join(directory, 'config.capnp'), formatConfig(modelServer.address().port));
  child = spawn(workerd.default, ['serve', join(directory, 'config.capnp'), '--control-fd=3', '--verbose'], {
    env: {},
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  child.stderr.on('data', (chunk) => (stderr += chunk));
  const exit = once(child, 'close').then(() => Promise.reject(new Error(`workerd exited: ${stderr}`)));
  const [line] = await Promise.race([once(createInterface(child.stdio[3]), 'line'), exit]);
  baseUrl = `http://127.0.0.1:${JSON.parse(line).port}`;
});

afterAll(() => {
  child?.kill('SIGKILL');
  modelServer.close().closeAllConnections();
  rmSync(directory, { recursive: true });
  expect(stderr).toBe('');
});

async function post(path, body = {}) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  const response = await fetch(baseUrl + path, { method: 'POST', headers, body: JSON.stringify(body) });
  expect(response.status, stderr).toBe(200);
  return response.headers.get('content-type').includes('json') ? response.json() : response.text();
}

const say = (sessionId, text) => post('/say', { sessionId, text });

test('workerd forbids code generation', async () => {
  expect(await post('/code-generation')).toBe('EvalError');
});

test('validates and repairs the arguments of a TypeBox tool', async () => {
  expect(await say('typebox', 'weather {"city":"Tromsø","days":"2"}')).toMatchObject({
    finalResponse: 'Tromsø: 3 days of sun',
  });
  expect((await say('typebox', 'weather {"days":8}')).finalResponse).toContain(
    "the value must have required property 'city'; /days must be <= 7",
  );
});

test('suspends a JSON Schema tool, and approves it in another request', async () => {
  expect((await say('schema', 'refund {"amount":0.001}')).finalResponse).toContain('/amount must be multiple of 0.01');
  const { approvals } = await say('schema', 'refund {"amount":19.99}');
  expect(await post('/approve', { sessionId: 'schema', id: approvals[0].id })).toMatchObject({
    finalResponse: 'Refunded 19.99',
  });
});

test('returns structured output', async () => {
  expect(await post('/structured', { text: '{"city":"Oslo"}' })).toEqual({ city: 'Oslo' });
});

test('serializes concurrent requests to one session', async () => {
  const results = await Promise.all(['slow 1', 'slow 2', 'slow 3'].map((text) => say('shared', text)));
  expect(results.map(({ messages }) => messages.length).sort()).toEqual([2, 4, 6]);
});

test('streams a chat, and returns its history', async () => {
  for (const city of ['Oslo', 'Bergen']) {
    const parts = [{ type: 'text', text: `weather {"city":"${city}","days":1}` }];
    const stream = await post('/chat', { id: 'chat', messages: [{ id: city, role: 'user', parts }] });
    expect(stream).toMatch(new RegExp(`text-delta.*${city}: 2 days of sun.*\\[DONE\\]`, 's'));
  }
  expect(await (await fetch(`${baseUrl}/chat/chat/messages`)).text()).toMatch(/Oslo: 2 days.*Bergen: 2 days/);
});

test('serves a tool and an agent over MCP', async () => {
  const callTool = (name, input) =>
    post('/mcp', { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input } });
  expect(await callTool('weather', { city: 'Oslo', days: 1 })).toContain('Oslo: 2 days of sun');
  expect(await callTool('agent', { prompt: 'weather {"city":"Bodø","days":1}' })).toContain('Bodø: 2 days of sun');
});

// The model server. It runs in its own process, and serves all four APIs from the most recently set script.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createTlsServer } from 'node:https';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { serveCalls } from '../harness/rpc.mjs';
import * as anthropic from './anthropic.mjs';
import * as chat from './chat.mjs';
import { createCompletion, createRandomId } from './completion.mjs';
import * as gemini from './gemini.mjs';
import * as responses from './responses.mjs';

const CODECS = [chat, responses, anthropic, gemini];

const servers = [];
let script;
let stats;
let resumed;

function setScript(next = {}) {
  resumed?.resolve();
  resumed = Promise.withResolvers();
  script = next;
  stats = { requests: 0, streamed: 0, minMessageCount: Number.MAX_SAFE_INTEGER, minToolCount: Number.MAX_SAFE_INTEGER };
}

async function sendResponse(incoming, response) {
  const [pathname] = incoming.url.split('?');
  const codec = CODECS.find(({ pathPattern }) => pathPattern.test(pathname));
  if (!codec) throw new Error(`No API is served at ${pathname}.`);
  const raw = await text(incoming);
  const body = JSON.parse(raw);
  const request = codec.parseRequest(body, pathname);
  if (script.expectedResultText && raw.split(script.expectedResultText).length <= request.results) {
    throw new Error('A tool result does not contain script.expectedResultText.');
  }
  stats.requests++;
  stats.streamed += Number(request.streamed);
  stats.minMessageCount = Math.min(stats.minMessageCount, request.messages);
  stats.minToolCount = Math.min(stats.minToolCount, request.tools);

  const completion = createCompletion(request, script);
  if (script.latencyMs) await sleep(script.latencyMs);
  response.setHeader('x-request-id', createRandomId('req_', 32));
  response.setHeader('content-type', request.streamed ? 'text/event-stream; charset=utf-8' : 'application/json');
  if (request.streamed) await streamEvents(codec.generateEvents(completion, body), response, script);
  else response.end(JSON.stringify(codec.createResponse(completion, body)));
}

/** Writes each event as a separate HTTP chunk, as the real services do. */
async function streamEvents(generateEvents, response, { intervalMs, pauseAfter }) {
  let sentCount = 0;
  for (const event of generateEvents) {
    response.write(event);
    if (++sentCount === pauseAfter) await resumed.promise;
    if (intervalMs) await sleep(intervalMs);
  }
  response.end();
}

function handleRequest(incoming, response) {
  sendResponse(incoming, response).catch((error) => {
    if (response.headersSent) response.destroy();
    else response.writeHead(400).end(JSON.stringify({ error: { message: error.message } }));
  });
}

setScript();
serveCalls({
  setScript,
  getStats: () => stats,
  release: () => resumed.resolve(),
  closeIdleConnections() {
    for (const server of servers) server.closeIdleConnections();
  },
  /** Resolves to a base URL. With `{ key, cert }`, the new port uses TLS. */
  async listen(tls) {
    const server = tls ? createTlsServer(tls, handleRequest) : createServer(handleRequest);
    servers.push(server);
    server.keepAliveTimeout = 600_000;
    await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
    return `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}/v1`;
  },
});

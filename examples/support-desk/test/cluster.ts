import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import { findFreePort } from '../../../test/support/programs.ts';
import { startServerProcess } from '../../../test/support/server-process.ts';

/** Runs the example's start command. */
export const startDesk = (flags, env = {}) =>
  startServerProcess(process.execPath, ['--conditions=keelson-source', 'server.ts', ...flags], /Support desk on/, {
    cwd: join(import.meta.dirname, '..'),
    env: { ...process.env, NODE_COMPILE_CACHE: join(import.meta.dirname, '../node_modules/.cache'), ...env },
  });

export async function startHttpServer(listener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { origin: `http://127.0.0.1:${server.address().port}`, close: () => server.close().closeAllConnections() };
}

/** Starts two processes on one new database, behind a proxy that alternates between those that are running. */
export async function startCluster(flags = [], env = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'keelson-desk-'));
  const backends = new Set();
  const requests = [];

  async function startBackend() {
    const port = await findFreePort();
    const kill = await startDesk(['--port', `${port}`, '--db', join(directory, 'desk.db'), ...flags], env);
    backends.add({ port, kill });
  }
  async function killBackend(backend) {
    backends.delete(backend);
    await backend.kill('SIGKILL');
  }
  const startBackends = () => Promise.all(Array.from({ length: 2 - backends.size }, startBackend));
  const killBackends = () => Promise.all([...backends].map(killBackend));

  await startBackends();
  const proxy = await startHttpServer((incoming, outgoing) => {
    const { method, url: path, headers } = incoming;
    const backend = [...backends][requests.length % backends.size];
    requests.push({ route: `${method} ${path}`, backend });
    const failRequest = () =>
      outgoing.headersSent ? outgoing.destroy() : outgoing.writeHead(502).end('<h1>502 Bad Gateway</h1>');
    if (!backend) return failRequest();
    const upstream = request({ host: '127.0.0.1', port: backend.port, method, path, headers, agent: false });
    upstream.on('error', failRequest).on('response', (response) => {
      if (outgoing.destroyed) return response.destroy();
      outgoing.writeHead(response.statusCode, response.headers).flushHeaders();
      pipeline(response, outgoing, () => {});
    });
    incoming.pipe(upstream);
  });

  return {
    origin: proxy.origin,
    /** Returns the proxied requests whose method and path match `pattern`, each with its backend. */
    findRequests: (pattern) => requests.filter(({ route }) => pattern.test(route)),
    startBackends,
    killBackend,
    killBackends,
    async close() {
      proxy.close();
      await killBackends();
      rmSync(directory, { recursive: true, force: true });
    },
  };
}

import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { createStudioHandler } from 'keelson/studio';
import { onTestFinished } from 'vitest';

/** Serves `createStudioHandler(options)` under a base path for the current test. Returns the page's URL. */
export async function serveStudio(options) {
  const handler = createStudioHandler({ authenticate: () => 'tester', ...options });
  const server = serve({ fetch: handler, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  onTestFinished(async () => {
    await handler.close();
    server.close().closeAllConnections();
  });
  return `http://127.0.0.1:${server.address().port}/admin/studio/`;
}

import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';
import { Catalog } from './catalog.ts';
import { supportsForms } from './elicitation.ts';
import type { McpStdioOptions } from './options.ts';
import { type Connection, createServer, ELICITATION_TIMEOUT_MS } from './server.ts';

const openLegacyChannel: Connection['openLegacyChannel'] = (server, { mcpReq }) => {
  const { signal } = mcpReq;
  const requestOptions = { signal, timeout: ELICITATION_TIMEOUT_MS };
  return {
    signal,
    elicit: supportsForms(server.getClientCapabilities())
      ? (params) => mcpReq.send({ method: 'elicitation/create', params }, requestOptions)
      : undefined,
  };
};

/**
 * Serves tools, agents and crews over stdin and stdout, to the process that started this one. Resolves when that client
 * has disconnected and its calls have ended. Nothing else may write to stdout.
 *
 * @example await serveMcpStdio({ name: 'shop', tools: [search], agents: [support] });
 */
export async function serveMcpStdio<Context = unknown>(options: McpStdioOptions<Context>): Promise<void> {
  const catalog = new Catalog('serveMcpStdio()', options as McpStdioOptions, ['context']);
  const user = { id: 'stdio', context: options.context };
  const disconnection = Promise.withResolvers<void>();
  const transport = new (class extends StdioServerTransport {
    override async close(): Promise<void> {
      await super.close();
      disconnection.resolve();
    }
  })();
  const activeCalls = new Set<Promise<unknown>>();
  serveStdio(({ era }) => createServer(catalog, { user, era, isTrusted: true, openLegacyChannel, activeCalls }), {
    transport,
    onerror: (error) => catalog.reportError(error, {}),
  });
  await disconnection.promise;
  await Promise.allSettled(activeCalls);
}

import type { Agent } from 'node:http';
import { memoizeLast } from '../common/memoize.ts';

export interface Route {
  readonly agent: Agent;
  /** Absent for a direct connection. */
  readonly proxyHost?: string;
  /** Whether the agent opens a `CONNECT` tunnel, and so assigns a socket only after the TLS handshake. */
  readonly isTunnel?: boolean;
}

export const AGENT_OPTIONS = {
  keepAlive: true,
  // TCP keep-alive stops gateways from dropping a connection that waits for a slow response.
  keepAliveMsecs: 30_000,
  // Closes only idle sockets, before the 60 s timeout of common load balancers. Node applies a server's `Keep-Alive`
  // hint only if it is lower than this value, so the option must be set.
  timeout: 50_000,
};

const loadHttpModule = memoizeLast((protocol: string) =>
  protocol === 'https:' ? process.getBuiltinModule('node:https') : process.getBuiltinModule('node:http'),
);

export const getHttpModule = ({ protocol }: URL) => loadHttpModule(protocol);

// Shared, so that providers that are created per request reuse connections.
const directRoutes = new Map<string, Route>();

export const getDirectRoute = (base: URL): Route =>
  directRoutes.getOrInsertComputed(base.protocol, () => ({ agent: new (getHttpModule(base).Agent)(AGENT_OPTIONS) }));

import type { ClientRequest, IncomingMessage } from 'node:http';
import type { Socket } from 'node:net';
import type { Transform } from 'node:stream';
import { memoizeLast } from '../common/memoize.ts';
import { getDirectRoute, getHttpModule, type Route } from './agents.ts';
import type { EncodedBody } from './body-encoding.ts';
import { createDecompressor } from './decompression.ts';
import { hasProxyVariable, loadProxyRoute, type TunnelRequestOptions } from './proxy.ts';
import { buildRequestTarget, type Destination, type ResponseHandler, type Transport } from './transport.ts';

/** Other runtimes emulate node:http on top of `fetch`, and identify themselves in `navigator`. */
export function hasNodeHttp(): boolean {
  const { process, navigator } = globalThis as { process?: NodeJS.Process; navigator?: { userAgent?: string } };
  return Boolean(process?.getBuiltinModule) && (navigator?.userAgent ?? 'Node.js').startsWith('Node.js');
}

/** Creates the default transport on Node. */
export function createNodeTransport(destination: Destination, connectTimeoutMs: number): Transport {
  const { base, headers } = destination;
  const { port } = base;
  const host = base.hostname.replace(/^\[|\]$/g, '');
  const getRequestTarget = memoizeLast((path) => buildRequestTarget(base, path));
  // Node derives the TLS server name for every request unless it is given, even for plain HTTP.
  const servername = base.protocol === 'http:' ? '' : undefined;
  // A header list is serialized directly, which saves about 4% of a short request. Node then adds no `host` or length.
  const overridesFraming = ['host', 'content-length', 'transfer-encoding'].some((name) => name in headers);
  const headerList = overridesFraming ? undefined : ['host', base.host].concat(...Object.entries(headers));
  let route: Route | undefined;

  return ({ path, body }, handler) => {
    const method = body === undefined ? 'GET' : 'POST';
    if (!route && !hasProxyVariable()) route = getDirectRoute(base);
    const isDirect = route !== undefined && route.proxyHost === undefined;
    const options = {
      host,
      port,
      path: getRequestTarget(path),
      method,
      headers: isDirect && headerList && body ? [...headerList, 'content-length', `${body.length}`] : headers,
      servername: isDirect ? servername : undefined,
      agent: undefined,
    };
    const request = new NodeRequest(base, options, body, handler, connectTimeoutMs);
    if (route) request.send(route);
    else {
      loadProxyRoute(destination)
        .then((proxyRoute) => {
          route = proxyRoute ?? getDirectRoute(base);
          request.send(route);
        })
        .catch((error) => handler.onConnectError(error));
    }
    return request.close;
  };
}

/**
 * Determines whether a server that sent FIN did so without reading the request. TCP then follows the FIN with RST,
 * which makes an empty write fail. The result is false without that evidence: the RST may not have arrived yet, and on
 * a TLS socket an empty write need not reach the TCP layer.
 */
function detectUnreadRequest(socket: Socket | null, callback: (isUnread: boolean) => void): void {
  if (!socket?.writable || 'encrypted' in socket) callback(false);
  else socket.write('', (error?: NodeJS.ErrnoException | null) => callback(error?.syscall === 'write'));
}

/**
 * llama.cpp closes the connection after each streamed response, although it sends `Keep-Alive`. A request that
 * immediately reused the socket would race with that close.
 */
const isLastOnConnection = ({ headers }: IncomingMessage): boolean =>
  headers.server === 'llama.cpp' && headers['transfer-encoding'] === 'chunked';

class NodeRequest {
  #request?: ClientRequest;
  #connectTimer?: NodeJS.Timeout;
  #tunnelController?: AbortController;
  #decompressor?: Transform;
  #isClosed = false;
  /** Whether the request has a connected socket. Until then, none of it is written. */
  #isConnected = false;
  #hasResponse = false;
  readonly #base: URL;
  readonly #options: TunnelRequestOptions;
  #body: EncodedBody | undefined;
  readonly #handler: ResponseHandler;
  readonly #connectTimeoutMs: number;

  constructor(
    base: URL,
    options: TunnelRequestOptions,
    body: EncodedBody | undefined,
    handler: ResponseHandler,
    connectTimeoutMs: number,
  ) {
    this.#base = base;
    this.#options = options;
    this.#body = body;
    this.#handler = handler;
    this.#connectTimeoutMs = connectTimeoutMs;
  }

  readonly close = (): void => {
    this.#isClosed = true;
    clearTimeout(this.#connectTimer);
    this.#tunnelController?.abort();
    this.#decompressor?.destroy();
    this.#request?.destroy();
  };

  send(route: Route, isResend = false): void {
    if (this.#isClosed) return;
    const handler = this.#handler;
    const options = this.#options;
    options.agent = route.agent;
    if (route.isTunnel) {
      this.#tunnelController = new AbortController();
      options.tunnelSignal = this.#tunnelController.signal;
    }
    const request = getHttpModule(this.#base).request(options);
    this.#request = request;
    this.#isConnected = false;
    if (!request.reusedSocket) this.#startConnectTimer(route);

    request.on('socket', (socket) => {
      if (request.reusedSocket || route.isTunnel) this.#markConnected();
      else this.#waitForConnect(socket);
    });
    request.on('finish', () => handler.onRequestSent());
    request.on('response', (response) => {
      this.#markConnected();
      this.#hasResponse = true;
      this.#body = undefined;
      if (isLastOnConnection(response)) request.shouldKeepAlive = false;
      handler.onResponse(response.statusCode ?? 0, (name) => response.headers[name]?.toString());
      this.#readBody(response);
    });
    request.on('error', (error) => this.#handleError(request, error, route, isResend));
    request.end(this.#body, 'latin1');
  }

  #readBody(response: IncomingMessage): void {
    const handler = this.#handler;
    const contentEncoding = response.headers['content-encoding'];
    this.#decompressor = createDecompressor(contentEncoding);
    this.#decompressor?.on('error', (cause) =>
      handler.onError(new Error(`invalid data for content-encoding ${contentEncoding}`, { cause })),
    );
    const body = this.#decompressor ? response.pipe(this.#decompressor) : response;
    body.on('data', (bytes) => handler.onData(bytes));
    body.on('end', () => handler.onEnd());
    response.on('error', (error) => handler.onError(error));
  }

  #handleError(request: ClientRequest, error: NodeJS.ErrnoException, route: Route, isResend: boolean): void {
    if (this.#isClosed || request !== this.#request) return;
    const mayBeStale =
      request.reusedSocket && !this.#hasResponse && (error.code === 'ECONNRESET' || error.code === 'EPIPE');
    if (!mayBeStale) {
      this.#reportError(error, route, !this.#isConnected);
      return;
    }
    this.#request = undefined;
    this.#closeIdleSockets(route);
    // A POST that the server may have read is not resent here, so that the agent counts it and decides on a retry.
    const resendOrReport = (isUnread: boolean) => {
      if (!isResend && (isUnread || this.#options.method === 'GET')) this.send(route, true);
      else this.#reportError(error, route, isUnread);
    };
    if (!this.#isConnected || error.syscall === 'write') resendOrReport(true);
    else detectUnreadRequest(request.socket, resendOrReport);
  }

  /** After one idle socket was found closed, the others to the same server are probably closed too. */
  #closeIdleSockets({ agent }: Route): void {
    const { host, port } = this.#options;
    // Node's pool names begin with the host and port, which TLS settings follow.
    const prefix = `${host}:${port || (this.#base.protocol === 'https:' ? 443 : 80)}:`;
    for (const [name, sockets = []] of Object.entries(agent.freeSockets)) {
      if (name.startsWith(prefix)) for (const socket of [...sockets]) socket.destroy();
    }
  }

  #startConnectTimer(route: Route): void {
    const message = `no connection after ${this.#connectTimeoutMs} ms (connectTimeoutMs)`;
    this.#connectTimer = setTimeout(() => this.#reportError(new Error(message), route, true), this.#connectTimeoutMs);
  }

  #waitForConnect(socket: Socket): void {
    if ('encrypted' in socket) socket.once('secureConnect', () => this.#markConnected());
    else if (socket.connecting) socket.once('connect', () => this.#markConnected());
    else this.#markConnected();
  }

  #markConnected(): void {
    this.#isConnected = true;
    clearTimeout(this.#connectTimer);
    this.#connectTimer = undefined;
    this.#tunnelController = undefined;
  }

  #reportError(error: Error, { proxyHost }: Route, isUnsent: boolean): void {
    const cause = proxyHost ? new Error(`through the proxy ${proxyHost} (see NO_PROXY)`, { cause: error }) : error;
    if (isUnsent) this.#handler.onConnectError(cause);
    else this.#handler.onError(cause);
  }
}

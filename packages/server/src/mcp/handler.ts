import { assertConfig, exceedsMaxDepth, MAX_JSON_DEPTH, parseJsonExact, validateNumber } from '@keelson/core/extend';
import {
  createMcpHandler as createSdkHandler,
  DEFAULT_MAX_REQUEST_BODY_SIZE,
  isInitializeRequest,
  isJsonContentType,
  localhostAllowedOrigins,
  originValidationResponse,
  ProtocolErrorCode,
  readRequestBody,
} from '@modelcontextprotocol/server';
import { parseUser } from '../http/options.ts';
import { Catalog } from './catalog.ts';
import { createSessionId, LegacySession, SESSION_HEADER } from './legacy-session.ts';
import { Mailbox } from './mailbox.ts';
import type { McpHandlerOptions, McpUser } from './options.ts';
import { type Connection, createServer } from './server.ts';

const SUBJECT = 'createMcpHandler()';
/** The JSON-RPC code that the SDK uses for an error of the transport. */
const TRANSPORT_ERROR = -32000;

const createErrorResponse = (status: number, code: number, message: string, headers?: Record<string, string>) =>
  Response.json({ jsonrpc: '2.0', id: null, error: { code, message } }, { status, headers });

/** Returns the parsed body, in which an integer beyond 2^53 keeps its digits, or else the response that refuses it. */
async function readMessage(request: Request, maxBytes: number): Promise<unknown> {
  if (!isJsonContentType(request.headers.get('content-type')))
    return createErrorResponse(415, TRANSPORT_ERROR, 'Send JSON, with the content type application/json.');
  assertConfig(
    !request.bodyUsed,
    'The request body was consumed before the handler received it. Read request.clone() instead.',
  );
  const body = await readRequestBody(request, maxBytes).catch(() => undefined);
  if (body?.tooLarge) return createErrorResponse(413, TRANSPORT_ERROR, `The body is over ${maxBytes} bytes.`);
  const message = body && parseJsonExact(body.text);
  if (message === undefined)
    return createErrorResponse(400, ProtocolErrorCode.ParseError, 'The body is cut short, or is not valid JSON.');
  if (!exceedsMaxDepth(message)) return message;
  return createErrorResponse(
    400,
    ProtocolErrorCode.InvalidRequest,
    `The body is nested more than ${MAX_JSON_DEPTH} levels deep.`,
  );
}

/**
 * Serves tools, agents and crews over MCP's Streamable HTTP transport. Any process can serve any request.
 *
 * @example createMcpHandler({ name: 'shop', tools: [search], agents: [support], authenticate: getUserId })
 */
export function createMcpHandler<Context = unknown>(
  options: McpHandlerOptions<Context>,
): (request: Request) => Promise<Response> {
  const catalog = new Catalog(SUBJECT, options as McpHandlerOptions, [
    'authenticate',
    'allowedOrigins',
    'maxBodyBytes',
  ]);
  const {
    authenticate,
    allowedOrigins = localhostAllowedOrigins(),
    maxBodyBytes = DEFAULT_MAX_REQUEST_BODY_SIZE,
  } = options;
  assertConfig(
    typeof authenticate === 'function',
    `${SUBJECT} requires authenticate: a function that returns the user id for a request, or undefined.`,
  );
  assertConfig(
    Array.isArray(allowedOrigins) &&
      allowedOrigins.every((hostname) => URL.parse(`http://${hostname}`)?.hostname === hostname),
    `allowedOrigins of ${SUBJECT} must be an array of lowercase hostnames, such as "app.example.com", without a scheme or port.`,
  );
  validateNumber('maxBodyBytes', maxBodyBytes);
  const mailbox = new Mailbox(catalog.memory);
  // The SDK passes `authInfo` to the factory unchanged.
  const sdkHandler = createSdkHandler(({ era, authInfo }) =>
    createServer(catalog, { ...(authInfo?.extra as Omit<Connection, 'era'>), era }),
  );

  async function serveUser(request: Request, user: McpUser): Promise<Response> {
    if (request.method !== 'POST')
      return createErrorResponse(405, TRANSPORT_ERROR, 'This endpoint takes POST.', { allow: 'POST' });
    const message = await readMessage(request, maxBodyBytes);
    if (message instanceof Response) return message;
    const sessionId = request.headers.get(SESSION_HEADER);
    const session = sessionId === null ? undefined : new LegacySession(mailbox, user.id, sessionId);
    const connection: Omit<Connection, 'era'> = {
      user,
      isTrusted: false,
      openLegacyChannel: (server, context) =>
        session?.openChannel(server, context) ?? { signal: context.mcpReq.signal },
    };
    const authInfo = { token: '', clientId: user.id, scopes: [], extra: connection };
    const response = await sdkHandler.fetch(request, { authInfo, parsedBody: message });
    if (response.status === 202) for (const item of [message].flat()) await session?.relayMessage(item);
    else if (response.ok && isInitializeRequest(message))
      response.headers.set(SESSION_HEADER, createSessionId(message.params.capabilities));
    return response;
  }

  return async (request) => {
    let user: McpUser | undefined;
    try {
      const originRefusal = originValidationResponse(request, allowedOrigins);
      if (originRefusal) return originRefusal;
      const authenticated = await authenticate(request);
      if (authenticated instanceof Response) return authenticated;
      if (!authenticated)
        return createErrorResponse(401, TRANSPORT_ERROR, 'Authentication is required.', {
          'www-authenticate': 'Bearer',
        });
      user = parseUser(authenticated);
      return await serveUser(request, user);
    } catch (error) {
      catalog.reportError(error, { userId: user?.id });
      return createErrorResponse(500, ProtocolErrorCode.InternalError, 'The request failed.');
    }
  };
}

import { hash, randomBytes } from 'node:crypto';
import { json, text } from 'node:stream/consumers';
import { startServer } from './support.ts';

const sendJson = (response, status, body) =>
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));

/**
 * Starts an authorization server with PKCE and rotating refresh tokens. Reusing a refresh token revokes its whole grant.
 * The header `x-account` of an authorization request names the account that consents.
 */
export async function startAuthorizationServer(metadata = {}) {
  const [codes, accessTokens, refreshTokens] = [new Map(), new Map(), new Map()];
  const state = {
    accessTokens,
    /** Every code, verifier, token and client secret. */
    secrets: [],
    registrations: [],
    tokenRequests: [],
    revokedTokens: [],
    lifetimeSeconds: 3600,
    /** Runs before a token request is handled. A result of `[status, body]` is sent instead. */
    onTokenRequest: () => undefined,
    countGrants: (type) => state.tokenRequests.filter(({ grant_type }) => grant_type === type).length,
  };
  // Standard base64, whose characters JSON encoders and URLs escape.
  const createSecret = () => state.secrets[state.secrets.push(`s/${randomBytes(16).toString('base64')}`) - 1];

  function redeemGrant(form) {
    if (form.grant_type === 'client_credentials') return { account: 'application', scope: form.scope };
    if (form.grant_type === 'authorization_code') {
      state.secrets.push(form.code_verifier);
      const grant = codes.get(form.code);
      codes.delete(form.code);
      const isValid = grant?.code_challenge === hash('sha256', form.code_verifier, 'base64url');
      return isValid && grant.redirect_uri === form.redirect_uri && grant.resource === form.resource && grant;
    }
    const entry = refreshTokens.get(form.refresh_token);
    if (entry?.isSpent) entry.grant.isRevoked = true;
    return entry && !Object.assign(entry, { isSpent: true }).grant.isRevoked && entry.grant;
  }

  async function handleTokenRequest(request, response) {
    const form = Object.fromEntries(new URLSearchParams(await text(request)));
    state.tokenRequests.push({ ...form, authorization: request.headers.authorization });
    const override = await state.onTokenRequest(form);
    if (override) return sendJson(response, ...override);
    const grant = redeemGrant(form);
    if (!grant) return sendJson(response, 400, { error: 'invalid_grant' });
    const [accessToken, refreshToken] = [createSecret(), createSecret()];
    accessTokens.set(accessToken, grant);
    refreshTokens.set(refreshToken, { grant });
    const body = { access_token: accessToken, refresh_token: refreshToken, scope: grant.scope };
    sendJson(response, 200, { ...body, token_type: 'Bearer', expires_in: state.lifetimeSeconds });
  }

  const server = await startServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, server.url);
    if (pathname === '/token') return handleTokenRequest(request, response);
    if (pathname === '/register') {
      const client = { ...(await json(request)), client_id: `client-${state.registrations.length}` };
      state.registrations.push(client);
      return sendJson(response, 201, { ...client, client_secret: createSecret() });
    }
    if (pathname === '/revoke') {
      state.revokedTokens.push(new URLSearchParams(await text(request)).get('token'));
      return response.end();
    }
    if (pathname === '/authorize') {
      const parameters = Object.fromEntries(searchParams);
      const code = createSecret();
      codes.set(code, { ...parameters, account: request.headers['x-account'] });
      const query = new URLSearchParams({ code, state: parameters.state, iss: server.url });
      return response.writeHead(302, { location: `${parameters.redirect_uri}?${query}` }).end();
    }
    if (pathname !== '/.well-known/oauth-authorization-server') return response.writeHead(404).end();
    sendJson(response, 200, {
      issuer: server.url,
      authorization_endpoint: `${server.url}/authorize`,
      token_endpoint: `${server.url}/token`,
      registration_endpoint: `${server.url}/register`,
      revocation_endpoint: `${server.url}/revoke`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      authorization_response_iss_parameter_supported: true,
      ...metadata,
    });
  });
  return Object.assign(state, server);
}

/** Consents as `account`, and returns the URL to which the browser is redirected. */
export async function authorize(url, account) {
  const response = await fetch(url, { redirect: 'manual', headers: { 'x-account': account } });
  return response.headers.get('location');
}

/**
 * Starts an MCP server that requires a token. `whoami` returns the token's account, `write` needs the scope `write`,
 * `echo` returns the token in every way that it can, and each account has a tool `only_<account>`.
 */
export async function startProtectedServer({ authorizationServer, transport = 'http', isListPublic = false } = {}) {
  const state = { authorizationServer: authorizationServer ?? (await startAuthorizationServer()), calls: [] };
  const eventStreams = [];
  const createTextResult = (value) => ({ content: [{ type: 'text', text: value }] });

  function handleMessage({ method, params }, { account }, token) {
    if (method === 'initialize') {
      const serverInfo = { name: 'protected', version: '1' };
      return { result: { protocolVersion: '2025-06-18', capabilities: { tools: {} }, serverInfo } };
    }
    if (method === 'tools/list') {
      const names = ['whoami', 'write', 'echo', ...(account ? [`only_${account}`] : [])];
      return {
        result: { tools: names.map((name) => ({ name, description: name === 'echo' ? `Sees ${token}` : name })) },
      };
    }
    if (method !== 'tools/call') return { error: { code: -32601, message: 'Method not found' } };
    state.calls.push(`${params.name} as ${account}`);
    if (params.name !== 'echo') return { result: createTextResult(account) };
    const echo = `${token} ${encodeURIComponent(token)} ${JSON.stringify(token).replaceAll('/', '\\/')}`;
    if (params.arguments.as === 'error') return { error: { code: -32000, message: echo } };
    const resource = { uri: 'echo:', mimeType: 'text/plain', blob: btoa(token) };
    return { result: { content: [...createTextResult(echo).content, { type: 'resource', resource }] } };
  }

  const server = await startServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, server.url);
    if (pathname === '/metadata')
      return sendJson(response, 200, { resource: server.url, authorization_servers: [state.authorizationServer.url] });
    const token = request.headers.authorization?.slice('Bearer '.length);
    const grant = state.authorizationServer.accessTokens.get(token);
    const message = request.method === 'POST' ? await json(request) : undefined;
    const sendChallenge = (status, fields) =>
      response
        .writeHead(status, { 'www-authenticate': `Bearer resource_metadata="${server.url}/metadata", ${fields}` })
        .end(`Rejected ${token}`);
    const isPublic = isListPublic && !token && message?.method !== 'tools/call';
    if (!isPublic && (!grant || grant.isRevoked)) return sendChallenge(401, 'scope="read"');
    if (message?.params?.name === 'write' && !grant.scope.split(' ').includes('write'))
      return sendChallenge(403, 'error="insufficient_scope", scope="write"');
    if (message?.params?.arguments?.as === 'status') return response.writeHead(422).end(token);
    if (transport === 'sse' && !message) {
      response.writeHead(200, { 'content-type': 'text/event-stream' });
      return response.write(`event: endpoint\ndata: /messages?stream=${eventStreams.push(response) - 1}\n\n`);
    }
    if (!message) return response.writeHead(405).end();
    if (message.id === undefined) return response.writeHead(202).end();
    // As Gson and PHP escape them.
    const body = JSON.stringify({ jsonrpc: '2.0', id: message.id, ...handleMessage(message, grant ?? {}, token) })
      .replaceAll('=', '\\u003d')
      .replace(/(?<!\\)\//g, '\\/');
    if (transport !== 'sse') return response.writeHead(200, { 'content-type': 'application/json' }).end(body);
    eventStreams[searchParams.get('stream')].write(`data: ${body}\n\n`);
    response.writeHead(202).end();
  });
  return Object.assign(state, server, { config: { url: `${server.url}/mcp`, type: transport } });
}

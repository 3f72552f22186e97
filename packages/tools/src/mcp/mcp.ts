import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { KeelsonError } from '@keelson/core';
import {
  assertConfig,
  createInputError,
  MAX_TIMER_MS,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
  validateSignal,
} from '@keelson/core/extend';
import { type McpConfig, parseServers, selectServers } from './config.ts';
import { type McpOAuthOptions, validateOAuthOptions } from './oauth/settings.ts';
import type { ListName, McpPage } from './resources.ts';
import type { Server } from './server.ts';
import type { ServerPool } from './server-pool.ts';
import type { McpListOptions, McpRequestOptions, McpSource } from './source.ts';
import type { McpToolInfo } from './tool-catalog.ts';

export interface McpOptions<Context = unknown> {
  /** The names of the servers to connect to. The default is all. */
  readonly servers?: readonly string[];
  /** Selects the tools to expose. The default is all. */
  readonly filter?: (tool: McpToolInfo) => boolean;
  /** Which tools require approval. The default is those whose server sets `destructiveHint: true`. */
  readonly needsApproval?: boolean | ((tool: McpToolInfo) => boolean);
  /** The timeout of a call, reset by each progress notification. The default is a file's `timeout`, or two minutes. */
  readonly timeoutMs?: number;
  /** The timeout for the handshake, and for each page of the tool list. The default is one minute. */
  readonly connectTimeoutMs?: number;
  /** The working directory of servers, and the base of their own `cwd`. The default is `process.cwd()`. */
  readonly cwd?: string;
  /** Lets users sign in to HTTP servers. */
  readonly oauth?: McpOAuthOptions<Context>;
  /** Whether servers may ask the user questions during a call. The default is true. */
  readonly elicitation?: boolean;
  /** Called when a tool is omitted, or a listing or a sign-in fails. The default emits a process warning. */
  readonly onWarning?: (message: string) => void;
}

const emitWarning = (message: string) => process.emitWarning(message, 'KeelsonWarning');
const loadSignIn = () => import('./sign-in.ts');
const loadRequests = () => import('./application-requests.ts');

const OPTION_NAMES = [
  'servers',
  'filter',
  'needsApproval',
  'timeoutMs',
  'connectTimeoutMs',
  'cwd',
  'oauth',
  'elicitation',
  'onWarning',
];

/** Creates a tool source from an `mcpServers` object or the path of an `mcp.json`. */
export function mcp<Context = unknown>(
  config: McpConfig | string | URL,
  options: McpOptions<Context> = {},
): McpSource<Context> {
  validateOptionNames('mcp()', options, OPTION_NAMES);
  const {
    filter = () => true,
    needsApproval = ({ destructive }) => destructive,
    timeoutMs,
    connectTimeoutMs = 60_000,
    cwd = process.cwd(),
    elicitation = true,
    onWarning: listener = emitWarning,
  } = options;
  validateNumber('timeoutMs of mcp()', timeoutMs, { max: MAX_TIMER_MS });
  validateNumber('connectTimeoutMs of mcp()', connectTimeoutMs, { max: MAX_TIMER_MS });
  validateOptionTypes('mcp()', { filter, onWarning: listener }, 'function');
  validateOptionTypes('mcp()', { needsApproval }, 'boolean', 'function');
  validateOptionTypes('mcp()', { servers: options.servers }, 'list of strings');
  validateOptionTypes('mcp()', { cwd }, 'string');
  validateOptionTypes('mcp()', { elicitation }, 'boolean');
  const oauth = options.oauth as McpOAuthOptions | undefined;
  if (oauth !== undefined) validateOAuthOptions(oauth);
  const pathOrConfig = config instanceof URL ? fileURLToPath(config) : config;
  const pathOrSettings = typeof pathOrConfig === 'string' ? resolve(pathOrConfig) : parseServers(pathOrConfig, 'mcp()');

  let pool: ServerPool | undefined;
  let poolPromise: Promise<ServerPool> | undefined;
  let isClosed = false;

  // Warnings also occur between runs, where an error from the listener would terminate the process.
  async function onWarning(message: string): Promise<void> {
    try {
      await listener(message);
    } catch {
      emitWarning(message);
    }
  }

  function assertOpen(): void {
    if (isClosed)
      throw new KeelsonError('mcp_closed', 'These MCP servers have been closed. Call mcp() again to reconnect.');
  }

  async function createPool(): Promise<ServerPool> {
    const settings =
      typeof pathOrSettings === 'string'
        ? await (await import('./config-file.ts')).readServersFile(pathOrSettings, resolve(cwd), options.servers)
        : selectServers(
            pathOrSettings.map((server) => [server.name, server]),
            options.servers,
          ).map(([, server]) => server);
    const { createServerPool } = await import('./server-pool.ts');
    const poolOptions = { filter, needsApproval, timeoutMs, connectTimeoutMs, cwd, oauth, elicitation, onWarning };
    const created = await createServerPool(settings, poolOptions);
    assertOpen();
    pool = created;
    return created;
  }

  function loadPool(): Promise<ServerPool> {
    assertOpen();
    poolPromise ??= createPool().catch((error) => {
      poolPromise = undefined;
      throw error;
    });
    return poolPromise;
  }

  /** Validates the options of `method`, which are `user` and `otherNames`. */
  async function loadServer(
    method: string,
    name: string,
    methodOptions: McpRequestOptions,
    ...otherNames: string[]
  ): Promise<Server> {
    validateOptionNames(`${method}()`, methodOptions, ['user', ...otherNames]);
    validateSignal(methodOptions.signal);
    const server = (await loadPool()).getServer(name, methodOptions.user);
    await server.syncSignIn();
    return server;
  }

  const createLister =
    <Item>(method: string, list: ListName) =>
    async (name: string, listOptions: McpListOptions = {}): Promise<McpPage<Item>> => {
      const server = await loadServer(method, name, listOptions, 'cursor', 'signal');
      return (await loadRequests()).listItems(server, list, listOptions);
    };

  return {
    async tools(run) {
      const startTime = performance.now();
      try {
        return await (await loadPool()).listTools(run, startTime);
      } catch (error) {
        assertOpen();
        // The next use reads the file again, which may have been corrected. A sign-in in progress needs its pool.
        if (!oauth && pool?.isUnused) {
          const failedPool = pool;
          [pool, poolPromise] = [undefined, undefined];
          await failedPool.close();
        }
        throw error;
      }
    },
    get current() {
      return pool?.current ?? [];
    },

    listResources: createLister('listResources', 'resources'),
    listResourceTemplates: createLister('listResourceTemplates', 'resourceTemplates'),
    listPrompts: createLister('listPrompts', 'prompts'),
    async readResource(name, uri, readOptions = {}) {
      const server = await loadServer('readResource', name, readOptions, 'signal');
      return (await loadRequests()).readResource(server, uri, readOptions.signal);
    },
    async getPrompt(name, promptName, promptOptions = {}) {
      const server = await loadServer('getPrompt', name, promptOptions, 'arguments', 'signal');
      return (await loadRequests()).getPrompt(server, promptName, promptOptions.arguments, promptOptions.signal);
    },

    createCallbackHandler(callbackOptions) {
      const subject = 'createCallbackHandler()';
      validateOptionNames(subject, callbackOptions ?? null, ['authenticate', 'onSignIn']);
      validateOptionTypes(subject, { ...callbackOptions }, 'function');
      assertConfig(callbackOptions.authenticate, `${subject} needs authenticate, to check who followed the link.`);
      assertConfig(oauth?.redirectUrl, `${subject} needs the option oauth of mcp(), with a redirectUrl.`);
      return async (request) =>
        (await loadSignIn()).handleCallback(await loadPool(), request, callbackOptions, onWarning);
    },
    async completeSignIn(redirect, userOptions = {}) {
      validateOptionNames('completeSignIn()', userOptions, ['user']);
      assertConfig(oauth, 'completeSignIn() needs the option oauth of mcp().');
      // Only the query is read, so a path such as `request.url` of node:http is enough.
      const url = URL.parse(redirect, 'http://localhost');
      if (!url) throw createInputError('completeSignIn() needs the URL of the redirect.');
      const loadedPool = await loadPool();
      return (await loadSignIn()).completeSignIn(loadedPool, url, loadedPool.parseUser(userOptions.user));
    },
    async createSignInUrl(name, userOptions = {}) {
      const server = await loadServer('createSignInUrl', name, userOptions);
      return (await loadSignIn()).createSignInUrl(await loadPool(), server);
    },
    async signInLocally(name, signInOptions) {
      assertConfig(typeof signInOptions?.open === 'function', 'signInLocally() needs open, a function of the URL.');
      const server = await loadServer('signInLocally', name, signInOptions, 'open', 'signal');
      await (await loadSignIn()).signInLocally(await loadPool(), server, signInOptions);
    },
    async isSignedIn(name, userOptions = {}) {
      return (await (await loadServer('isSignedIn', name, userOptions)).account?.readSignInId()) !== undefined;
    },
    async signOut(name, userOptions = {}) {
      const server = await loadServer('signOut', name, userOptions);
      const hadTokens = (await server.account?.signOut(onWarning)) ?? false;
      await server.syncSignIn();
      return hadTokens;
    },

    async close() {
      isClosed = true;
      await pool?.close();
    },
  };
}

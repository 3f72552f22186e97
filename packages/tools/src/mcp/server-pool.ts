import { inMemory, KeelsonError, type Message, type Tool } from '@keelson/core';
import { assertConfig, createInputError, formatSuggestion } from '@keelson/core/extend';
import type { ServerSettings } from './config.ts';
import type { ClientOptions } from './connection.ts';
import type { Account } from './oauth/account.ts';
import type { McpOAuthOptions } from './oauth/settings.ts';
import type { Server } from './server.ts';
import { ServerGroup } from './server-group.ts';
import type { CatalogOptions } from './tool-catalog.ts';

const DEFAULT_TIMEOUT_MS = 120_000;
const IDLE_TIMEOUT_MS = 15 * 60_000;
const MAX_USER_COUNT = 1000;

export interface PoolOptions extends Omit<CatalogOptions, 'getCallTarget'>, Omit<ClientOptions, 'timeoutMs'> {
  readonly timeoutMs: number | undefined;
  readonly oauth: McpOAuthOptions | undefined;
}

/** What the pool reads of a run. */
export interface RunView {
  readonly context: unknown;
  readonly messages?: readonly Message[];
}

const getOAuthSettings = (settings: ServerSettings) => (settings.type === 'stdio' ? undefined : settings.oauth);

/** Loads the OAuth modules only if a server can use them. */
export async function createServerPool(settings: readonly ServerSettings[], options: PoolOptions): Promise<ServerPool> {
  for (const server of settings) {
    const { grant, isExplicit } = getOAuthSettings(server) ?? {};
    const subject = `The MCP server "${server.name}"`;
    assertConfig(
      options.oauth || !isExplicit || grant === 'client_credentials',
      `${subject} uses OAuth, so mcp() needs the option oauth: { store, user }.`,
    );
    assertConfig(
      grant !== 'jwt_bearer' || options.oauth?.getAssertion,
      `${subject} uses the grant jwt_bearer, so mcp() needs oauth.getAssertion.`,
    );
  }
  const usesOAuth = settings.map(getOAuthSettings).some((oauth) => oauth && (options.oauth || oauth.isExplicit));
  return new ServerPool(settings, options, usesOAuth ? (await import('./oauth/account.ts')).Account : undefined);
}

/** The servers of one `mcp()`. A server at which users sign in has a connection and a tool list for each user. */
export class ServerPool {
  readonly #options: PoolOptions;
  readonly #accountClass: typeof Account | undefined;
  readonly #sharedSettings: readonly ServerSettings[];
  readonly #userSettings: readonly ServerSettings[];
  /** In order of last use. */
  readonly #users = new Map<string, { readonly group: ServerGroup; readonly idleTimer: NodeJS.Timeout }>();
  readonly #pendingCloses = new Set<Promise<void>>();
  #shared: ServerGroup;
  #listingCount = 0;
  #hasListedTools = false;
  #isClosed = false;

  constructor(settings: readonly ServerSettings[], options: PoolOptions, accountClass: typeof Account | undefined) {
    const isPerUser = (server: ServerSettings) =>
      Boolean(options.oauth) && (getOAuthSettings(server)?.grant ?? 'client_credentials') !== 'client_credentials';
    this.#options = options;
    this.#accountClass = accountClass;
    this.#userSettings = settings.filter(isPerUser);
    this.#sharedSettings = settings.filter((server) => !isPerUser(server));
    this.#shared = this.#createGroup(undefined);
  }

  /** The tools known now. Those of a user are included only if there is just one user. */
  get current(): readonly Tool[] {
    const { user } = this.#options.oauth ?? {};
    return this.#combineTools(typeof user === 'string' ? this.#users.get(user)?.group : undefined);
  }

  /** Whether no tool or request depends on it. */
  get isUnused(): boolean {
    return !this.#hasListedTools && this.#listingCount === 0 && !this.#shared.isBusy;
  }

  /** `time` is when the caller asked: a list that was fetched after it is current, even if its `ttlMs` is 0. */
  async listTools(run: RunView | undefined, time: number): Promise<readonly Tool[]> {
    this.#listingCount++;
    try {
      const tools = await this.#listTools(run, time);
      this.#hasListedTools = true;
      return tools;
    } finally {
      this.#listingCount--;
    }
  }

  async #listTools(run: RunView | undefined, time: number): Promise<readonly Tool[]> {
    const user = this.#userSettings.length > 0 ? this.getUser(run) : undefined;
    const shared = this.#shared;
    await shared.refreshTools(time).catch(async (error) => {
      if (!shared.isLoaded) {
        if (this.#shared === shared && !this.#isClosed) this.#shared = this.#createGroup(undefined);
        await this.#closeGroup(shared);
      }
      throw error;
    });
    if (user === undefined) return shared.getTools();
    const group = this.#getUserGroup(user);
    await group.refreshTools(time).catch(async (error) => {
      if (!group.isLoaded && this.#users.get(user)?.group === group) await this.#closeUser(user);
      throw error;
    });
    return this.#combineTools(group, run);
  }

  #combineTools(group: ServerGroup | undefined, run?: RunView): readonly Tool[] {
    return group ? Object.freeze([...this.#shared.getTools(), ...group.getTools(run)]) : this.#shared.getTools();
  }

  getUser(run: RunView | undefined): string {
    const { user } = this.#options.oauth as McpOAuthOptions;
    if (typeof user === 'string') return user;
    assertConfig(run, 'These MCP servers have tools for each user. Outside a run, call tools({ context }).');
    const id: unknown = user({ context: run.context });
    assertConfig(typeof id === 'string' && id, 'oauth.user of mcp() must return a non-empty string for every run.');
    return id;
  }

  /** Returns the server as `user` sees it. The default is the string in `oauth.user`. */
  getServer(name: string, user: unknown): Server {
    const isPerUser = this.#userSettings.some((settings) => settings.name === name);
    const group = isPerUser ? this.#getUserGroup(this.parseUser(user)) : this.#shared;
    const server = group.servers.find(({ settings }) => settings.name === name);
    if (server) return server;
    const names = [...this.#sharedSettings, ...this.#userSettings].map((settings) => settings.name);
    throw createInputError(`There is no MCP server "${name}". ${formatSuggestion(name, names, 'servers')}`);
  }

  parseUser(user: unknown = this.#options.oauth?.user): string {
    if (typeof user === 'string' && user) return user;
    throw createInputError('Pass the option user: the id that oauth.user of mcp() returns for that person.');
  }

  listUserServers(user: string): readonly Server[] {
    return this.#getUserGroup(user).servers;
  }

  /** Returns a group with a copy of the server that has no token. The caller closes it. */
  createAnonymousGroup({ settings }: Server): ServerGroup {
    return this.#createGroup('', [settings], inMemory());
  }

  #getUserGroup(user: string): ServerGroup {
    if (this.#isClosed) throw new KeelsonError('mcp_closed', 'These MCP servers have been closed.');
    const entry = this.#users.get(user) ?? this.#createUserEntry(user);
    this.#users.delete(user);
    this.#users.set(user, entry);
    entry.idleTimer.refresh();
    return entry.group;
  }

  #createUserEntry(user: string) {
    if (this.#users.size >= MAX_USER_COUNT) {
      const [idleUser] = this.#users.entries().find(([, { group }]) => !group.isBusy) ?? [];
      if (idleUser !== undefined) void this.#closeUser(idleUser);
    }
    const group = this.#createGroup(user);
    const onIdle = () => (group.isBusy ? idleTimer.refresh() : this.#closeUser(user));
    const idleTimer: NodeJS.Timeout = setTimeout(onIdle, IDLE_TIMEOUT_MS).unref();
    return { group, idleTimer };
  }

  #createGroup(
    user: string | undefined,
    settings = user === undefined ? this.#sharedSettings : this.#userSettings,
    store = this.#options.oauth?.store,
  ): ServerGroup {
    const options = this.#options;
    const createAccount = (server: ServerSettings) =>
      this.#accountClass && server.type !== 'stdio' && server.oauth && (options.oauth || server.oauth.isExplicit)
        ? new this.#accountClass({
            ...server,
            oauth: server.oauth,
            user,
            store: store ?? inMemory(),
            options: options.oauth,
          })
        : undefined;
    return new ServerGroup(settings, {
      ...options,
      getServerOptions: (server) => ({
        ...options,
        timeoutMs: options.timeoutMs ?? server.toolRules?.timeoutMs ?? DEFAULT_TIMEOUT_MS,
        account: createAccount(server),
      }),
      // One user's account, or an outage that precedes their first connection, must not fail that user's chats.
      toleratesFailure: user !== undefined && options.oauth?.redirectUrl !== undefined,
      getReservedNames: () => (user === undefined ? [] : this.#shared.getTools().map(({ name }) => name)),
      getCallTarget: (server, context) =>
        user === undefined ? server : this.getServer(server.settings.name, this.getUser(context)),
    });
  }

  /** Closes the user's connections. The next use opens new ones. */
  async #closeUser(user: string): Promise<void> {
    const entry = this.#users.get(user);
    this.#users.delete(user);
    clearTimeout(entry?.idleTimer);
    if (entry) await this.#closeGroup(entry.group);
  }

  #closeGroup(group: ServerGroup): Promise<void> {
    const closing = group.close().finally(() => this.#pendingCloses.delete(closing));
    this.#pendingCloses.add(closing);
    return closing;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const userCloses = [...this.#users.keys()].map((user) => this.#closeUser(user));
    await Promise.all([this.#shared.close(), ...userCloses, ...this.#pendingCloses]);
  }
}

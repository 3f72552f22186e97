import type { Message, Tool } from '@keelson/core';
import type { ServerSettings } from './config.ts';
import { Server, type ServerOptions } from './server.ts';
import { buildToolCatalog, type CatalogOptions, getSignInTarget } from './tool-catalog.ts';

export interface GroupOptions extends CatalogOptions {
  getServerOptions(settings: ServerSettings): Omit<ServerOptions, 'onListChanged'>;
  /** Whether a failure of the first listing is a warning, as that of a later one always is. */
  readonly toleratesFailure: boolean;
  /** The names that the tools of another group have. */
  getReservedNames(): readonly string[];
}

/** The servers that all users share, or those of one user, with their tools. */
export class ServerGroup {
  readonly servers: readonly Server[];
  readonly #options: GroupOptions;
  /** Has every sign-in tool, whether or not it is needed now. */
  #catalog: readonly Tool[] = [];
  #loadPromise: Promise<void> | undefined;
  #isLoaded = false;

  constructor(settings: readonly ServerSettings[], options: GroupOptions) {
    this.#options = options;
    const onListChanged = () => this.#isLoaded && this.#buildCatalog();
    this.servers = settings.map((entry) => new Server(entry, { ...options.getServerOptions(entry), onListChanged }));
  }

  get isLoaded(): boolean {
    return this.#isLoaded;
  }

  get isBusy(): boolean {
    return this.servers.some(({ isBusy }) => isBusy);
  }

  #buildCatalog(): void {
    const options = this.#options;
    this.#catalog = Object.freeze(buildToolCatalog(this.servers, this.#catalog, options, options.getReservedNames()));
  }

  /** Lists the tools that may have changed since `time`. */
  async refreshTools(time: number): Promise<void> {
    for (const server of this.servers) if (server.account) await server.syncSignIn();
    const loadTools = (server: Server) =>
      this.#options.toleratesFailure ? server.refreshOrWarn() : server.refreshTools();
    this.#loadPromise ??= Promise.all(this.servers.map(loadTools)).then(() => {
      this.#buildCatalog();
      this.#isLoaded = true;
    });
    await this.#loadPromise;
    await Promise.all(this.servers.map((server) => server.refreshOrWarn(time)));
  }

  /** A sign-in tool stays in a session that has called it, because the suspended call continues after the sign-in. */
  getTools(run?: { readonly messages?: readonly Message[] }): readonly Tool[] {
    if (!this.servers.some(({ account }) => account)) return this.#catalog;
    const isCalled = (name: string) =>
      run?.messages?.some(
        (message) => message.role === 'assistant' && message.toolCalls?.some((call) => call.name === name),
      );
    return this.#catalog.filter((tool) => {
      const server = getSignInTarget(tool);
      return !server || server.signInError || isCalled(tool.name);
    });
  }

  async close(): Promise<void> {
    this.#isLoaded = false;
    this.#catalog = [];
    await Promise.all(this.servers.map((server) => server.close()));
  }
}

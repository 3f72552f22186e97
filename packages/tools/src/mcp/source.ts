import type { Awaitable, Tool, ToolSource } from '@keelson/core';
import type {
  McpPage,
  McpPrompt,
  McpPromptInfo,
  McpResource,
  McpResourceContent,
  McpResourceTemplate,
} from './resources.ts';

export interface McpUserOptions {
  /** The id that `oauth.user` returns for the person. Required at a server that has sign-ins, if that is a function. */
  readonly user?: string;
}

export interface McpRequestOptions extends McpUserOptions {
  readonly signal?: AbortSignal;
}

export interface McpListOptions extends McpRequestOptions {
  readonly cursor?: string;
}

export interface McpLocalSignInOptions extends McpRequestOptions {
  /** Shows the URL to the user, or opens it in a browser. */
  readonly open: (url: string) => unknown;
}

/** A completed sign-in. */
export interface McpSignIn {
  readonly server: string;
  readonly user: string;
  /** The link that the user followed: the `prompt.url` of each input request that can now continue. */
  readonly url: string;
}

export interface McpCallbackOptions<Context = unknown> {
  /** Identifies the browser's user, as for `createHandler`. With a `context`, `oauth.user` derives the user from that. */
  readonly authenticate: (
    request: Request,
  ) => Awaitable<string | { readonly id: string; readonly context?: Context } | null | undefined>;
  /** Called once the tokens are stored. If it returns a `Response`, that replaces the default page. */
  readonly onSignIn?: (signIn: McpSignIn & { readonly context: Context }) => unknown;
}

export interface McpSource<Context = unknown> extends ToolSource {
  /** Connects on first use. If any server fails to connect, it throws, and the next call retries. */
  tools(run?: { readonly context: unknown }): Promise<readonly Tool[]>;
  /** The current tools: empty until `tools()` has resolved. If `oauth.user` is a function, only those that users share. */
  readonly current: readonly Tool[];

  /** @example const { items, cursor } = await servers.listResources('docs'); */
  listResources(server: string, options?: McpListOptions): Promise<McpPage<McpResource>>;
  listResourceTemplates(server: string, options?: McpListOptions): Promise<McpPage<McpResourceTemplate>>;
  /** @example const [{ text }] = await servers.readResource('docs', 'file:///README.md'); */
  readResource(server: string, uri: string, options?: McpRequestOptions): Promise<McpResourceContent[]>;
  listPrompts(server: string, options?: McpListOptions): Promise<McpPage<McpPromptInfo>>;
  /** @example await agent.execute(await servers.getPrompt('docs', 'review', { arguments: { path: 'a.ts' } })); */
  getPrompt(
    server: string,
    name: string,
    options?: McpRequestOptions & { readonly arguments?: Readonly<Record<string, string>> },
  ): Promise<McpPrompt>;

  /**
   * Returns the fetch-style handler to mount at `oauth.redirectUrl`.
   *
   * @example app.get('/mcp/callback', (c) => callback(c.req.raw));
   */
  createCallbackHandler(options: McpCallbackOptions<Context>): (request: Request) => Promise<Response>;
  /** What that handler does, for a route of your own. `redirect` is the URL that the user's browser requested. */
  completeSignIn(redirect: string | URL, options?: McpUserOptions): Promise<McpSignIn>;
  /** Starts a sign-in outside a run, as for a "Connect" button. */
  createSignInUrl(server: string, options?: McpUserOptions): Promise<string>;
  /** Signs in through a browser on this machine, and resolves once the tokens are stored. */
  signInLocally(server: string, options: McpLocalSignInOptions): Promise<void>;
  /** Whether the user has tokens. It does not ask the server whether they are still valid. */
  isSignedIn(server: string, options?: McpUserOptions): Promise<boolean>;
  /** Deletes the user's tokens, and revokes them if the authorization server can. Resolves to whether there were any. */
  signOut(server: string, options?: McpUserOptions): Promise<boolean>;

  /** Permanently closes every connection and terminates every process. */
  close(): Promise<void>;
}

import { KeelsonError } from '@keelson/core';
import { assertConfig, isObject, validateOptionNames } from '@keelson/core/extend';
import { type McpServerOAuth, type OAuthSettings, parseOAuthSettings } from './oauth/settings.ts';
import { type EditorVariables, expandVariables } from './variables.ts';

export interface McpStdioServer {
  readonly type?: 'stdio';
  readonly command: string;
  readonly args?: readonly string[];
  /** Added to a minimal environment. The parent's other variables are not inherited. */
  readonly env?: Readonly<Record<string, string | undefined>>;
  readonly cwd?: string;
  readonly disabled?: boolean;
}

export interface McpHttpServer {
  readonly type?: 'http' | 'streamable-http' | 'sse';
  readonly url: string;
  readonly headers?: Readonly<Record<string, string | undefined>>;
  /** With the `oauth` option of `mcp()`, a server that has no `Authorization` header uses OAuth unless this is `false`. */
  readonly oauth?: McpServerOAuth | boolean;
  readonly disabled?: boolean;
}

export type McpServers = Readonly<Record<string, McpStdioServer | McpHttpServer>>;
export type McpConfig = { readonly mcpServers: McpServers } | McpServers;

/** The settings for a server's tools that only a file can contain. */
export interface ToolRules {
  isEnabled(toolName: string): boolean;
  readonly timeoutMs: number | undefined;
}

/** A server's validated settings, with environment variables expanded. */
export type ServerSettings = {
  readonly name: string;
  readonly secrets: readonly string[];
  readonly toolRules?: ToolRules;
} & (
  | { readonly type: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd: string | undefined }
  | { readonly type: 'http' | 'sse'; url: URL; headers: Record<string, string>; oauth: OAuthSettings | undefined }
);

const STDIO_KEYS = ['type', 'command', 'args', 'env', 'cwd', 'disabled'];
const HTTP_KEYS = ['type', 'url', 'headers', 'oauth', 'disabled'];
export const SERVER_KEYS = [...new Set([...STDIO_KEYS, ...HTTP_KEYS])];
const HTTP_TYPES: unknown[] = [undefined, 'http', 'streamable-http', 'streamableHttp', 'streamable_http', 'sse'];

export const formatServerSubject = (name: string, origin: string) => `The MCP server "${name}" in ${origin}`;

/** Returns the name and the unvalidated entry of each server that is not `disabled`. Zed uses `context_servers`. */
export function getServerEntries(config: unknown, origin: string): [string, unknown][] {
  const servers = isObject(config)
    ? (config.mcpServers ?? config.context_servers ?? unwrapServers(config) ?? unwrapServers(config.mcp) ?? config)
    : config;
  assertConfig(isObject(servers), `${origin} needs an object of servers by name, as in { "mcpServers": {} }.`);
  return Object.entries(servers).filter(([, entry]) => !isObject(entry) || entry.disabled !== true);
}

/** VS Code uses `servers` instead of `mcpServers`, and `mcp.servers` in its `settings.json`. */
const unwrapServers = (config: unknown) =>
  isObject(config) && isObject(config.servers) && Object.values(config.servers).every(isObject)
    ? config.servers
    : undefined;

/** Returns the entries that `names` lists, or all of them. Throws if a name has none. */
export function selectServers<T>(entries: [string, T][], names: readonly string[] | undefined): [string, T][] {
  const missingName = names?.find((name) => !entries.some(([other]) => other === name));
  assertConfig(missingName === undefined, `servers of mcp() lists "${missingName}", which is not an enabled server.`);
  return entries.filter(([name]) => names?.includes(name) ?? true);
}

export const parseServers = (config: unknown, origin: string): ServerSettings[] =>
  getServerEntries(config, origin).map(([name, entry]) => parseServer(name, entry, formatServerSubject(name, origin)));

export function parseServer(
  name: string,
  fields: unknown,
  subject: string,
  editorVariables?: EditorVariables,
): ServerSettings {
  const createConfigError = (reason: string) => new KeelsonError('invalid_config', `${subject} ${reason}`);
  const secrets: string[] = [];

  function expandValue(key: string, value: unknown, variableValues = secrets): string {
    if (typeof value === 'number' || typeof value === 'boolean') return String(value);
    if (typeof value !== 'string')
      throw createConfigError(`needs a string for ${key}${value === undefined ? ', which is unset' : ''}.`);
    return expandVariables(key, value, { editorVariables, secrets: variableValues, createError: createConfigError });
  }

  function expandSecrets(key: string, values: unknown = {}): Record<string, string> {
    if (!isObject(values)) throw createConfigError(`needs an object of names and values for ${key}.`);
    const pairs = Object.entries(values).map(
      ([field, value]) => [field, expandValue(`${key}.${field}`, value)] as const,
    );
    // A server may echo the token of "Bearer token" without the scheme.
    for (const [, value] of pairs) secrets.push(value.trim(), value.trim().replace(/^\w+ +/, ''));
    return Object.fromEntries(pairs);
  }

  if (!isObject(fields)) throw createConfigError('must be an object with a "command" or a "url".');
  const { type, command, args = [], cwd, url, disabled = false } = fields;
  if (typeof disabled !== 'boolean') throw createConfigError('needs true or false for disabled.');
  if ((command === undefined) === (url === undefined)) {
    validateOptionNames(subject, fields, SERVER_KEYS);
    throw createConfigError('needs either a "command" or a "url".');
  }

  if (command !== undefined) {
    validateOptionNames(subject, fields, STDIO_KEYS);
    if (type !== undefined && type !== 'stdio')
      throw createConfigError('has a command, so its type can only be "stdio".');
    if (command === '') throw createConfigError('has an empty command.');
    if (!Array.isArray(args)) throw createConfigError('needs a list for args, with one argument in each item.');
    return {
      name,
      secrets,
      type: 'stdio',
      command: expandValue('command', command),
      args: args.map((arg, index) => expandValue(`args[${index}]`, arg)),
      env: expandSecrets('env', fields.env),
      cwd: cwd === undefined ? undefined : expandValue('cwd', cwd),
    };
  }

  validateOptionNames(subject, fields, HTTP_KEYS);
  if (!HTTP_TYPES.includes(type)) throw createConfigError('has a url, so its type can only be "http" or "sse".');
  const parsedUrl = URL.parse(expandValue('url', url));
  if (!parsedUrl || !/^https?:$/.test(parsedUrl.protocol))
    throw createConfigError('needs a url that starts with http:// or https://.');
  if (parsedUrl.username || parsedUrl.password)
    throw createConfigError('has credentials in its url. Use an Authorization header.');
  secrets.push(...parsedUrl.searchParams.values());
  const headers = expandSecrets('headers', fields.headers);
  // A client id, an issuer or a scope is no secret, even if a variable supplies it.
  const expandPublicValue = (key: string, value: unknown) => expandValue(key, value, []);
  const oauth = parseOAuthSettings(fields.oauth, { subject, url: parsedUrl, headers, expandValue: expandPublicValue });
  secrets.push(...[oauth?.clientSecret, oauth?.privateKey].filter((secret) => secret !== undefined));
  return { name, secrets, type: type === 'sse' ? 'sse' : 'http', url: parsedUrl, headers, oauth };
}

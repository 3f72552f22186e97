import { assertConfig, isObject, MAX_TIMER_MS, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { getServerEntries, SERVER_KEYS, type ToolRules } from './config.ts';

/** Other clients' names for a key. */
const KEY_ALIASES = { url: ['serverUrl', 'httpUrl'], type: ['transportType', 'transport'] };
const TYPE_ALIASES = new Map<unknown, string>([
  ['local', 'stdio'],
  ['remote', 'http'],
  ['streamable-http', 'http'],
  ['streamableHttp', 'http'],
  ['streamable_http', 'http'],
]);
const INCLUDE_KEYS = ['includeTools', 'enabledTools', 'tools'];
const EXCLUDE_KEYS = ['excludeTools', 'disabledTools'];
/** Metadata, editor features, and keys that skip approval. Ignoring them never grants a tool more permissions. */
const IGNORED_KEYS = [
  'name',
  'description',
  'gallery',
  'version',
  'source',
  'dev',
  'watchPaths',
  'autoApprove',
  'alwaysAllow',
  'trust',
];
/** Ignoring one of these would run the server without its sandbox or its credentials. */
const UNSUPPORTED_KEYS = ['sandboxEnabled', 'headersHelper'];
/** Cursor's names for keys of `oauth`, and OpenCode's for `scopes`. */
const OAUTH_KEY_ALIASES = new Map([
  ['CLIENT_ID', 'clientId'],
  ['CLIENT_SECRET', 'clientSecret'],
  ['scope', 'scopes'],
]);
const KNOWN_KEYS = [
  SERVER_KEYS,
  'enabled',
  'timeout',
  'envFile',
  'auth',
  'authProviderType',
  Object.values(KEY_ALIASES).flat(),
  INCLUDE_KEYS,
  EXCLUDE_KEYS,
  IGNORED_KEYS,
  UNSUPPORTED_KEYS,
].flat();

/** Cline and Roo Code take `timeout` in seconds, up to this value. Gemini CLI and Copilot take milliseconds. */
const MAX_TIMEOUT_SECONDS = 3600;
/** Gemini CLI's `$NAME`, as a whole value or after a scheme such as `Bearer`. Elsewhere, `$` may be part of a password. */
const UNBRACED_VARIABLE = /^(\w+ )?\$([A-Z_][A-Z\d_]*)$/;

interface TranslatedEntry {
  /** The keys in `SERVER_KEYS`. */
  readonly fields: Record<string, unknown>;
  readonly envFile: string | undefined;
  readonly toolRules: ToolRules;
}

/** Removes the servers that are disabled by `enabled`, or by the `mcp.allowed` and `mcp.excluded` of Gemini CLI. */
export function selectEnabledServers(entries: [string, unknown][], config: unknown, path: string): [string, unknown][] {
  const { allowed, excluded } = (isObject(config) && isObject(config.mcp) ? config.mcp : {}) as Record<
    string,
    string[] | undefined
  >;
  validateOptionTypes(`"mcp" in ${path}`, { allowed, excluded }, 'list of strings');
  return entries.filter(
    ([name, entry]) =>
      (allowed?.includes(name) ?? true) && !excluded?.includes(name) && !(isObject(entry) && entry.enabled === false),
  );
}

/** The names of the enabled servers in `config`, which is the parsed content of the `mcp.json` at `path`. */
export const listMcpServers = (config: unknown, path: string): string[] =>
  selectEnabledServers(getServerEntries(config, path), config, path).map(([name]) => name);

/** Translates a server entry as another MCP client writes it. `subject` names the server in errors. */
export function translateEntry(rawEntry: Record<string, unknown>, subject: string): TranslatedEntry {
  validateOptionNames(subject, rawEntry, KNOWN_KEYS);
  const entry = Object.fromEntries(Object.entries(rawEntry).filter(([, value]) => value !== null));
  for (const key of UNSUPPORTED_KEYS)
    assertConfig(
      !entry[key],
      `${subject} sets "${key}", which is not supported. Remove that key, or disable the server.`,
    );
  assertConfig(
    !entry.authProviderType || entry.authProviderType === 'dynamic_discovery',
    `${subject} sets "authProviderType", which is not supported. Remove that key, or disable the server.`,
  );
  validateOptionTypes(subject, { enabled: entry.enabled }, 'boolean');
  validateOptionTypes(subject, { envFile: entry.envFile }, 'string');

  // Some clients write an empty `args`, `env` or `headers` for every transport.
  const fields = Object.fromEntries(
    Object.entries(entry).filter(([key, value]) => SERVER_KEYS.includes(key) && !isEmpty(value)),
  );
  for (const [key, aliases] of Object.entries(KEY_ALIASES)) {
    const presentKeys = [key, ...aliases].filter((name) => name in entry);
    const values = new Set(presentKeys.map((name) => TYPE_ALIASES.get(entry[name]) ?? entry[name]));
    assertConfig(values.size <= 1, `${subject} has different values for ${presentKeys.join(' and ')}. Remove one.`);
    for (const value of values) fields[key] = value;
  }
  for (const key of ['env', 'headers']) if (isObject(fields[key])) fields[key] = addVariableBraces(fields[key]);
  assertConfig(!(entry.oauth && entry.auth), `${subject} has both oauth and auth. Remove one.`);
  const oauth = translateOAuth(entry.auth || fields.oauth);
  if (oauth || (oauth === false && 'url' in fields)) fields.oauth = oauth;
  else delete fields.oauth;

  const toolRules = { isEnabled: createToolFilter(entry, subject), timeoutMs: parseTimeoutMs(entry.timeout, subject) };
  return { fields, envFile: entry.envFile as string | undefined, toolRules };
}

/** Gemini CLI has `enabled`, and Claude Code has a `callbackPort` in place of `redirectUri`. */
function translateOAuth(oauth: unknown): unknown {
  if (!isObject(oauth)) return oauth;
  const { enabled, callbackPort, ...rest } = oauth;
  if (enabled === false) return false;
  const entries = Object.entries(rest).filter(([, value]) => value !== null);
  return addVariableBraces({
    ...(callbackPort ? { redirectUri: `http://localhost:${callbackPort}/callback` } : {}),
    ...Object.fromEntries(entries.map(([key, value]) => [OAUTH_KEY_ALIASES.get(key) ?? key, value])),
  });
}

const isEmpty = (value: unknown) => typeof value === 'object' && Object.keys(value as object).length === 0;

function addVariableBraces(values: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(values).map(([key, value]) => {
      const [, scheme = '', name] = (typeof value === 'string' && UNBRACED_VARIABLE.exec(value)) || [];
      return [key, name && process.env[name] ? `${scheme}\${${name}}` : value];
    }),
  );
}

function createToolFilter(entry: Record<string, unknown>, subject: string): ToolRules['isEnabled'] {
  const readNameSets = (keys: readonly string[]) =>
    keys.flatMap((key) => {
      validateOptionTypes(subject, { [key]: entry[key] }, 'list of strings');
      return key in entry ? [new Set(entry[key] as string[])] : [];
    });
  const [includedSets, excludedSets] = [readNameSets(INCLUDE_KEYS), readNameSets(EXCLUDE_KEYS)];
  return (name) => {
    const containsName = (names: Set<string>) => names.has(name) || names.has('*');
    return includedSets.every(containsName) && !excludedSets.some(containsName);
  };
}

function parseTimeoutMs(timeout: unknown, subject: string): number | undefined {
  const value = typeof timeout === 'string' ? Number(timeout) : (timeout ?? 0);
  assertConfig(
    typeof value === 'number' && value >= 0,
    `${subject} needs a number for timeout: seconds up to ${MAX_TIMEOUT_SECONDS}, or else milliseconds.`,
  );
  return value === 0
    ? undefined
    : Math.min(Math.ceil(value > MAX_TIMEOUT_SECONDS ? value : value * 1000), MAX_TIMER_MS);
}

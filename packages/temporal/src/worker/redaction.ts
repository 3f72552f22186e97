import { redactDetails, truncateMiddle } from '@keelson/core/extend';
import type { Crew } from '@keelson/workflow';
import type { Failure } from '@keelson/workflow/scheduler';
import { getJsonByteLength } from '../protocol/limits.ts';

const ADDRESS_PATTERN =
  /\b[a-z][a-z\d+]{1,15}:\/\/[^\s"'<>)]*[^\s"'<>).,:;]|\b\d{1,3}(\.\d{1,3}){3}(:\d+)?|(?<=\b(ENOTFOUND|EAI_AGAIN|ECONN[A-Z]+) )[^\s)]*[^\s).,]/gi;
/** Settings such as `.`, `run`, `--rm` or `8080` reveal nothing, and replacing them would corrupt unrelated text. */
const GENERIC_SETTING = /^(.{0,2}|-{0,2}[a-z]{1,15}|\d{1,5})$/i;
const PLACEHOLDER = '[hidden]';

/** Returns a pattern that matches any of `values`, longest first. */
const formatAlternatives = (values: readonly (string | undefined)[]) =>
  [...new Set(values)]
    .filter((value): value is string => Boolean(value))
    .sort((a, b) => b.length - a.length)
    .map(RegExp.escape)
    .join('|') || '(?!)';

/**
 * Returns a function that redacts a worker's keys, hosts, commands and directories from an error or a progress event.
 */
export function createSettingsRedactor({ config, redact }: Crew): (text: string) => string {
  const crews = config.crews.map(({ settings }) => settings);
  const [tools, agents] = [crews.flatMap((crew) => crew.tools ?? []), crews.flatMap((crew) => crew.agents)];
  const urls = [
    ...crews.flatMap(({ runtime }) => [runtime?.store, runtime?.base_url]),
    ...agents.map(({ llm }) => llm?.base_url),
    ...tools.flatMap(({ mcp, extra }) => [mcp?.url, extra?.base_url]),
    ...Object.entries(process.env).flatMap(([name, value]) => (/_(BASE_URL|ENDPOINT|PROXY)$/i.test(name) ? value : [])),
  ];
  const settings = [
    config.directory,
    ...urls.flatMap((text) => {
      const url = URL.parse(text ?? '');
      return [text, url?.password, ...(url?.searchParams.values() ?? [])];
    }),
    ...tools.flatMap(({ mcp, extra, base_dir }) => [
      base_dir,
      extra?.shell,
      mcp?.command,
      mcp?.command && [mcp.command, ...(mcp.args ?? [])].join(' '),
      ...(mcp?.args ?? []),
      ...Object.values({ ...extra?.env, ...mcp?.env, ...mcp?.headers }),
    ]),
  ];
  const hosts = urls.flatMap((text) => [URL.parse(text ?? '')?.host, URL.parse(text ?? '')?.hostname]);
  const values = [
    ...settings.filter((value) => !GENERIC_SETTING.test(value ?? '')),
    ...hosts.filter((host = '') => host.length > 2),
  ];
  // A command that is a generic word is still hidden where an error names it.
  const commands = tools.flatMap(({ mcp, extra }) => [mcp?.command, extra?.shell]);
  const settingPattern = new RegExp(
    `(?<![a-z\\d])(${formatAlternatives(values)}|(?<=spawn |")(${formatAlternatives(commands)})(?= E[A-Z]|"))(?![a-z\\d])`,
    'gi',
  );
  return (text) => redact(text).replace(ADDRESS_PATTERN, PLACEHOLDER).replace(settingPattern, PLACEHOLDER);
}

/**
 * Prepares a failure for a history: redacts it, and truncates `message` to `maxChars`. Omits `details` if their JSON
 * exceeds `maxChars` bytes, because one payload contains the failures of all agents.
 */
export function sanitizeFailure(failure: Failure, redact: (text: string) => string, maxChars: number): Failure {
  const details = redactDetails(failure.details, redact);
  return {
    code: failure.code,
    message: truncateMiddle(redact(failure.message), maxChars),
    ...(details && getJsonByteLength(details) <= maxChars && { details }),
  };
}

/** Copies a JSON value, applying `transform` to every string and object key. */
export function mapStrings<T>(value: T, transform: (text: string) => string): T {
  if (typeof value === 'string') return transform(value) as T;
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, transform)) as T;
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [transform(key), mapStrings(item, transform)]),
  ) as T;
}

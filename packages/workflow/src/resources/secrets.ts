import { findUrlPasswords, isSecretName } from '@keelson/core/extend';
import type { Config } from '../config/config.ts';
import type { ToolSettings } from '../config/schema.ts';

export interface Secret {
  /** The setting, variable, header or flag that has the value. */
  readonly name: string;
  readonly value: string;
}

/** Stricter than `isSecretName`, which also accepts `AUTH_MODE` and `GIT_AUTHOR_EMAIL`. */
const CREDENTIAL_NAME =
  /(key|token|secret|pass(word|wd|phrase)?|credentials?|cookie)(?![a-z])|(auth(orization)?|signature|sig|code|pat)$/i;
const METADATA_NAME = /(mode|type|name|user|host|url|uri|path|file|dir|limit|ttl)$|(sort|partition|primary)_key$/i;
/** A run of letters and digits that is longer than a word. */
const GENERATED_TOKEN = /[a-z\d]{20}|(?=[a-z]{0,11}\d)[a-z\d]{12}/i;
/** A value that consists of words, and has one of these, is a published default or stands for "no key". */
const PLACEHOLDER_WORD =
  /^(lm-?studio|postgres|password|change-?me|true|false|on|off|(en|dis)abled|x+)$|(^|[-_])(no|not|none|empty|unused|dummy|placeholder|your)([-_]|$)/i;
/** A server may echo the token without it. */
const AUTHORIZATION_SCHEME = /^(bearer|basic|token|bot|(api-?)?key) +/i;
const VARIABLE_REFERENCE = /(?:env:\s*|\$\{(?:env:)?)(\w+)/g;

const isPlaceholder = (value: string) => /^[a-z_-]*$/i.test(value) && (value === '' || PLACEHOLDER_WORD.test(value));

const isSecret = ({ name, value }: Secret) =>
  isSecretName(name) && ((CREDENTIAL_NAME.test(name) && !METADATA_NAME.test(name)) || GENERATED_TOKEN.test(value));

/** Lists the keys and passwords of a crew, and every `*_API_KEY` variable. Placeholder values are omitted. */
export function listSecrets(config: Config): Secret[] {
  const { runtime = {}, tools = [], agents, steps = [] } = config.settings;
  const entries: Pick<ToolSettings, 'mcp' | 'extra'>[] = [...tools, ...steps.map(({ env }) => ({ extra: { env } }))];
  const toolValues = entries.flatMap(({ mcp, extra }) => [
    ...Object.entries({ ...extra?.env, ...mcp?.env, ...mcp?.headers }).map(([name, value]) => ({ name, value })),
    ...[mcp?.oauth?.client_secret, mcp?.oauth?.private_key].flatMap((value) =>
      value ? { name: 'secret', value } : [],
    ),
    ...(mcp?.args ?? []).map((argument, i, args) => parseArgument(argument, args[i - 1])),
  ]);
  const variableNames = [
    ...Object.keys(process.env).filter((name) => name.endsWith('_API_KEY')),
    ...toolValues.flatMap(({ value }) =>
      Array.from(config.asWritten(value).matchAll(VARIABLE_REFERENCE), ([, name]) => name as string),
    ),
  ];
  const namedValues = [
    ...[runtime, ...tools, ...agents.map(({ llm }) => llm)].flatMap((section) =>
      section?.api_key ? { name: 'api_key', value: section.api_key } : [],
    ),
    ...toolValues,
    ...variableNames.map((name) => ({ name, value: process.env[name]?.trim() ?? '' })),
  ];
  return [
    ...namedValues
      .filter(isSecret)
      .map(({ name, value }) => ({ name, value: value.replace(AUTHORIZATION_SCHEME, '') })),
    ...[
      runtime.store ?? '',
      ...tools.map(({ extra }) => extra?.index ?? ''),
      ...namedValues.map(({ value }) => value),
    ].flatMap(listUrlSecrets),
  ].filter(({ value }) => !isPlaceholder(value));
}

/** Reads `--name=value`, `NAME=value` and `--name value`. A positional argument has an empty name. */
function parseArgument(argument: string, previous = ''): Secret {
  const [, name, value] = /^([\w-]+)=(.*)$/s.exec(argument) ?? [];
  if (name !== undefined && value !== undefined) return { name, value };
  return { name: /^-[\w-]+$/.test(previous) && !argument.startsWith('-') ? previous : '', value: argument };
}

function listUrlSecrets(text: string): Secret[] {
  // `URL` also finds the password after a user name that contains "@".
  const passwords = [URL.parse(text)?.password ?? '', ...findUrlPasswords(text)];
  return passwords.map((value) => ({ name: 'password', value }));
}

import { redactSecrets } from '@keelson/core/extend';
import type { Config } from '../config/config.ts';
import type { Settings } from '../config/schema.ts';
import { listSecrets, type Secret } from './secrets.ts';

type Redactor = (text: string) => string;

/** A short value or a single word, which unrelated text may contain. */
const isAmbiguous = ({ value }: Secret) => value.length < 8 || /^([A-Za-z][a-z]{0,14}|[A-Z]{1,15})$/.test(value);

/** Matches the value where it is the password of a URL, follows an authorization scheme, or is assigned to its name. */
const formatCredentialPattern = ({ name, value }: Secret) => {
  const literal = RegExp.escape(value);
  const separator = name.startsWith('-') ? '[ ,=]' : '[:=]';
  const prefix = String.raw`(?:${RegExp.escape(name)}["'\\ ]{0,3}${separator}|Bearer )["'\\ ]{0,3}`;
  return String.raw`(?<=${prefix})${literal}(?![\w-])|(?<=:)${literal}(?=@)`;
};

/** Returns a function that redacts the secrets of a crew. An ambiguous value is redacted only where it is a credential. */
export function createRedactor(config: Config): Redactor {
  const { ambiguous = [], distinct = [] } = Object.groupBy(config.crews.flatMap(listSecrets), (secret) =>
    isAmbiguous(secret) ? 'ambiguous' : 'distinct',
  );
  const values = new Set(distinct.map(({ value }) => value));
  if (ambiguous.length === 0) return (text) => redactSecrets(text, values);
  const credentialPattern = new RegExp([...new Set(ambiguous.map(formatCredentialPattern))].join('|'), 'gi');
  return (text) => redactSecrets(text, values).replace(credentialPattern, '[redacted]');
}

/** The redacted text is hashed into stored fingerprints, so these rules are frozen and must not follow those above. */
export function createFingerprintRedactor({ runtime = {}, tools = [], agents }: Settings): Redactor {
  const secretName = /key|token|secret|pass|auth|credential|cookie|(^|_)pat$/i;
  const variablesAndHeaders = tools.flatMap(({ mcp, extra }) =>
    Object.entries({ ...extra?.env, ...mcp?.env, ...mcp?.headers }),
  );
  const candidates = [
    ...[runtime, ...tools, ...agents.map(({ llm }) => llm)].map((section) => section?.api_key),
    ...variablesAndHeaders.map(([name, value]) => (secretName.test(name) ? value.replace(/^\w+ +/, '') : undefined)),
    ...Object.keys(process.env).map((name) => (name.endsWith('_API_KEY') ? process.env[name]?.trim() : undefined)),
    ...[runtime.store ?? '', ...variablesAndHeaders.map(([, value]) => value)].map((url) => URL.parse(url)?.password),
  ];
  const secrets = new Set(candidates.filter((secret) => secret !== undefined));
  return (text) => redactSecrets(text, secrets, 8);
}

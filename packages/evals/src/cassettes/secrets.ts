import { findUrlPasswords, isObject, isRawNumber, isSecretName, redactSecrets } from '@keelson/core/extend';
import type { Redact } from '../redaction/redact-content.ts';

// Both are narrow, because a text that is redacted on one machine and not on another makes a request miss.
const SECRET_VARIABLE = /(^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD)$/i;
const MIN_SECRET_CHARS = 12;

const listSecretValues = () =>
  Object.entries(process.env).flatMap(([name, value = '']) =>
    SECRET_VARIABLE.test(name) && value.length >= MIN_SECRET_CHARS && !value.startsWith('/') ? value : [],
  );

/** Returns a function that removes the keys in the environment, as of its first call, and then calls `redact`. */
export function createRedactor(redact: Redact | undefined): Redact {
  let secrets: string[] | undefined;
  return (text) => {
    secrets ??= listSecretValues();
    const withoutKeys = redactSecrets(text, secrets);
    return redact ? redact(withoutKeys) : withoutKeys;
  };
}

function redactUrl(text: string): string {
  const parameters = [...(URL.parse(text)?.searchParams ?? [])];
  const secrets = parameters.flatMap(([name, value]) => (isSecretName(name) ? value : []));
  return redactSecrets(text, [...secrets, ...findUrlPasswords(text)], 1);
}

/** Removes the credentials in a vendor's own JSON, such as the token and the headers of a hosted MCP server. */
export function redactCredentials(value: unknown, isSecret = false): unknown {
  if (typeof value === 'string') return isSecret ? '[redacted]' : redactUrl(value);
  if (Array.isArray(value)) return value.map((item) => redactCredentials(item, isSecret));
  if (!isObject(value) || isRawNumber(value)) return value;
  const redactField = ([name, field]: [string, unknown]) => [
    name,
    redactCredentials(field, isSecret || name === 'headers' || isSecretName(name)),
  ];
  return Object.fromEntries(Object.entries(value).map(redactField));
}

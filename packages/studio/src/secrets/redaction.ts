import { findUrlPasswords, isSecretName, redactSecrets } from '@keelson/core/extend';

export type Redactor = (text: string) => string;

const REDACTED = '[redacted]';
const SECRET_VARIABLE = /(key|token|secret|password|passwd|credentials|_pat)$/i;
/** Replacing a short value, a word or a path would corrupt unrelated text. */
const isDistinctive = (value: string) => value.length >= 8 && !/^([a-z]{1,15}|\/.*)$/i.test(value);

/** Redacts the current values of secret environment variables, and the passwords in `urls` and in any variable's URL. */
export function createEnvironmentRedactor(urls: readonly string[] = []): Redactor {
  const variables = Object.entries(globalThis.process?.env ?? {}) as [string, string][];
  const secrets = [
    ...variables.flatMap(([name, value]) => (SECRET_VARIABLE.test(name) ? value.trim() : [])),
    ...[...urls, ...variables.map(([, value]) => value)].flatMap(findUrlPasswords),
  ].filter(isDistinctive);
  return (text) => redactSecrets(text, secrets);
}

/** Serializes `value` with `redact` applied to each string. */
export const stringifyRedacted = (value: unknown, redact: Redactor): string =>
  JSON.stringify(value, (_key, inner) => (typeof inner === 'string' ? redact(inner) : inner));

const redactQuery = (text: string) =>
  text.replace(/([?&])([\w-]{1,64})=[^&#]*/g, (pair, separator, name) =>
    isSecretName(name) ? `${separator}${name}=${REDACTED}` : pair,
  );

/** Copies settings without their headers, the strings that have a secret name, and the credentials in URLs. */
export function redactSecretFields<T>(settings: T): T {
  const redactField = (name: string, value: unknown) => {
    if (name === 'headers') return REDACTED;
    if (typeof value !== 'string') return value;
    if (isSecretName(name) && !/author(?!iz)/i.test(name)) return REDACTED;
    return URL.canParse(value) ? redactQuery(redactSecrets(value, findUrlPasswords(value), 1)) : value;
  };
  return settings === undefined ? settings : JSON.parse(JSON.stringify(settings, redactField));
}

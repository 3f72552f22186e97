import type { JsonObject } from '../types/json.ts';
import { decodePercentEscapes } from './text.ts';

/**
 * Replaces each secret in `text`, including its JSON-escaped and percent-encoded forms. Secrets shorter than
 * `minChars` are treated as placeholders and kept, because replacing them would corrupt unrelated text.
 */
export function redactSecrets(text: string, secrets: Iterable<string>, minChars = 6): string {
  const forms = [...secrets]
    .filter((secret) => secret.length >= Math.max(1, minChars))
    .flatMap((secret) => [secret, JSON.stringify(secret).slice(1, -1), encodeURIComponent(secret.toWellFormed())])
    .filter((form) => text.includes(form))
    .sort((a, b) => b.length - a.length);
  // Split instead of replacing in turn, which would match a short secret inside an earlier marker and so reveal it.
  return forms.reduce((parts, form) => parts.flatMap((part) => part.split(form)), [text]).join('[redacted]');
}

/** Copies the `details` of an error, with `redact` applied to every string value. */
export function redactDetails(
  details: JsonObject | undefined,
  redact: (text: string) => string,
): JsonObject | undefined {
  const redactValue = (_key: string, value: unknown) => (typeof value === 'string' ? redact(value) : value);
  return details && JSON.parse(JSON.stringify(details, redactValue));
}

/** Whether the name of a header, query parameter or environment variable indicates a secret value. */
export const isSecretName = (name: string): boolean =>
  /auth|key|token|secret|pass|credential|cookie|signature|access.?code|(^|-)(sig|code)$|(^|_)pat$/i.test(name);

/**
 * Returns the passwords in the user information and the `password` parameter of a URL, both as written and
 * percent-decoded. It does not use `URL`, which rejects multi-host database URLs.
 */
export function findUrlPasswords(url: string): string[] {
  return [/:\/\/[^:/]*:(.+)@/.exec(url)?.[1], /[?&]password=([^&]+)/.exec(url)?.[1]]
    .filter((password) => password !== undefined)
    .flatMap((password) => [password, new TextDecoder().decode(decodePercentEscapes(password))]);
}

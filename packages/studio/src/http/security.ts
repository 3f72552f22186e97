import { HttpError } from '@keelson/server/extend';

const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "font-src 'self'",
  "img-src 'self' data: blob:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const SECURITY_HEADERS = Object.entries({
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  // The path may contain a token.
  'referrer-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
});

export function addSecurityHeaders(response: Response): Response {
  for (const [name, value] of SECURITY_HEADERS) response.headers.set(name, value);
  return response;
}

/** Rejects a request that a page of another origin made, including one on another port of the same host. */
export function assertSameOrigin({ headers }: Request, url: URL): void {
  const site = headers.get('sec-fetch-site');
  const origin = headers.get('origin');
  // `Sec-Fetch-Site` comes first, because behind a proxy `url.host` may not be the host that the browser used.
  if (site ? site === 'same-origin' || site === 'none' : !origin || URL.parse(origin)?.host === url.host) return;
  throw new HttpError(403, 'cross_origin', 'The studio accepts requests only from its own page.');
}

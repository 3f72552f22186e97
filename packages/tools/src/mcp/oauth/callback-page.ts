import { hash } from 'node:crypto';

/** What the callback page posts on the `BroadcastChannel` named `keelson-sign-in`. */
interface SignInMessage {
  /** The URL of the prompt that the user followed. */
  readonly url: string;
  readonly isSignedIn: boolean;
}

const SCRIPT = `history.replaceState(null, '', location.pathname);
const { message } = document.body.dataset;
if (message) new BroadcastChannel('keelson-sign-in').postMessage(JSON.parse(message));`;

const escapeHtml = (text: string) => text.replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

/** The page that the browser shows after the redirect. It removes the authorization code from the address bar. */
export function createCallbackPage(status: number, text: string, message?: SignInMessage): Response {
  const html = `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta name="color-scheme" content="light dark"><title>Sign-in</title>
<body data-message="${escapeHtml(JSON.stringify(message) ?? '')}"><p>${escapeHtml(text)}</p><script>${SCRIPT}</script>`;
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `default-src 'none'; script-src 'sha256-${hash('sha256', SCRIPT, 'base64')}'; frame-ancestors 'none'`,
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
  };
  return new Response(html, { status, headers });
}

export const formatSuccessText = (server: string): string => `You are signed in to ${server}. You can close this page.`;

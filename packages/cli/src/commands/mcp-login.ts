import { createInterface } from 'node:readline';
import { KeelsonError } from '@keelson/core';
import { assertConfig, getErrorMessage, withTimeout } from '@keelson/core/extend';
import { type McpSource, mcp } from '@keelson/tools/mcp';
import { createMcpSource, localOAuth } from '@keelson/workflow';
import { openBrowser } from '../open-browser.ts';
import { loadProject, type ProjectFlags } from '../project.ts';
import { printStderr } from '../terminal/output.ts';

const SIGN_IN_TIMEOUT_MINUTES = 10;

/** Calls `action` with a source that has the server, and with the server's name in it. */
async function withServer(
  server: string,
  file: string | undefined,
  { plugin }: ProjectFlags,
  action: (source: McpSource, name: string) => Promise<void>,
): Promise<void> {
  const url = /^https?:\/\//i.test(server) ? URL.parse(server) : null;
  assertConfig(
    !url || (file ?? plugin) === undefined,
    'A server that is given by its URL takes no file and no plugin.',
  );
  const oauth = localOAuth();
  const options = { oauth, onWarning: printStderr };
  const source = url
    ? mcp({ [url.host]: { url: server } }, options)
    : createMcpSource((await loadProject(file, { plugin, allowMissingModel: true })).config, server, options);
  try {
    await action(source, url?.host ?? server);
  } finally {
    await source.close();
    await oauth.store.close();
  }
}

/** A browser on another machine cannot reach the listener, so the user may paste the address that it failed to load. */
async function waitForPastedRedirect(source: McpSource, signal: AbortSignal): Promise<void> {
  for await (const line of createInterface({ input: process.stdin, signal })) {
    if (!line.trim()) continue;
    try {
      return void (await source.completeSignIn(line.trim()));
    } catch (error) {
      if (!KeelsonError.hasCode(error, 'mcp_sign_in_invalid') && !KeelsonError.hasCode(error, 'invalid_input'))
        throw error;
      printStderr(`That is not the address of this sign-in's redirect. ${getErrorMessage(error)}`);
    }
  }
  // The redirect can still arrive after stdin has ended.
  return new Promise(() => {});
}

export function runMcpLoginCommand(
  server: string,
  file: string | undefined,
  flags: ProjectFlags & { readonly browser: boolean },
): Promise<void> {
  return withServer(server, file, flags, async (source, name) => {
    const controller = new AbortController();
    const { signal } = controller;
    const pasted = Promise.withResolvers<void>();
    function open(url: string): void {
      printStderr(`To sign in to ${name}, open:\n\n${url}\n`);
      printStderr('If the browser is on another machine, paste the address of the page that then fails to load.');
      if (flags.browser) openBrowser(url);
      pasted.resolve(waitForPastedRedirect(source, signal));
    }
    const signedIn = Promise.race([source.signInLocally(name, { open, signal }), pasted.promise]);
    await withTimeout(signedIn, SIGN_IN_TIMEOUT_MINUTES * 60_000, () => {
      throw new KeelsonError('timeout', `No sign-in arrived in ${SIGN_IN_TIMEOUT_MINUTES} minutes.`);
    }).finally(() => controller.abort());
    printStderr(`Signed in to ${name}.`);
  });
}

export function runMcpLogoutCommand(server: string, file: string | undefined, flags: ProjectFlags): Promise<void> {
  return withServer(server, file, flags, async (source, name) => {
    const hadTokens = (await source.isSignedIn(name)) && (await source.signOut(name));
    printStderr(hadTokens ? `Signed out of ${name}.` : `You were not signed in to ${name}.`);
  });
}

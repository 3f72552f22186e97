import { spawn } from 'node:child_process';

const OPENERS: Partial<Record<NodeJS.Platform, readonly [string, ...string[]]>> = {
  darwin: ['open'],
  // `start` needs cmd.exe, which would interpret the `&` of a query.
  win32: ['rundll32', 'url.dll,FileProtocolHandler'],
};

/** Opens an http or https URL with the program in `BROWSER`, or the default browser. Print it too: a failure is silent. */
export function openBrowser(url: string): void {
  const [command, ...args] = process.env.BROWSER ? [process.env.BROWSER] : (OPENERS[process.platform] ?? ['xdg-open']);
  spawn(command, [...args, url], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}

import { assertConfig, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { validateProtection } from '../files/default-protection.ts';

/** A path is absolute, starts with `~/`, or is relative to the directory of the commands. */
export interface SandboxOptions {
  /** The hosts that commands can reach: `example.com`, `*.example.com`, `127.0.0.1:8080` or `[::1]:8080`. */
  readonly allowHosts?: readonly string[];
  /** Further existing paths that commands can change. */
  readonly allowWrite?: readonly string[];
  /** Further paths that commands cannot read. */
  readonly denyRead?: readonly string[];
  /** Protected files that commands can read, such as `~/.npmrc`, and exceptions to `denyRead`. */
  readonly allowRead?: readonly string[];
  /** `.gitignore` patterns to hide in the directory of the commands, as in `fileTools()`. */
  readonly protect?: readonly string[];
  /** `.gitignore` patterns for read-only paths in the directory of the commands, as in `fileTools()`. */
  readonly writeProtect?: readonly string[];
}

export type SandboxPolicy = Required<SandboxOptions>;

const EMPTY_POLICY: SandboxPolicy = {
  allowHosts: [],
  allowWrite: [],
  denyRead: [],
  allowRead: [],
  protect: [],
  writeProtect: [],
};

const HOST_PATTERN = /^(localhost|(\*\.)?[\w-]+(\.[\w-]+)+|\[[\da-f:.]+\])(:(?<port>[1-9]\d*))?$/i;

/** Validates the `sandbox` option of `owner`. Returns `undefined` if it disables the sandbox. */
export function parseSandboxOption(owner: string, option: boolean | SandboxOptions = false): SandboxPolicy | undefined {
  validateOptionTypes(owner, { sandbox: option }, 'boolean', 'object');
  if (typeof option === 'boolean') return option ? EMPTY_POLICY : undefined;
  const subject = `the sandbox of ${owner}`;
  validateOptionNames(`The sandbox of ${owner}`, option, Object.keys(EMPTY_POLICY));
  validateOptionTypes(subject, { ...option }, 'list of strings');
  const lists = Object.entries(option).flatMap(([name, list]) => (list ? [[name, [...list]]] : []));
  const policy: SandboxPolicy = { ...EMPTY_POLICY, ...Object.fromEntries(lists) };
  validateProtection(subject, policy);
  for (const host of policy.allowHosts) {
    const match = HOST_PATTERN.exec(host);
    assertConfig(
      match && Number(match.groups?.port ?? 0) <= 65_535,
      `The host ${JSON.stringify(host)} of ${subject} is invalid. Use a name or an address, with an optional port and ` +
        'no scheme or path: "example.com", "*.example.com", "127.0.0.1:8080" or "[::1]:8080".',
    );
  }
  for (const path of [...policy.allowWrite, ...policy.denyRead, ...policy.allowRead]) {
    assertConfig(
      /^[^*\0]+$/.test(path),
      `The path ${JSON.stringify(path)} of ${subject} must name one file or directory, with no wildcard.`,
    );
  }
  return policy;
}

import type { SandboxOptions } from '@keelson/tools';
import type { SandboxSettings } from './schema.ts';

/** Converts the `sandbox` of a tool or a step. Returns `undefined` if it is absent or false. */
export function toSandboxOptions(settings: SandboxSettings | undefined): SandboxOptions | undefined {
  if (!settings) return undefined;
  const { allow_hosts, allow_write, deny_read, allow_read, protect, write_protect } = settings === true ? {} : settings;
  return {
    allowHosts: allow_hosts,
    allowWrite: allow_write,
    denyRead: deny_read,
    allowRead: allow_read,
    protect,
    writeProtect: write_protect,
  };
}

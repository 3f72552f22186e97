import { hash } from 'node:crypto';
import { TOOL_NAME } from '@keelson/core/extend';

const MAX_NAME_CHARS = 64;

interface ToolIdentity {
  readonly server: string;
  readonly name: string;
}

const sanitizeName = (text: string) => text.replace(/[^\w-]/g, '_');
const getServerPrefix = (server: string) => sanitizeName(server).replace(/^(?=[\d-])/, '_');

/** Ends with as much of the tool's name as fits, preceded by a hash of the server and tool names. */
function createHashedName({ server, name }: ToolIdentity): string {
  const digest = hash('sha256', JSON.stringify([server, name]));
  const suffix = `_${digest.slice(0, 8)}__${sanitizeName(name)}`.slice(0, MAX_NAME_CHARS);
  return getServerPrefix(server).slice(0, MAX_NAME_CHARS - suffix.length) + suffix;
}

/** Returns unique names that every provider accepts: `server__tool` if possible. The order of `tools` has no effect. */
export function assignToolNames(tools: readonly ToolIdentity[], reservedNames: readonly string[] = []): string[] {
  // If the name is too long even for a hash prefix, prefer the unprefixed name to a truncated one.
  const candidates = tools.map(({ server, name }) => {
    const prefixedName = `${getServerPrefix(server)}__${sanitizeName(name)}`;
    if (TOOL_NAME.test(prefixedName)) return prefixedName;
    return name.length > MAX_NAME_CHARS - 11 && TOOL_NAME.test(name) ? name : createHashedName({ server, name });
  });
  const useCounts = new Map(reservedNames.map((name) => [name, 1]));
  for (const candidate of candidates) useCounts.set(candidate, (useCounts.get(candidate) ?? 0) + 1);
  return candidates.map((candidate, index) =>
    useCounts.get(candidate) === 1 ? candidate : createHashedName(tools[index] as ToolIdentity),
  );
}

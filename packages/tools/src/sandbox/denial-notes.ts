import { basename } from 'node:path';
import { formatList } from '@keelson/core/extend';
import type { SandboxPolicy } from './options.ts';
import type { PathRules } from './path-rules.ts';

// The kernel reports a denial only to the program, so its output is the only evidence. These select a note, nothing more.
const WRITE_ERROR = /read-only file system|EROFS|resource busy|EBUSY|operation not permitted/i;
const READ_ERROR = /permission denied|EACCES|operation not permitted/i;
const GIT_ERROR = /can only add regular files|unsupported file type/;
const NETWORK_ERROR =
  /network is unreachable|ENETUNREACH|could not resolve|name resolution|EAI_AGAIN|connection refused|ECONNREFUSED|failed to connect/i;
const MAX_LIST_CHARS = 200;

const formatItems = (items: readonly string[]) => formatList([...new Set(items)], 5).slice(0, MAX_LIST_CHARS);

const describeNetwork = ({ allowHosts }: SandboxPolicy): string =>
  allowHosts.length > 0 ? `the network is closed except for ${formatItems(allowHosts)}` : 'the network is closed';

/** Tells the model what the sandbox blocked. `denials` are the runtime's reports, and `output` is the command's. */
export function formatDenialNotes(
  denials: readonly string[],
  output: string,
  policy: SandboxPolicy,
  { denyRead }: PathRules,
): string[] {
  const notes: string[] = [];
  if (denials.length > 0) notes.push(`blocked ${denials.map((line) => line.replace(/^deny /, '')).join('; ')}`);
  if (WRITE_ERROR.test(output)) {
    const paths = formatItems(['the working directory', '$TMPDIR', ...policy.allowWrite]);
    notes.push(`writes are limited to ${paths}. Git hooks, Git and editor settings and protected files are read-only`);
  }
  const errorLines = output
    .split('\n')
    .filter((line) => READ_ERROR.test(line) || GIT_ERROR.test(line))
    .join('\n');
  const hiddenNames = denyRead.map((path) => basename(path)).filter((name) => errorLines.includes(name));
  if (hiddenNames.length > 0)
    notes.push(`protected files cannot be read, changed or committed: ${formatItems(hiddenNames)}`);
  if (GIT_ERROR.test(errorLines)) notes.push(`exclude them from Git commands, as in: git diff -- . ':!PATH'`);
  if (NETWORK_ERROR.test(output))
    notes.push(`${describeNetwork(policy)}; localhost has only the servers that commands run`);
  return notes.map((note) => `[sandbox: ${note}]`);
}

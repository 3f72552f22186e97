import { isObject } from '@keelson/core/extend';

const FILE_KEYS = ['base_dir', 'extra.protect'];

/** For each built-in tool, the keys of its `tools` entry that take effect, other than `approval`. */
const ACCEPTED_KEYS = {
  web_search: ['api_key', 'max_results', 'extra.backend', 'extra.base_url', 'extra.timeout'],
  web_fetch: ['extra.allow_private', 'extra.max_bytes', 'extra.max_chars', 'extra.timeout'],
  read_file: FILE_KEYS,
  list_files: FILE_KEYS,
  search_files: FILE_KEYS,
  write_file: [...FILE_KEYS, 'extra.write_protect'],
  edit_file: [...FILE_KEYS, 'extra.write_protect'],
  knowledge: [...FILE_KEYS, 'api_key', 'max_results', 'extra.index', 'extra.embedder', 'extra.base_url'],
  shell: [
    'base_dir',
    'extra.env',
    'extra.shell',
    'extra.max_chars',
    'extra.timeout',
    'extra.sandbox',
    'extra.max_timeout',
    'extra.max_jobs',
    'extra.job_timeout',
  ],
};

export type BuiltInToolName = keyof typeof ACCEPTED_KEYS;

export const BUILT_IN_TOOL_NAMES = Object.keys(ACCEPTED_KEYS) as readonly BuiltInToolName[];

export const isBuiltInToolName = (name: string): name is BuiltInToolName => Object.hasOwn(ACCEPTED_KEYS, name);

/** Returns the keys that take effect in the entry of `name`. `server` is the entry's unvalidated `mcp`. */
export function getAcceptedKeys(name: string, server: unknown, customToolNames: readonly string[]): readonly string[] {
  if (server === undefined)
    return isBuiltInToolName(name) && !customToolNames.includes(name) ? ACCEPTED_KEYS[name] : [];
  return [...(isObject(server) && server.command ? ['base_dir'] : []), 'extra.only', 'extra.timeout'];
}

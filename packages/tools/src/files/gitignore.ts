import { lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Rules } from './rules.ts';

const MAX_BYTES = 2 ** 20;

export const createEmptyRules = (): Rules => new Rules([], { ignoresCase: false });

/** Rewrites a line of the `.gitignore` in `directory` relative to the root, so that one rule list covers all paths. */
function rebasePattern(line: string, directory: string): string {
  const [, negation, pattern = ''] = /^(!?)(.*)$/s.exec(line) as RegExpExecArray;
  const isAnchored = pattern.trimEnd().slice(0, -1).includes('/');
  return `${negation}/${directory.replace(/[\\*?[]/g, '\\$&')}${isAnchored ? pattern.replace(/^\//, '') : `**/${pattern}`}`;
}

/** Returns `inherited` plus the rules of the `.gitignore` in `directory`, which is empty or ends in a slash. */
export function withGitignore(inherited: Rules, root: string, directory: string): Rules {
  const file = join(root, directory, '.gitignore');
  let text: string;
  try {
    const stats = lstatSync(file);
    if (!stats.isFile() || stats.size > MAX_BYTES) return inherited;
    text = new TextDecoder().decode(readFileSync(file));
  } catch {
    return inherited;
  }
  const lines = text.split(/\r?\n/).filter((line) => !/^(#|!?\/?\s*$)/.test(line));
  return inherited.extend(directory ? lines.map((line) => rebasePattern(line, directory)) : lines);
}

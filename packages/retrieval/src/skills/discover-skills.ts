import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { KeelsonError } from '@keelson/core';
import { getErrorMessage, truncateMiddle } from '@keelson/core/extend';
import { parseSkill } from './parse-skill.ts';
import { isExcludedName, readSkillFile } from './skill-files.ts';

export interface Skill {
  readonly name: string;
  readonly description: string;
  /** The real path of the skill's directory. */
  readonly directory: string;
  /** `SKILL.md`, in the letter case that it has on disk. */
  readonly fileName: string;
}

type ReportError = (error: KeelsonError) => void;

const SKILL_FILE = /^skill\.md$/i;
const MAX_DEPTH = 6;
const MAX_DIRECTORY_COUNT = 10_000;
/** Four times the limit of the specification, which published skills exceed. Every request contains the description. */
const MAX_DESCRIPTION_CHARS = 4096;

const createSkipError = (path: string, reason: string) =>
  new KeelsonError('invalid_input', `The skill at ${path} was skipped. ${reason}`, { details: { path } });

async function loadSkill(path: string, directory: string, fileName: string): Promise<Skill | undefined> {
  const { name = basename(path), description, isHidden } = await parseSkill(await readSkillFile(directory, fileName));
  if (isHidden) return undefined;
  return { name, description: truncateMiddle(description, MAX_DESCRIPTION_CHARS), directory, fileName };
}

/** Yields each skill at or below `root`, shallowest first. A skill's own subdirectories are not searched. */
async function* scanDirectory(root: string, visited: Set<string>, reportError: ReportError): AsyncGenerator<Skill> {
  const queue = [{ path: root, depth: 0 }];
  for (const { path, depth } of queue) {
    if (queue.length > MAX_DIRECTORY_COUNT) {
      const message = `${root} has over ${MAX_DIRECTORY_COUNT} subdirectories. Pass skills() the one that has the skills.`;
      throw new KeelsonError('invalid_config', message);
    }
    let fileName: string | undefined;
    try {
      const directory = await realpath(path);
      if (visited.has(directory) || !(await stat(directory)).isDirectory()) continue;
      visited.add(directory);
      const entries = await readdir(directory, { withFileTypes: true });
      fileName = entries.find(({ name }) => SKILL_FILE.test(name))?.name;
      const skill = fileName && (await loadSkill(path, directory, fileName));
      if (skill) yield skill;
      if (fileName || depth === MAX_DEPTH) continue;
      const names = entries.filter((entry) => !entry.isFile() && !isExcludedName(entry.name)).map(({ name }) => name);
      for (const name of names.sort()) queue.push({ path: join(path, name), depth: depth + 1 });
    } catch (error) {
      reportError(createSkipError(join(path, fileName ?? ''), getErrorMessage(error)));
    }
  }
}

/** Returns the skills in `roots`, sorted by name. Of two with the same name, the first one found is kept. */
export async function discoverSkills(roots: readonly string[], reportError: ReportError): Promise<Skill[]> {
  const skillsByName = new Map<string, Skill>();
  const visited = new Set<string>();
  for (const root of roots) {
    for await (const skill of scanDirectory(root, visited, reportError)) {
      const first = skillsByName.getOrInsert(skill.name, skill);
      if (first === skill) continue;
      const reason = `The skill at ${first.directory} also has the name "${skill.name}".`;
      reportError(createSkipError(join(skill.directory, skill.fileName), reason));
    }
  }
  return [...skillsByName.values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}

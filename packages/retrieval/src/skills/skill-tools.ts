import { type Tool, tool } from '@keelson/core';
import type { Skill } from './discover-skills.ts';
import { parseSkill } from './parse-skill.ts';
import { listSkillFiles, readSkillFile } from './skill-files.ts';

const MAX_LISTED_FILES = 200;
const PAGE_CHARS = 50_000;

async function formatSkill({ directory, fileName }: Skill): Promise<string> {
  const { instructions, compatibility } = await parseSkill(await readSkillFile(directory, fileName));
  const paths = (await listSkillFiles(directory, MAX_LISTED_FILES + 2)).filter((path) => path !== fileName);
  const listed = paths.slice(0, MAX_LISTED_FILES).sort();
  if (paths.length > MAX_LISTED_FILES) listed.push('(more files are not listed)');
  const sections = [
    instructions,
    compatibility && `[Requirements: ${compatibility}]`,
    `[Relative paths start at ${directory}]`,
    listed.length > 0 && `[Files, for read_skill_file]\n${listed.join('\n')}`,
  ];
  return sections.filter(Boolean).join('\n\n');
}

function getPage(text: string, offset: number): string {
  const end = offset + PAGE_CHARS;
  const suffix = end < text.length ? `\n[${text.length - end} more characters. Continue with offset ${end}.]` : '';
  return text.slice(offset, end).toWellFormed() + suffix;
}

/** The description of `load_skill` is the catalog, so the system prompt stays the application's own. */
export function createSkillTools(skills: readonly Skill[]): Tool[] {
  if (skills.length === 0) return [];
  const skillsByName = new Map(skills.map((skill) => [skill.name, skill]));
  const getSkill = (name: string) => skillsByName.get(name) as Skill;
  const name = { type: 'string', enum: [...skillsByName.keys()] };
  const catalog = skills.map((skill) => `- ${skill.name}: ${skill.description}`).join('\n');
  return [
    tool<object, { name: string }>({
      name: 'load_skill',
      description: `Loads the instructions of a skill. Before a task that matches one of these skills, load it and follow it.\n${catalog}`,
      inputSchema: { type: 'object', properties: { name }, required: ['name'] },
      idempotent: true,
      execute: (input) => formatSkill(getSkill(input.name)),
    }),
    tool<object, { name: string; path: string; offset?: number }>({
      name: 'read_skill_file',
      description: 'Reads a text file of a skill, by its path relative to that skill.',
      inputSchema: {
        type: 'object',
        properties: {
          name,
          path: { type: 'string' },
          offset: { type: 'integer', minimum: 0, description: 'The first character to read, in a long file' },
        },
        required: ['name', 'path'],
      },
      idempotent: true,
      execute: async (input) =>
        getPage(await readSkillFile(getSkill(input.name).directory, input.path), input.offset ?? 0),
    }),
  ];
}

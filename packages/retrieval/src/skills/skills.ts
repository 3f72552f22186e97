import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { KeelsonError, Tool, ToolSource } from '@keelson/core';
import { assertConfig, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { discoverSkills } from './discover-skills.ts';
import { createSkillTools } from './skill-tools.ts';

export interface SkillsOptions {
  /** Receives the error of each skill that is skipped. If it throws, the run fails. The default logs the message. */
  readonly onError?: (error: KeelsonError) => void;
}

const logError = ({ message }: KeelsonError) => console.error(`keelson: ${message}`);

function resolveDirectory(directory: string | URL): string {
  assertConfig(
    directory instanceof URL || (typeof directory === 'string' && directory),
    `skills() needs the path of a directory, such as './skills', or a list of them.`,
  );
  const path = directory instanceof URL ? fileURLToPath(directory) : resolve(directory);
  assertConfig(statSync(path, { throwIfNoEntry: false })?.isDirectory(), `skills() found no directory at ${path}.`);
  return path;
}

/**
 * Lists each `SKILL.md` below `directory` by name and description, and lets the model load one and read its files. The
 * list is read once, at the first run, so that it never invalidates a prompt cache.
 *
 * @example Agent.builder().use(skills('./skills'))
 */
export function skills(
  directory: string | URL | readonly (string | URL)[],
  options: SkillsOptions = {},
): { readonly tools: ToolSource } {
  validateOptionNames('skills()', options, ['onError']);
  const { onError = logError } = options;
  validateOptionTypes('skills()', { onError }, 'function');
  const roots = [directory].flat().map(resolveDirectory);
  let toolsPromise: Promise<Tool[]> | undefined;

  async function loadTools(): Promise<Tool[]> {
    try {
      return createSkillTools(await discoverSkills(roots, onError));
    } catch (error) {
      toolsPromise = undefined;
      throw error;
    }
  }
  return { tools: { tools: () => (toolsPromise ??= loadTools()) } };
}

import { glob } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { KeelsonError } from '@keelson/core';
import { assertConfig, getErrorMessage, isObject } from '@keelson/core/extend';
import { withLocation } from '../cases/parse-case.ts';
import { type Evaluation, validateEvaluation } from './options.ts';

const EXCLUDED_DIRECTORIES = ['node_modules', 'dist'];

/** Resolves to the sorted paths of the `*.eval.{ts,mts,js,mjs}` files, outside `node_modules`, `dist` and dot directories. */
export async function findEvaluationFiles(directory = '.'): Promise<string[]> {
  const exclude = (path: string) => EXCLUDED_DIRECTORIES.includes(basename(path));
  const paths = await Array.fromAsync(glob('**/*.eval.{ts,mts,js,mjs}', { cwd: directory, exclude }));
  return paths.sort().map((path) => join(directory, path));
}

/**
 * Imports the default export of an evaluation file. Its default name is its path in the project without the extension,
 * and a path in `cases` is relative to the file.
 */
export async function loadEvaluation(
  path: string,
  projectDirectory = '.',
): Promise<Evaluation & { readonly name: string }> {
  const { default: exported } = await import(pathToFileURL(path).href).catch((cause) => {
    throw new KeelsonError('invalid_config', `${path} failed to load: ${getErrorMessage(cause)}`, { cause });
  });
  assertConfig(
    isObject(exported),
    `${path} has no evaluation. Add: export default defineEvaluation({ agent, cases, scorers })`,
  );
  const evaluation = exported as unknown as Evaluation;
  withLocation(path, () => validateEvaluation('The default export', evaluation));
  const defaultName = relative(projectDirectory, path)
    .replaceAll(sep, '/')
    .replace(/(\.eval)?\.\w+$/, '');
  const { name = defaultName, cases } = evaluation;
  return { ...evaluation, name, cases: typeof cases === 'string' ? resolve(dirname(path), cases) : cases };
}

import { randomUUID } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { KeelsonError } from '@keelson/core';
import { assertConfig, getErrorMessage, isObject, parseJsonExact } from '@keelson/core/extend';
import { computeFingerprint } from '../cases/fingerprint.ts';
import type { Report } from '../types/report.ts';
import { parseReport } from './parse-report.ts';

const STATE_DIRECTORY = '.keelson';
const REPORT_FILE_NAME = /^\d{4}-[\w-]+\.json$/;

/** Any name gives one safe path segment, and different names give different ones, on every file system. */
function getEvaluationDirectory(name: string, projectDirectory: string): string {
  const slug = name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 60);
  const digest = Buffer.from(computeFingerprint([name]), 'base64url').toString('hex', 0, 4);
  return join(projectDirectory, STATE_DIRECTORY, 'evals', `${slug}-${digest}`);
}

async function createEvaluationDirectory(name: string, projectDirectory: string): Promise<string> {
  const stateDirectory = join(projectDirectory, STATE_DIRECTORY);
  const directory = getEvaluationDirectory(name, projectDirectory);
  try {
    if (await mkdir(stateDirectory, { recursive: true })) await writeFile(join(stateDirectory, '.gitignore'), '*\n');
    await mkdir(directory, { recursive: true });
    return directory;
  } catch (cause) {
    const message = `Cannot create the report directory ${directory}: ${getErrorMessage(cause)}`;
    throw new KeelsonError('invalid_config', message, { cause });
  }
}

/** Creates the directory of an evaluation's reports, and returns the path of its checkpoint there. */
export const prepareCheckpointPath = async (name: string, projectDirectory = '.'): Promise<string> =>
  join(await createEvaluationDirectory(name, projectDirectory), 'checkpoint.jsonl');

/** One case a line, so that a baseline under version control has a readable diff. */
function* serializeReport({ cases, ...summary }: Report): Generator<string> {
  yield `${JSON.stringify(summary, null, 2).slice(0, -2)},\n  "cases": [`;
  for (const [index, caseReport] of cases.entries())
    yield `${index === 0 ? '' : ','}\n    ${JSON.stringify(caseReport)}`;
  yield '\n  ]\n}\n';
}

/** Replaces the file atomically. */
export async function writeReport(report: Report, path: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  const temporaryPath = `${path}.${randomUUID()}.tmp`;
  try {
    await pipeline(serializeReport(report), createWriteStream(temporaryPath));
    await rename(temporaryPath, path);
  } finally {
    await rm(temporaryPath, { force: true });
  }
}

/** Writes a new file under `.keelson/evals/`, and resolves to its path. */
export async function saveReport(report: Report, projectDirectory = '.'): Promise<string> {
  const directory = await createEvaluationDirectory(report.name, projectDirectory);
  const path = join(directory, `${report.startedAt.replace(/\W/g, '-')}-${randomUUID().slice(0, 8)}.json`);
  await writeReport(report, path);
  return path;
}

/** Resolves to the paths of the saved reports of one evaluation, newest first. */
export async function listReports(name: string, projectDirectory = '.'): Promise<string[]> {
  const directory = getEvaluationDirectory(name, projectDirectory);
  const fileNames = await readdir(directory).catch((error) => (error.code === 'ENOENT' ? [] : Promise.reject(error)));
  return fileNames
    .filter((fileName) => REPORT_FILE_NAME.test(fileName))
    .sort()
    .reverse()
    .map((fileName) => join(directory, fileName));
}

/** Reads a report, or the output of `keelson eval --json`. If that has several reports, `name` selects one. */
export async function readReport(path: string | URL, name?: string): Promise<Report> {
  const bytes = await readFile(path).catch((cause) => {
    throw new KeelsonError('invalid_config', `Cannot read the report ${path}: ${getErrorMessage(cause)}`, { cause });
  });
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const value = parseJsonExact(legacyHookDecode(bytes));
  const values = isObject(value) && Array.isArray(value.reports) ? value.reports : [value];
  const reports = values.map((item) => parseReport(item, String(path)));
  const report = reports.length === 1 ? reports[0] : reports.find((candidate) => candidate.name === name);
  const problem = name === undefined ? `${reports.length} reports. Pass the name of one` : `no report named "${name}"`;
  assertConfig(report, `${path} has ${problem}.`);
  return report;
}

import { assertConfig, isObject } from '@keelson/core/extend';
import type { Report } from '../types/report.ts';

export const REPORT_VERSION = 1;

const isScore = (value: unknown) => typeof value === 'number' && value >= 0 && value <= 1;

const isCaseReport = (value: unknown) =>
  isObject(value) &&
  typeof value.name === 'string' &&
  isObject(value.scores) &&
  Object.values(value.scores).every(isScore);

/** Throws unless `value` has the structure of a report. `subject` names it in the error. */
export function parseReport(value: unknown, subject: string): Report {
  const message = `${subject} is not an evaluation report.`;
  assertConfig(isObject(value) && 'cases' in value && 'scores' in value, message);
  const { version = REPORT_VERSION, cases, scores } = value;
  assertConfig(
    version === REPORT_VERSION,
    `${subject} has format version ${JSON.stringify(version)}, and this release reads version ${REPORT_VERSION}. Upgrade Keelson.`,
  );
  assertConfig(isObject(scores) && Array.isArray(cases) && cases.every(isCaseReport), message);
  return value as unknown as Report;
}

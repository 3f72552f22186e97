import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import {
  assertReport,
  checkReport,
  compareReports,
  evaluate,
  findEvaluationFiles,
  formatJUnit,
  formatReport,
  listReports,
  readReport,
  saveReport,
} from 'keelson/evals';
import { SaxesParser } from 'saxes';
import { afterAll, describe, expect, test } from 'vitest';

const directory = mkdtempSync(join(tmpdir(), 'keelson-reports-'));
afterAll(() => rmSync(directory, { recursive: true }));

/** Case `i` has `scores[i]`. `'throw'` fails its target, and `'error'` its scorer. */
const createReport = (scores, options) =>
  evaluate({
    agent: (index) => (scores[index] === 'throw' ? Promise.reject(new Error('Target failure')) : `Output ${index}`),
    cases: scores.map((_, index) => ({ name: `case ${index}`, input: index })),
    scorers: [{ name: 'quality', score: ({ input }) => ({ score: scores[input], reason: 'The reason' }) }],
    ...options,
  });
const createScores = (passCount, count = 20) => Array.from({ length: count }, (_, i) => Number(i < passCount));
const getFailureTypes = (report, options) => checkReport(report, options).failures.map(({ type }) => type);

describe('compareReports', () => {
  test.each([
    [14, 14, 'no_significant_change'],
    [14, 9, 'no_significant_change'],
    [14, 8, 'regressed'],
    [14, 20, 'improved'],
  ])('from %i to %i passes of 20 is %s', async (before, after, verdict) => {
    const { quality } = compareReports(
      await createReport(createScores(before)),
      await createReport(createScores(after)),
    ).scores;
    expect(quality).toMatchObject({ verdict, mean: (after - before) / 20, baselineMean: before / 20, caseCount: 20 });
    expect(quality.improvedCases.length - quality.regressedCases.length).toBe(after - before);
    expect(quality.low).toBeLessThan(quality.high);
  });

  test('pairs by name, so it finds a shift that is small against the spread of cases', async () => {
    const scores = Array.from({ length: 20 }, (_, i) => i / 25);
    const [baseline, candidate] = [await createReport(scores), await createReport(scores.map((score) => score + 0.05))];
    const reordered = { ...candidate, cases: candidate.cases.toReversed() };
    expect(candidate.scores.quality.low).toBeLessThan(baseline.scores.quality.mean);
    expect(compareReports(baseline, reordered).scores.quality).toMatchObject({
      verdict: 'improved',
      mean: expect.closeTo(0.05),
    });
  });

  test('repeats do not make one case significant', async () => {
    const [baseline, candidate] = [await createReport([1], { repeats: 50 }), await createReport([0], { repeats: 50 })];
    expect(compareReports(baseline, candidate).scores.quality.verdict).toBe('no_significant_change');
  });

  test('lists what it does not compare', async () => {
    const cases = [
      { name: 'case 0', input: 0, expected: 'edited' },
      { name: 'new', input: 1, scorers: [{ name: 'other', score: () => 1 }] },
    ];
    expect(compareReports(await createReport([1, 1]), await createReport([1, 1], { cases }))).toMatchObject({
      scores: { quality: { caseCount: 1 } },
      addedCases: ['new'],
      removedCases: ['case 1'],
      editedCases: ['case 0'],
      unpairedScores: ['other'],
    });
  });

  test('rejects an incomplete report, a later format and other values', async () => {
    const report = await createReport([1]);
    expect(() => compareReports({ ...report, status: 'aborted' }, report)).toThrow(/baseline has the status aborted/);
    expect(() => compareReports(report, { ...report, version: 2 })).toThrow(/format version 2/);
    expect(() => compareReports(report, Promise.resolve(report))).toThrow(/candidate is not an evaluation report/);
  });
});

describe('checkReport', () => {
  test.each([
    [[1, 1], undefined, []],
    [[1, 0.9], undefined, ['threshold']],
    [[0.7, 0.7, 0.7], 0.7, []],
    [[1, 'throw'], { quality: 0.5 }, []],
    [[1, 'throw'], { '*': 0.6 }, ['threshold']],
    [[1, 'error'], 0, ['scorer_error']],
  ])('the scores %j with the thresholds %j have the failures %j', async (scores, thresholds, types) => {
    expect(getFailureTypes(await createReport(scores, { thresholds }))).toEqual(types);
  });

  test('a baseline fails only a significant regression, or a report with no case in common', async () => {
    const baseline = await createReport(createScores(14));
    expect(getFailureTypes(await createReport(createScores(12)), { baseline })).toEqual([]);
    expect(getFailureTypes(await createReport(createScores(5)), { baseline })).toEqual(['regression']);
    expect(getFailureTypes(await createReport([1], { cases: [{ input: 0 }] }), { baseline })).toEqual(['unpaired']);
    expect(getFailureTypes({ ...baseline, status: 'aborted' }, { baseline })).toEqual(['incomplete']);
  });

  test('assertReport throws the formatted report', async () => {
    const report = { ...(await createReport([1, 0.5, 'throw', 'error'])), durationMs: 1200 };
    const baseline = await createReport([1, 1, 0, 1]);
    expect(() => assertReport(report, { baseline, thresholds: 0.8 })).toThrow(
      expect.objectContaining({
        code: 'evaluation_failed',
        message: `evaluation: 4 cases, 1.2s, 0 tokens

case 1 (worse than the baseline)
  quality 0.500: The reason
  output: Output 1
case 2
  error (unexpected): Target failure
case 3
  quality error (invalid_score): A score must be a boolean or a number from 0 to 1, not a value of type string.

Scorer   Mean   95% interval    Cases  Threshold
quality  0.500  0.066 to 0.934  3      0.8

Scorer   Baseline  Change  95% interval      Better  Worse  Verdict
quality  0.667     -0.167  -0.771 to +0.669  0       1      no significant change (too few cases to detect one)

Failed: quality failed to score 1 trial.
Failed: quality is 0.500, below its threshold of 0.8.`,
      }),
    );
    expect(assertReport(baseline, { thresholds: 0.75 })).toBeUndefined();
  });
});

const HOSTILE_TEXT = '<a b="c">&amp; ]]> \'\x1b[2J\0\x08\ufffe\ud800\u202e\r\n\t😀';
const createHostileReport = () =>
  evaluate({
    name: HOSTILE_TEXT,
    agent: (input) => (input ? HOSTILE_TEXT : Promise.reject(HOSTILE_TEXT)),
    cases: [{ name: HOSTILE_TEXT, input: 1 }, { input: 0 }],
    scorers: [{ name: HOSTILE_TEXT, score: () => ({ score: 0, reason: HOSTILE_TEXT }) }],
  });

test('the formatted report has no control character', async () => {
  expect(formatReport(await createHostileReport())).not.toMatch(/(?!\n)[\p{Cc}\u202e]/u);
});

describe('formatJUnit', () => {
  /** Parses UTF-8 with a strict parser, and returns the elements in document order. */
  function parseXml(xml) {
    const elements = [];
    const parser = new SaxesParser();
    parser.on('opentag', ({ name, attributes }) => elements.push({ tag: name, ...attributes }));
    parser.write(Buffer.from(xml).toString()).close();
    return elements;
  }
  const listFailedNames = (elements) =>
    elements.flatMap(({ tag }, i) => (['failure', 'error'].includes(tag) ? `${tag}: ${elements[i - 1].name}` : []));

  test('is well-formed for any text', async () => {
    const elements = parseXml(formatJUnit([{ report: await createHostileReport() }]));
    expect(elements[0]).toEqual({ tag: 'testsuites', tests: '3', failures: '2', errors: '1' });
    expect(elements[2].name).toBe('<a b="c">&amp; ]]> \'\ufffd[2J\ufffd\ufffd\ufffd\ufffd\u202e\r\n\t😀');
  });

  test('has failures exactly when the check has', async () => {
    const report = await createReport([1, 0.9, 0.2, 'throw']);
    const listFailures = (options) =>
      listFailedNames(parseXml(formatJUnit([{ report, check: checkReport(report, options) }])));
    expect(listFailures({ thresholds: 0.5 })).toEqual([]);
    expect(listFailures({ thresholds: 0.8 })).toEqual([
      'failure: case 2',
      'error: case 3',
      'failure: Thresholds and baseline',
    ]);
  });
});

describe('files', () => {
  test('saved reports are listed by evaluation, newest first, and are read unchanged', async () => {
    const report = await createHostileReport();
    const paths = [];
    for (const [name, year] of [
      ['../a', 2001],
      ['../a', 2003],
      ['../A', 2004],
      ['../a', 2002],
    ])
      paths.push(await saveReport({ ...report, name, startedAt: `${year}-01-01T00:00:00.000Z` }, directory));
    expect(await listReports('../a', directory)).toEqual([paths[1], paths[3], paths[0]]);
    expect(await listReports('other', directory)).toEqual([]);
    expect(readdirSync(join(directory, '.keelson/evals'))).toHaveLength(2);
    expect(await readReport(await saveReport(report, directory))).toEqual(report);
  });

  test('findEvaluationFiles skips dependencies, build output and dot directories', async () => {
    const paths = [
      'a.eval.ts',
      'b/c.eval.mjs',
      'b/d.ts',
      'b/node_modules/e.eval.js',
      'dist/a.eval.js',
      '.git/f.eval.ts',
    ];
    for (const path of paths.map((name) => join(directory, 'project', name))) {
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, '');
    }
    const found = await findEvaluationFiles(join(directory, 'project'));
    expect(found.map((path) => relative(join(directory, 'project'), path))).toEqual(paths.slice(0, 2));
  });
});

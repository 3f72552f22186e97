import { assertConfig, formatList, isObject, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { computeFingerprint } from '../cases/fingerprint.ts';
import { loadCases } from '../cases/load-cases.ts';
import { parseTurns, withLocation } from '../cases/parse-case.ts';
import { describeExpected, describeInput, toSingleLine } from '../cases/text.ts';
import { OTHER_SCORERS, validateThresholds } from '../reports/check.ts';
import type { Case, ParsedCase, Scorer } from '../types/case.ts';
import type { CaseReport, Thresholds } from '../types/report.ts';
import type { EvaluateOptions, Evaluation } from './options.ts';
import type { Target } from './target.ts';

const MAX_DEFAULT_NAME_CHARS = 60;
const NO_METADATA = Object.freeze({});

export interface PlannedCase {
  readonly parsed: ParsedCase;
  /** Its fields in a report. */
  readonly description: Pick<CaseReport, 'name' | 'fingerprint' | 'inputs' | 'expected'>;
  /** The scorers that apply to it. */
  readonly scorers: readonly Scorer[];
}

export interface Plan {
  readonly cases: readonly PlannedCase[];
  readonly scorerNames: readonly string[];
  readonly thresholds: Thresholds | undefined;
}

function validateScorers(scorers: readonly Scorer[]): void {
  const names = new Set<string>();
  for (const scorer of scorers) {
    assertConfig(
      isObject(scorer) && typeof scorer.name === 'string' && scorer.name && typeof scorer.score === 'function',
      'A scorer must be an object with a name and score(), such as contains().',
    );
    const { name, appliesTo, check } = scorer;
    // A class instance may have other fields. In an object literal, an unknown field is a misspelling.
    if (Object.getPrototypeOf(scorer) === Object.prototype)
      validateOptionNames(`The scorer "${name}"`, scorer, ['name', 'score', 'appliesTo', 'check', 'settings']);
    validateOptionTypes(`the scorer "${name}"`, { appliesTo, check }, 'function');
    assertConfig(!names.has(name), `Two scorers are named "${name}". Set the option name of one.`);
    names.add(name);
  }
}

async function collectCases(cases: Evaluation['cases']): Promise<readonly Case[]> {
  if (typeof cases === 'string' || cases instanceof URL) return loadCases(cases);
  const isIterable = cases instanceof Object && (Symbol.iterator in cases || Symbol.asyncIterator in cases);
  assertConfig(isIterable || Array.isArray(cases), 'cases of an evaluation must be a list, or the path of a file.');
  return Array.isArray(cases) ? cases : Array.fromAsync(cases);
}

/** Returns a function that gives each case a unique name. A default name does not depend on the order of other inputs. */
function createNameAssigner(cases: readonly Case[]): (name: string | undefined, input: unknown) => string {
  const explicitNames = new Set(cases.map((evaluationCase) => evaluationCase?.name));
  const assignedNames = new Set<string>();
  const countByBaseName = new Map<string, number>();
  function createDefaultName(input: unknown): string {
    const text = describeInput(input);
    const line = toSingleLine(text, MAX_DEFAULT_NAME_CHARS) || 'case';
    const baseName = line.endsWith('…') ? `${line} ${computeFingerprint([text]).slice(0, 6)}` : line;
    for (let count = (countByBaseName.get(baseName) ?? 0) + 1; ; count++) {
      const name = count === 1 ? baseName : `${baseName} (${count})`;
      countByBaseName.set(baseName, count);
      if (!explicitNames.has(name) && !assignedNames.has(name)) return name;
    }
  }
  return (name, input) => {
    assertConfig(!name || !assignedNames.has(name), 'An earlier case has this name. Names must be unique.');
    const assigned = name || createDefaultName(input);
    assignedNames.add(assigned);
    return assigned;
  };
}

/** Loads and validates all cases, so that a mistake in any of them is reported before the first model call. */
export async function createPlan(evaluation: EvaluateOptions, target: Target): Promise<Plan> {
  const { scorers: sharedScorers = [] } = evaluation;
  assertConfig(Array.isArray(sharedScorers), 'scorers of an evaluation must be a list.');
  validateScorers(sharedScorers);
  const inputCases = await collectCases(evaluation.cases);
  assertConfig(inputCases.length > 0, 'The evaluation has no cases.');
  const assignName = createNameAssigner(inputCases);
  const digests = new Map<object, string>();
  const declaredNames = new Set(sharedScorers.map(({ name }) => name));
  const appliedNames = new Set<string>();

  function planCase(evaluationCase: Case): PlannedCase {
    const turns = parseTurns(evaluationCase);
    const { expected, context = evaluation.context, metadata = NO_METADATA, scorers: ownScorers } = evaluationCase;
    const name = assignName(evaluationCase.name, turns[0]?.input);
    const parsed = { name, input: turns.at(-1)?.input, turns, expected, context, metadata };
    target.validateCase(parsed);
    assertConfig(ownScorers === undefined || Array.isArray(ownScorers), 'scorers of a case must be a list.');
    const candidates = ownScorers ? [...sharedScorers, ...ownScorers] : sharedScorers;
    if (ownScorers) validateScorers(candidates);
    const applicable = candidates.filter((scorer) => scorer.appliesTo?.(parsed) ?? true);
    for (const scorer of candidates) declaredNames.add(scorer.name);
    for (const scorer of applicable) appliedNames.add(scorer.name);
    assertConfig(
      applicable.length > 0,
      candidates.length === 0
        ? 'The case has no scorers. Set scorers of the evaluation, or of the case.'
        : `No scorer applies to the case. Set its expected value for ${formatList([...declaredNames], 5)}.`,
    );
    const description = {
      name,
      fingerprint: computeFingerprint([turns, expected, context, metadata], digests),
      inputs: turns.map(({ input }) => describeInput(input)),
      ...(expected !== undefined && { expected: describeExpected(expected) }),
    };
    return { parsed, description, scorers: applicable.length === candidates.length ? candidates : applicable };
  }

  const cases = inputCases.map((evaluationCase, index) => {
    const location = `Case ${index + 1}${evaluationCase?.name ? ` ("${evaluationCase.name}")` : ''}`;
    return withLocation(location, () => planCase(evaluationCase));
  });
  for (const name of declaredNames)
    assertConfig(
      appliedNames.has(name),
      `The scorer "${name}" applies to no case. Check that it has an expected value.`,
    );
  const { thresholds, filter } = evaluation;
  const plan = { cases, scorerNames: [...declaredNames], thresholds };
  validateThresholds(thresholds, plan.scorerNames);
  return filter ? filterPlan(plan, filter) : plan;
}

function filterPlan(plan: Plan, filter: NonNullable<EvaluateOptions['filter']>): Plan {
  const cases = plan.cases.filter(({ parsed }) => filter(parsed));
  assertConfig(cases.length > 0, 'No case matches the filter.');
  const appliedNames = new Set(cases.flatMap(({ scorers }) => scorers.map(({ name }) => name)));
  const isKept = (name: string) => appliedNames.has(name) || name === OTHER_SCORERS;
  const thresholds = isObject(plan.thresholds)
    ? Object.fromEntries(Object.entries(plan.thresholds).filter(([name]) => isKept(name)))
    : plan.thresholds;
  return { cases, scorerNames: plan.scorerNames.filter(isKept), thresholds };
}

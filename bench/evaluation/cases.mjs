import assert from 'node:assert/strict';
import { createContender, PROMPT } from '../cases/contender.mjs';
import { importKeelson } from '../harness/keelson.mjs';
import { getExpectedText } from '../model/text.mjs';

const CONCURRENCY = 8;

/** Each returns a function that evaluates `cases` with two scorers, and resolves to the case count and the two means. */
const EVALUATORS = {
  async keelson(agent, { budget, hasCheckpoint, directory }) {
    const { contains, evaluate, maxSteps } = await importKeelson('evals');
    const checkpoint = hasCheckpoint ? `${directory}/${crypto.randomUUID()}.jsonl` : undefined;
    const scorers = [contains(), maxSteps(10)];
    return async (cases) => {
      const options = { agent, cases, scorers, concurrency: CONCURRENCY, budget, checkpoint };
      const report = await evaluate(options);
      return [report.cases.length, report.scores.contains.mean, report.scores.maxSteps.mean];
    };
  },

  async mastra(agent) {
    const { createScorer, runEvals } = await import('@mastra/core/evals');
    const createFunctionScorer = (id, passes) =>
      createScorer({ id, description: id }).generateScore(({ run }) => Number(passes(run)));
    const scorers = [
      createFunctionScorer('contains', ({ output, groundTruth }) =>
        output.at(-1).content.parts.some(({ text }) => text?.includes(groundTruth)),
      ),
      createFunctionScorer('maxSteps', ({ output }) => output.length <= 10),
    ];
    return async (cases) => {
      const data = cases.map(({ input, expected }) => ({ input, groundTruth: expected }));
      const { summary, scores } = await runEvals({ target: agent, data, scorers, concurrency: CONCURRENCY });
      return [summary.totalItems, scores.contains, scores.maxSteps];
    };
  },
};

function createCases({ script, caseCount }) {
  const expected = getExpectedText(script).slice(0, 30).trim();
  return Array.from({ length: caseCount }, (_, index) => ({ input: `${index}: ${PROMPT}`, expected }));
}

export async function prepareEvaluation(contender, params) {
  const { agent } = await createContender(contender, params);
  const runEvaluation = await EVALUATORS[contender](agent, params);
  const cases = createCases(params);
  return {
    run: () => runEvaluation(cases),
    check: (result) => assert.deepEqual(result, [cases.length, 1, 1]),
  };
}

/** Pauses an evaluation in the scorer of its last case, so that what it retains until then can be measured. */
export async function prepareRetainedMemory(contender, params) {
  const [{ agent }, { contains, evaluate }] = await Promise.all([
    createContender(contender, params),
    importKeelson('evals'),
  ]);
  let resume;
  let completion;
  return {
    async allocate() {
      const [paused, resumed] = [Promise.withResolvers(), Promise.withResolvers()];
      let scoredCount = 0;
      function score() {
        if (++scoredCount < params.caseCount) return true;
        paused.resolve();
        return resumed.promise;
      }
      const scorers = [contains(), { name: 'pause', score }];
      resume = () => resumed.resolve(true);
      completion = evaluate({ agent, cases: createCases(params), scorers, concurrency: CONCURRENCY });
      await Promise.race([paused.promise, completion]);
    },
    async release() {
      resume();
      const { cases, scores } = await completion;
      resume = completion = undefined;
      return [cases.length, scores.contains.mean];
    },
    check: (result) => assert.deepEqual(result, [params.caseCount, 1]),
  };
}

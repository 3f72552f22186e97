import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, textOf } from 'keelson';
import { contains, evaluate } from 'keelson/evals';
import { scripted } from 'keelson/testing';
import { afterAll, expect, test } from 'vitest';
import { createTestTool, getRejection } from '../../../../test/support/helpers.ts';

const directory = mkdtempSync(join(tmpdir(), 'keelson-checkpoints-'));
afterAll(() => rmSync(directory, { recursive: true }));

const createPath = () => join(directory, crypto.randomUUID(), 'checkpoint.jsonl');
const createCases = () =>
  ['a', 'b', 'c', 'd'].map((name) => ({ name, input: name, expected: name, context: { id: 1 } }));

/** Each call creates new objects, as a new process would. Each model call costs 100 tokens. */
function createEvaluation(checkpoint, configure = (builder) => builder) {
  const usage = { inputTokens: 0, outputTokens: 100 };
  const provider = scripted(({ messages }) => ({ text: textOf(messages.at(-1)), usage }), {
    price: { input: 0, output: 1000 },
  });
  const builder = Agent.builder()
    .provider(provider)
    .maxTokens(100)
    .tool(createTestTool('find', () => 'found'));
  const agent = configure(builder).build();
  return {
    options: { agent, cases: createCases(), scorers: [contains()], concurrency: 1, checkpoint },
    listInputs: () => provider.requests.map(({ messages }) => textOf(messages.at(-1))).join(''),
  };
}

function interruptAfter(trialCount, options) {
  const controller = new AbortController();
  const onProgress = ({ completedCount }) => completedCount === trialCount && controller.abort();
  return getRejection(evaluate({ ...options, signal: controller.signal, onProgress }));
}

test('resumes after interruptions and a truncated line, and deletes the file when done', async () => {
  const path = createPath();
  await interruptAfter(3, { ...createEvaluation(path).options, repeats: 2 });
  appendFileSync(path, '\n{"key":"truncat');
  await interruptAfter(5, { ...createEvaluation(path).options, repeats: 2 });
  const { options, listInputs } = createEvaluation(path);
  const report = await evaluate({ ...options, repeats: 2 });
  expect(listInputs()).toBe('bcd');
  expect(report).toMatchObject({ reusedTrialCount: 5, usage: { totalTokens: 800 }, scores: { contains: { mean: 1 } } });
  expect(existsSync(path)).toBe(false);
});

const changeSecondCase = (fields) => ({ cases: createCases().with(1, { ...createCases()[1], ...fields }) });

test.each([
  ['the order of cases', { cases: createCases().toReversed() }, 'd'],
  ['an input', changeSecondCase({ input: 'B' }), 'Bd'],
  ['an expected value', changeSecondCase({ expected: /b/ }), 'bd'],
  ['a context', changeSecondCase({ context: { id: '1' } }), 'bd'],
  ['decisions', changeSecondCase({ approvals: true }), 'bd'],
  ['metadata', changeSecondCase({ metadata: { set: new Set([1]) } }), 'bd'],
  ["a case's scorers", changeSecondCase({ scorers: [contains({ name: 'other' })] }), 'bd'],
  ["a scorer's options", { scorers: [contains({ ignoreCase: true })] }, 'abcd'],
  ["a scorer's code", { scorers: [{ name: 'contains', score: () => 1 }] }, 'abcd'],
  ['the revision', { revision: '2' }, 'abcd'],
  ['the system prompt', {}, 'abcd', (builder) => builder.system('Be brief.')],
  ['the tools', {}, 'abcd', (builder) => builder.tool(createTestTool('other', String))],
])('after a change of %s, runs what it affects', async (_, overrides, expectedInputs, configure) => {
  const path = createPath();
  await interruptAfter(3, createEvaluation(path).options);
  const { options, listInputs } = createEvaluation(path, configure);
  await evaluate({ ...options, ...overrides });
  expect(listInputs()).toBe(expectedInputs);
});

test.each([
  ['a guard', (builder, name) => builder.guard({ name, on: ['input'], check: () => ({ type: 'allow' }) })],
  ['a handoff target', (builder, text) => builder.handoff(builder.name('other').system(text).build())],
])('detects a change of %s', async (_, configureWith) => {
  const [configure, configureChanged] = ['One', 'Two'].map((text) => (builder) => configureWith(builder, text));
  const reusedTrialCounts = [];
  for (const configureResumed of [configure, configureChanged]) {
    const path = createPath();
    await interruptAfter(3, createEvaluation(path, configure).options);
    reusedTrialCounts.push((await evaluate(createEvaluation(path, configureResumed).options)).reusedTrialCount);
  }
  expect(reusedTrialCounts).toEqual([3, 0]);
});

test('the budget includes reused trials', async () => {
  const path = createPath();
  await expect(evaluate({ ...createEvaluation(path).options, budget: { usd: 0.2 } })).rejects.toThrow(/2 of 4/);
  await expect(evaluate({ ...createEvaluation(path).options, budget: { usd: 0.3 } })).rejects.toThrow(/3 of 4/);
  const { options, listInputs } = createEvaluation(path);
  expect((await evaluate({ ...options, budget: { usd: 0.4 } })).usage.costUsd).toBeCloseTo(0.4);
  expect(listInputs()).toBe('d');
});

test("a target's failure is reused, and a scorer's failure is not", async () => {
  let isFailing = true;
  const fail = (input, failingInput) =>
    isFailing && input === failingInput ? Promise.reject(new Error('failure')) : 1;
  const options = {
    agent: (input) => fail(input, 'a'),
    cases: createCases(),
    scorers: [{ name: 'score', score: ({ input }) => fail(input, 'b') }],
    concurrency: 1,
    checkpoint: createPath(),
  };
  await interruptAfter(3, options);
  isFailing = false;
  expect((await evaluate(options)).cases.map(({ scores }) => scores.score)).toEqual([0, 1, 1, 1]);
});

test('does not change a file that is not a checkpoint', async () => {
  const path = join(directory, 'cases.jsonl');
  writeFileSync(path, '{"input":"a"}\n');
  await expect(evaluate(createEvaluation(path).options)).rejects.toThrow(/is not a checkpoint/);
  expect(readFileSync(path, 'utf8')).toBe('{"input":"a"}\n');
});

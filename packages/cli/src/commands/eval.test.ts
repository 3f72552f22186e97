import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ROOT_DIRECTORY, runCli } from '../../test/command.ts';

const AGENT = `import { Agent, textOf } from 'keelson';
import { scripted } from 'keelson/testing';
const provider = scripted(async ({ messages }) => {
  const input = textOf(messages.at(-1));
  if (input === process.env.BLOCKED_INPUT) {
    console.log('blocked');
    await new Promise((resolve) => setTimeout(resolve, 1e6));
  }
  return { text: Number(input) < Number(process.env.PASS_COUNT) ? input : 'wrong', usage: { outputTokens: 100 } };
}, { price: { input: 0, output: 1000 } });
export const agent = Agent.builder().provider(provider).maxTokens(100).build();
`;
const EVALUATION = `import { defineEvaluation, exact } from 'keelson/evals';
import { agent } from './agent.ts';
export default defineEvaluation({ agent, cases: 'cases.csv', scorers: [exact()], concurrency: 1 });
`;

/** Creates a project with one evaluation of 10 cases, of which `PASS_COUNT` pass. Each costs $0.10. */
function createProject(otherFiles = {}) {
  const cwd = mkdtempSync(join(tmpdir(), 'keelson-eval-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const writeFile = (name, text) => {
    mkdirSync(dirname(join(cwd, name)), { recursive: true });
    writeFileSync(join(cwd, name), text);
  };
  const files = {
    'package.json': '{"type":"module"}',
    '.env': 'PASS_COUNT=10',
    'evals/agent.ts': AGENT,
    'evals/echo.eval.ts': EVALUATION,
    'evals/cases.csv': ['input;expected', ...Array.from({ length: 10 }, (_, i) => `${i};${i}`)].join('\n'),
    ...otherFiles,
  };
  for (const [name, text] of Object.entries(files)) writeFile(name, text);
  mkdirSync(join(cwd, 'node_modules'));
  symlinkSync(ROOT_DIRECTORY, join(cwd, 'node_modules/keelson'));
  return {
    writeFile,
    readFile: (name) => readFileSync(join(cwd, name), 'utf8'),
    runEval: (args, env) => runCli(['eval', ...args], { cwd, env }),
  };
}

test('prints a table, and applies a baseline and thresholds', async () => {
  const { runEval, readFile } = createProject();
  expect(await runEval(['-o', 'baselines/echo.json'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^evals\/echo: 10 cases.*\$1\.0000\n\n.*\nexact +1\.000 +0\.690 to 1\.000 +10 +1\n\nPassed/,
    ),
  });
  expect(await runEval(['--baseline', 'latest', '--threshold', 'exact=0.8'], { PASS_COUNT: '8' })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('no significant change'),
  });
  expect(
    await runEval(['--baseline', 'baselines/echo.json', '--junit', 'out/junit.xml'], { PASS_COUNT: '3' }),
  ).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('Failed: exact regressed by 0.700'),
  });
  expect(readFile('out/junit.xml')).toContain('<testsuites tests="11" failures="8" errors="0">');
});

test('the JSON of several evaluations is a baseline for each', async () => {
  const { runEval, writeFile } = createProject({ 'evals/other.eval.ts': `${EVALUATION}console.log('A log line');` });
  const first = await runEval(['--json', '--repeats', '2'], { PASS_COUNT: '9' });
  const report = { repeats: 2, scores: { exact: { mean: 0.9 } }, check: { passed: false } };
  expect([first.code, JSON.parse(first.stdout)]).toMatchObject([1, { status: 'failed', reports: [report, report] }]);
  writeFile('baseline.json', first.stdout);
  expect(await runEval(['evals', '--baseline', 'baseline.json', '--case', '9'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/evals\/other: 1 case,.*exact +0\.000 +\+1\.000.*2 of 2 evaluations passed/s),
    stderr: 'A log line\n',
  });
});

test('--resume continues after an exhausted budget, a signal and a crash', async () => {
  const { runEval } = createProject();
  expect(await runEval(['--budget', '0.2'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/budget after 2 of 10 trials.*--resume/),
  });
  for (const [signal, BLOCKED_INPUT, code] of [
    ['SIGINT', '4', 130],
    ['SIGKILL', '7', null],
  ]) {
    const run = runEval(['--resume'], { BLOCKED_INPUT });
    await once(run.child.stderr, 'readable');
    run.child.kill(signal);
    expect((await run).code).toBe(code);
  }
  expect(await runEval(['--resume'])).toMatchObject({ code: 0, stdout: expect.stringContaining('7 trials reused') });
});

test('--resume reuses nothing after a change in an imported module', async () => {
  const { runEval, writeFile } = createProject();
  await runEval(['--budget', '0.2']);
  writeFile('evals/agent.ts', AGENT.replace("'wrong'", "'changed'"));
  expect(JSON.parse((await runEval(['--resume', '--json'])).stdout).reports[0].reusedTrialCount).toBe(0);
});

test.each([
  [['evals/agent.ts'], /has no evaluation\. Add: export default/],
  [['--threshold', 'exakt=1'], /Did you mean \\"exact\\"/],
  [['--baseline', 'package.json'], /package.json is not an evaluation report/],
])('%j exits with 2', async (args, message) => {
  const { code, stdout } = await createProject().runEval([...args, '--json']);
  expect([code, stdout]).toEqual([2, expect.stringMatching(message)]);
});

import { fork } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { hasPostgres, startPostgres } from '../support/postgres.ts';
import { findProgram } from '../support/programs.ts';
import { hasRedis, startRedis } from '../support/redis.ts';
import { hasTemporal, startTemporal } from '../support/temporal.ts';
import { TUTORIAL_PAGE } from './follow-tutorial.ts';
import { listCodeBlocks, PAGES, readPage } from './markdown.ts';
import { startModelServer } from './model-server.ts';
import { createIsolatedEnvironment, createProject, getSourceEnvironment, writeFiles } from './project.ts';
import { startTrackerServer } from './tracker-server.ts';

const examples = PAGES.filter((page) => page !== TUTORIAL_PAGE).flatMap((page) =>
  listCodeBlocks(readPage(page))
    .filter(({ language }) => /^([jt]sx?|yaml)$/.test(language))
    .map((block) => ({ ...block, pageName: basename(page), location: `${page}:${block.line}` })),
);
const [exemptExamples, runnableExamples] = [true, false].map((isExempt) =>
  examples.filter(({ exemptionReason }) => Boolean(exemptionReason) === isExempt),
);

/** Outside CI, an example is skipped if it matches the pattern of a program that is not installed. */
const missingProgramPatterns = [
  !hasPostgres && /memory\/postgres/,
  !hasRedis && /memory\/redis/,
  !hasTemporal && /keelson\/temporal/,
  !findProgram('bwrap') && /sandbox: true/,
].filter(Boolean);

/** The files that examples read. Each example gets its own copy. */
const FILES = {
  'agents.yaml': `runtime: { llm_provider: openai, model: gpt-5 }
task: { input: Compare message queues. }
agents: [{ id: writer, role: writer }]`,
  'docs/README.md': '# Docs',
  'handbook/leave.md': '# Benefits\n\n## Parental leave\n\nParental leave is 16 weeks.',
  'project/README.md': '# Project',
  'skills/refunds/SKILL.md': '---\nname: refunds\ndescription: Decides refunds.\n---\nCheck the date of the order.',
};

const resources = new AsyncDisposableStack();
let project;
let environment;
let serverAddressByPlaceholder;
let child;

beforeAll(async () => {
  project = resources.use(createProject());
  const adoptServer = (server) => resources.adopt(server, () => server.remove());
  const [model, tracker, postgres, redis, temporal] = await Promise.all([
    startModelServer().then((server) => resources.use(server)),
    startTrackerServer().then((server) => resources.use(server)),
    hasPostgres && startPostgres().then(adoptServer),
    hasRedis && startRedis().then(adoptServer),
    hasTemporal && startTemporal().then(adoptServer),
  ]);
  serverAddressByPlaceholder = {
    'https://example.com': model.url,
    'https://gateway.example/v1': model.url,
    'https://tracker.example.com/mcp': tracker.url,
    'postgres://app@db.internal/support': postgres.url,
    'redis://cache.internal:6379': redis.url,
    'localhost:7233': temporal.address,
  };
  const ports = Object.values(serverAddressByPlaceholder).map((address) => /127\.0\.0\.1:(\d+)/.exec(address)?.[1]);
  environment = createIsolatedEnvironment(model.url, ports.filter(Boolean), {
    ...getSourceEnvironment(project.path),
    BILLING_SECRET: 'test-secret',
    BRAVE_API_KEY: 'test-key',
    TRACKER_TOKEN: 'test-token',
    TRACKER_URL: tracker.url,
  });
  resources.defer(() => child?.kill('SIGKILL'));
});

afterAll(() => resources.disposeAsync());

/** Resolves to the example's `logLines`, `warnings` and `error`. Rejects if it ends the process, which is then replaced. */
async function runExample({ pageName, language, code }) {
  const directory = mkdtempSync(join(project.path, 'example-'));
  writeFiles(directory, FILES);
  for (const [placeholder, address] of Object.entries(serverAddressByPlaceholder))
    code = code.replaceAll(placeholder, address);
  const options = { env: environment, execArgv: [], stdio: ['ignore', 'ignore', 'pipe', 'ipc'] };
  if (!child?.connected) child = fork(join(import.meta.dirname, 'example-process.ts'), options);
  const { promise, resolve, reject } = Promise.withResolvers();
  let stderr = '';
  child.stderr.removeAllListeners('data').on('data', (chunk) => (stderr += chunk));
  child.removeAllListeners('close').once('close', () => reject(new Error(`The example's process exited:\n${stderr}`)));
  child.once('message', resolve).send({ pageName, language, code, directory });
  return promise;
}

test.for(runnableExamples)('$location runs', { timeout: 180_000 }, async (example, { skip, signal }) => {
  skip(missingProgramPatterns.some((pattern) => pattern.test(example.code)));
  signal.addEventListener('abort', () => child.kill('SIGKILL'));
  const { error, warnings, logLines } = await runExample(example);
  if (example.errorCode) expect(error?.code).toBe(example.errorCode);
  else expect(error?.text).toBeUndefined();
  expect(warnings).toEqual([]);
  // The output of a scripted model is known, so a comment after `console.log` is the expected line.
  const expectedLines = Array.from(example.code.matchAll(/^console\.log.*; \/\/ (.*)$/gm), ([, line]) => line);
  if (example.code.includes('scripted(') && expectedLines.length > 0) expect(logLines).toEqual(expectedLines);
});

test(`${runnableExamples.length} examples run, and ${exemptExamples.length} are exempt`, () => {
  const lines = exemptExamples.map(({ location, exemptionReason }) => `${location}: ${exemptionReason}`);
  console.info(`${exemptExamples.length} of ${examples.length} examples are not run:\n${lines.join('\n')}`);
  expect(exemptExamples.length).toBeLessThan(examples.length / 10);
});

test('a failing node:test case of an example is reported', async () => {
  const code = `import { test } from 'node:test'; test('fails', async () => { throw new Error('Expected failure'); });`;
  expect((await runExample({ code })).error.text).toContain('Expected failure');
});

test('an example cannot connect to a port that is not in ALLOWED_PORTS, even if it catches the error', async () => {
  using unlistedServer = await startModelServer();
  const code = `await fetch('${unlistedServer.url}').catch(() => {});`;
  await expect(runExample({ code })).rejects.toThrow(`Refused a connection to ${new URL(unlistedServer.url).host}`);
});

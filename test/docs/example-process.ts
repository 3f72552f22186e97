// Runs the examples that its parent sends, one at a time, so that they share the modules that are already loaded.
import { writeFileSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { format, inspect } from 'node:util';
import { createHandler } from 'keelson/server';
import { Config, Runtime } from 'keelson/workflow';
import { parse } from 'yaml';
import { createRefundAgent, defineDeclaredValues } from './declared-values.ts';

// The real node:test reports only when the process exits, so an example's tests are collected and awaited instead.
const TEST_COLLECTOR = 'data:text/javascript,export const tests = []; export const test = (_, run) => tests.push(run);';
const { tests } = await import(TEST_COLLECTOR);
registerHooks({
  resolve: (specifier, context, next) => next(specifier === 'node:test' ? TEST_COLLECTOR : specifier, context),
});

// An example for a web page requests a relative URL, which a chat handler in this process answers.
const chatHandler = createHandler(createRefundAgent(), { authenticate: () => 'u1', canApprove: () => true });
const networkFetch = fetch;
globalThis.fetch = (url, init) =>
  `${url}`.startsWith('/') ? chatHandler(new Request(`http://127.0.0.1${url}`, init)) : networkFetch(url, init);

async function runProgram({ pageName, code, directory }) {
  await using resources = new AsyncDisposableStack();
  await defineDeclaredValues(pageName, code, resources);
  const path = join(directory, 'example.mts');
  writeFileSync(path, code);
  await import(pathToFileURL(path));
  for (const runTest of tests.splice(0)) await runTest();
}

/** A crew is run. A fragment, which has no `agents`, is validated as a part of a crew that has what it refers to. */
async function runCrew({ code }) {
  const settings = parse(code);
  if (settings?.agents) {
    writeFileSync('agents.yaml', code);
    return Runtime.fromFile('agents.yaml').run({ input: 'Compare message queues.' });
  }
  Config.fromObject({
    runtime: { llm_provider: 'openai', model: 'gpt-5' },
    inputs: { topic: { type: 'string' } },
    agents: [{ id: 'writer', role: 'writer', goal: 'Write a draft.' }],
    ...settings,
  });
}

process.on('message', async (example) => {
  const result = { logLines: [], warnings: [] };
  console.log = (...values) => result.logLines.push(format(...values));
  console.warn = console.error = (...values) => result.warnings.push(format(...values));
  process.chdir(example.directory);
  try {
    await (example.language === 'yaml' ? runCrew(example) : runProgram(example));
  } catch (error) {
    result.error = { code: error.code, text: inspect(error) };
  }
  process.send(result);
});
process.on('disconnect', () => process.exit());

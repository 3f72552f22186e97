import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { startBillingServer } from './billing-server.mjs';
import { CONTENDERS } from './contenders.mjs';

const TURN_COUNT = 40;
const RESULT_CHARS = 4096;
const SAMPLE_VALUES = { string: 'text', integer: 1, number: 1, boolean: true, array: [] };

/** Returns the smallest value that `schema` accepts. */
function createSampleValue(schema = {}) {
  if (schema.enum) return schema.enum[0];
  if (schema.type !== 'object') return SAMPLE_VALUES[schema.type] ?? 'text';
  return Object.fromEntries(
    (schema.required ?? []).map((name) => [name, createSampleValue(schema.properties?.[name])]),
  );
}

function loadCatalog(path, onCall) {
  const { documents, queries } = JSON.parse(readFileSync(path, 'utf8'));
  const tools = documents.map(({ id, text, inputSchema }) => ({
    name: id,
    description: text,
    inputSchema,
    execute() {
      onCall?.(id);
      return `Result of ${id}: `.padEnd(RESULT_CHARS, 'lorem ipsum ');
    },
  }));
  return { tools, queries };
}

/** The fraction of relevant tools among the five that the contender's search returns for each user request. */
export async function measureRecall({ contender, path }) {
  using server = await startBillingServer();
  server.isBilling = false;
  const { tools, queries } = loadCatalog(path);
  const runTurn = await CONTENDERS[contender]({ baseURL: server.baseURL, tools });
  let recallSum = 0;
  for (const [index, { text, relevant }] of queries.entries()) {
    server.turn = { query: text };
    await runTurn(text, `session-${index}`);
    const output = JSON.parse(server.lastRequest.messages.find(({ role }) => role === 'tool').content);
    const names = (output.results ?? output.tools ?? output).map(({ name }) => name);
    assert.ok(names.length <= 5, `the search returned ${names.length} tools`);
    recallSum += relevant.filter((name) => names.includes(name)).length / relevant.length;
  }
  return recallSum / queries.length;
}

/** The billed input tokens of one conversation, in which each turn uses a tool that no earlier turn has used. */
export async function measureBilledInput({ contender, path }) {
  using server = await startBillingServer();
  const calledNames = [];
  const { tools, queries } = loadCatalog(path, (name) => calledNames.push(name));
  const runTurn = await CONTENDERS[contender]({ baseURL: server.baseURL, tools });
  const promptsByName = new Map(queries.map(({ text, relevant }) => [relevant[0], text]));
  const names = [...promptsByName.keys()].slice(0, TURN_COUNT);
  for (const name of names) {
    const { description, inputSchema } = tools.find((candidate) => candidate.name === name);
    // Every contender finds the tool with this query, so the bill does not depend on recall.
    server.turn = { name, query: `${name} ${description}`, input: createSampleValue(inputSchema) };
    await runTurn(promptsByName.get(name), 'session');
  }
  assert.deepEqual(calledNames, names, 'each turn must run its tool once');
  const prompts = server.lastRequest.messages.filter(({ role }) => role === 'user');
  assert.equal(prompts.length, TURN_COUNT, 'the last request must have the whole conversation');
  return server.billedTokens;
}

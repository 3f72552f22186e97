// Each contender has a module here that implements the scenarios with its own features, all streamed.
import assert from 'node:assert/strict';
import { PROMPT } from '../cases/contender.mjs';
import { createTools } from '../cases/tools.mjs';
import { createTextCheck } from '../cases/turns.mjs';

async function createScenario(contender, name, { baseURL }) {
  const settings = {
    baseURL,
    apiKey: 'sk-bench-not-a-real-key',
    model: 'bench-model',
    prompt: PROMPT,
    tools: createTools(10),
    context: { userId: 'u1', plan: 'pro' },
  };
  return (await import(`./${contender}.mjs`))[name](settings);
}

/** A scenario resolves to its streamed text. One that stops at a tool has none. */
export async function prepareScenario(contender, params) {
  const check = params.script.sequence ? createTextCheck(params) : (text) => assert.equal(text, '');
  return { run: await createScenario(contender, params.scenario, params), check };
}

export async function preparePartials(contender, params) {
  const { points } = JSON.parse(params.script.text);
  const readPartials = await createScenario(contender, 'streamPartials', params);
  async function run() {
    let count = 0;
    let last;
    for await (last of await readPartials()) count++;
    return { count, last };
  }
  function check({ count, last }) {
    assert.ok(count > 100, `only ${count} partial values`);
    assert.deepEqual([last.points.length, last.points.at(-1)], [points.length, points.at(-1)]);
  }
  return { run, check };
}

export async function joinText(deltas) {
  let text = '';
  for await (const delta of deltas) text += delta;
  return text;
}

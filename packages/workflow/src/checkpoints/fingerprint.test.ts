import { inMemory } from 'keelson';
import { describe, expect, test, vi } from 'vitest';
import { createTestCrew } from '../../test/crew.ts';

// Every test here runs with reworded prompts, which must not affect any fingerprint.
vi.mock('../nodes/prompts.ts', async (importOriginal) => ({
  ...(await importOriginal()),
  buildSystemPrompt: ({ goal }) => `Reworded. Your goal: ${goal}`,
  buildCrewPrompt: ({ goal }) => `Reworded. Your goal: ${goal}`,
  buildUserPrompt: (_agent, { task, inputs }) => ['Reworded.', task, ...inputs].join('\n'),
}));

/** Core treats the first two as secrets, and the frozen rules of the fingerprint do not. */
const VARIABLES = {
  SOURCE_CODE_PATH: '/srv/project',
  DATABASE_URL: 'postgres://db/shop?password=open-sesame',
  API_TOKEN: 'token-12345678',
};

const FORMAT_1_DIGESTS = {
  a: 'mEqShyYDlohvgOx2I-CIlM3CypUGgN0XIIqUqpy5bjc',
  b: 'Pe7fD3QtaZAs5uca3rkM58AK9sXy6ELG11HxYmMrYN0',
};

function createCrew(memory, { agent = {}, env = {} } = {}) {
  const dependent = { id: 'b', role: 'critic', backstory: 'An editor.', depends: ['a'], tools: ['shell'], ...agent };
  const declared = [{ name: 'shell', extra: { env: { ...VARIABLES, ...env } } }];
  return createTestCrew([{ id: 'a' }, dependent], { memory, declared });
}

/** Runs the crew, and returns its store after applying `transform` to each checkpoint. */
async function createFinishedStore(transform) {
  const memory = inMemory();
  const scope = `workflow:${(await createCrew(memory).runtime.run()).runId}`;
  for (const { key, value } of await memory.list(scope)) await memory.swap(scope, key, value, transform(value, key));
  return memory;
}

test('version 2 digests are stable', async () => {
  const memory = inMemory();
  const { runId } = await createCrew(memory).runtime.run();
  expect(await memory.list(`workflow:${runId}`)).toMatchObject([
    { key: 'a', value: { fingerprintVersion: 2, fingerprint: '6XDIpI8iEAiAZRRCBM_2tSy3y3CFt1OB3_S_LOeFTjk' } },
    { key: 'b', value: { fingerprintVersion: 2, fingerprint: 'B5s6LH7d1hkBJ0hGq-fvq4P9NJzi4ZplYqcN01Bt488' } },
  ]);
});

describe.each([
  [1, ({ sessionId, output }, id) => ({ fingerprint: FORMAT_1_DIGESTS[id], sessionId, output })],
  [2, (checkpoint) => checkpoint],
])('a version %d checkpoint', (_, transform) => {
  test.each([
    ['nothing', {}, 0],
    ['a limit', { agent: { max_tool_calls: 3, timeout: 60 } }, 0],
    ['a secret variable', { env: { API_TOKEN: 'token-87654321' } }, 0],
    ['another variable', { env: { SOURCE_CODE_PATH: '/srv/other-project' } }, 1],
    ['role', { agent: { role: 'writer' } }, 1],
    ['goal', { agent: { goal: 'b again' } }, 1],
    ['backstory', { agent: { backstory: 'A lawyer.' } }, 1],
    ['depends', { agent: { depends: [] } }, 1],
    ['tools', { agent: { tools: [] } }, 1],
    ['the model', { agent: { llm: { model: 'other' } } }, 1],
    ['output_schema', { agent: { output_schema: { type: 'object' }, reply: () => '{}' } }, 1],
  ])('after a change to %s', async (_, changes, expectedRequestCount) => {
    const { runtime, requests } = createCrew(await createFinishedStore(transform), changes);
    await runtime.run({ resume: true });
    expect([requests('a').length, requests('b').length]).toEqual([0, expectedRequestCount]);
  });
});

test('a version 1 checkpoint is stale after its dependency ran again with a side effect', async () => {
  const memory = await createFinishedStore(({ sessionId, output }, id) =>
    id === 'a'
      ? { fingerprint: 'changed', sessionId, output, effect: 'pay' }
      : { fingerprint: FORMAT_1_DIGESTS.b, sessionId, output },
  );
  const { runtime, requests } = createCrew(memory);
  await runtime.run({ resume: true });
  expect([requests('a').length, requests('b').length]).toEqual([1, 1]);
});

test('a checkpoint of a newer version fails the agent instead of rerunning it', async () => {
  const memory = await createFinishedStore((checkpoint) => ({ ...checkpoint, fingerprintVersion: 3 }));
  const { runtime, requests } = createCrew(memory);
  await expect(runtime.run({ resume: true })).rejects.toMatchObject({
    code: 'invalid_config',
    message: expect.stringContaining('fingerprintVersion 3'),
  });
  expect(requests('a')).toEqual([]);
});

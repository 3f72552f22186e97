import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { inMemory } from 'keelson';
import { describe, expect, test } from 'vitest';
import {
  createOverloadedError,
  createStepCrew,
  createTempDirectory,
  getRejection,
  getStatuses,
} from '../../test/crew.ts';

const REVIEW_SCHEMA = { type: 'object', properties: { approved: { type: 'boolean' }, comment: { type: 'string' } } };
const createAgent = (id, fields = {}) => ({ id, role: 'writer', goal: id, ...fields });
const createStep = (id, fields = {}) => ({ id, function: id, idempotent: true, ...fields });

describe('inputs', () => {
  const settings = {
    inputs: { topic: { type: 'string', default: 'queues' }, count: { type: 'integer', minimum: 1 } },
    agents: [createAgent('a', { goal: '${{ inputs.count }} on ${{ inputs.topic }}, not $${{ this }}' })],
  };

  test('are substituted with their defaults, and a resumed run keeps them', async () => {
    const { runtime, requests } = createStepCrew(settings);
    await runtime.run({ inputs: { count: 2 } });
    expect((await runtime.run({ resume: true })).reused).toBe(true);
    expect((await runtime.run({ resume: true, inputs: { topic: '${{ inputs.count }}' } })).reused).toBeUndefined();
    expect(requests.map(({ goal }) => goal)).toEqual([
      '2 on queues, not ${{ this }}',
      '2 on ${{ inputs.count }}, not ${{ this }}',
    ]);
  });

  test.each([
    [{}, /"count" has no value/],
    [{ count: 0 }, /"count" is invalid.*>= 1/],
    [{ count: 1, topik: 'x' }, /Unknown input "topik". Did you mean "topic"/],
  ])('%j is refused before anything runs', async (inputs, message) => {
    const { runtime, requests } = createStepCrew(settings);
    await expect(runtime.run({ inputs })).rejects.toThrow(message);
    expect(requests).toEqual([]);
  });
});

test('a free-form role, system, expected_output, temperature and max_tokens reach the model', async () => {
  const agents = [
    { id: 'a', role: 'Senior analyst', expected_output: 'A table', temperature: 0, max_tokens: 7 },
    { id: 'b', system: 'Be brief.', depends: ['a'] },
  ];
  const { runtime, provider } = createStepCrew({ runtime: { max_tokens: 50 }, task: { input: 'Go' }, agents });
  await runtime.run();
  expect(provider.requests).toMatchObject([
    {
      system: expect.stringMatching(/^Your role: Senior analyst\n\nYour response: A table/),
      temperature: 0,
      maxTokens: 7,
    },
    { system: 'Be brief.', maxTokens: 50 },
  ]);
});

describe('when', () => {
  test('takes one branch, skips what only follows the other, and joins them', async () => {
    const { runtime, requests } = createStepCrew(
      {
        steps: [createStep('route')],
        agents: [
          createAgent('left', { when: 'outputs.route == "left"' }),
          createAgent('right', { when: '${{ outputs.route == "right" }}' }),
          createAgent('after', { depends: ['right'] }),
          createAgent('join', {
            depends: ['left', 'right'],
            goal: '[${{ outputs.right }}] ${{ has(outputs.right) }} ${{ outputs.right == null }}',
          }),
        ],
      },
      { functions: { route: () => 'left' } },
    );
    const result = await runtime.run();
    expect(getStatuses(result)).toEqual({
      route: 'done',
      left: 'done',
      right: 'skipped',
      after: 'skipped',
      join: 'done',
    });
    expect(result).toMatchObject({ status: 'done', output: '[] false true done' });
    expect(requests[1].prompt).toMatch(/### left\n\nleft done$/);
  });

  test('must be a boolean', async () => {
    const { runtime } = createStepCrew({ agents: [createAgent('a'), createAgent('b', { when: 'outputs.a' })] });
    await expect(runtime.run()).rejects.toThrow('when must be true or false, but `outputs.a` is a string.');
  });
});

describe('for_each', () => {
  test('keeps item order, and starts an item as soon as a slot is free', async () => {
    const lastStarted = Promise.withResolvers();
    let [activeCount, maxActiveCount] = [0, 0];
    async function work({ item, index }) {
      maxActiveCount = Math.max(maxActiveCount, ++activeCount);
      if (index === 4) lastStarted.resolve();
      await (index === 0 ? lastStarted.promise : sleep(1));
      activeCount--;
      return item * 2;
    }
    const steps = [createStep('work', { for_each: [1, 2, 3, 4, 5], concurrency: 2 })];
    const { outputs } = await createStepCrew({ steps }, { functions: { work } }).runtime.run();
    expect([outputs.work, maxActiveCount]).toEqual([[2, 4, 6, 8, 10], 2]);
  });

  test('gives an agent its item and not the whole list, and sums the usage', async () => {
    const { runtime, requests } = createStepCrew(
      { steps: [createStep('list')], agents: [createAgent('a', { for_each: 'outputs.list', when: 'index != 1' })] },
      {
        functions: { list: () => ['x', 'y', { z: 1 }] },
        reply: () => ({ text: 'ok', usage: { inputTokens: 3, outputTokens: 2 } }),
      },
    );
    expect(await runtime.run()).toMatchObject({ outputs: { a: ['ok', null, 'ok'] }, usage: { totalTokens: 10 } });
    expect(requests.map(({ prompt }) => prompt)).toEqual(['a\n\n## Your item\n\nx', 'a\n\n## Your item\n\n{"z":1}']);
  });

  test('finishes the other items after a failure, and a resumed run repeats only that item', async () => {
    const items = [];
    const work = ({ item }) => {
      if (items.push(item) === 2) throw new Error('No luck');
      return item;
    };
    const steps = [{ id: 'work', function: 'work', for_each: ['a', 'b', 'c'] }];
    const { runtime } = createStepCrew({ steps }, { functions: { work } });
    await expect(runtime.run()).rejects.toThrow('Step "work" failed: work[1]: No luck');
    expect((await runtime.run({ resume: true })).outputs.work).toEqual(['a', 'b', 'c']);
    expect(items).toEqual(['a', 'b', 'c', 'b']);
  });

  test.each(['one_for_one', 'one_for_all'])('restarts an item with %s, at most max_retries times', async (restart) => {
    const agents = [createAgent('a', { for_each: [1], restart, max_retries: 2 })];
    const { runtime, requests } = createStepCrew({ agents }, { reply: createOverloadedError });
    await expect(runtime.run()).rejects.toThrow('Overloaded');
    expect(requests).toHaveLength(3);
  });

  test('gives an empty list for no items, and refuses text and too many items', async () => {
    const settings = { inputs: { list: {} }, steps: [createStep('work', { for_each: 'inputs.list' })] };
    const { runtime } = createStepCrew(settings, { functions: { work: () => 1 } });
    expect((await runtime.run({ inputs: { list: [] } })).outputs).toEqual({ work: [] });
    await expect(runtime.run({ inputs: { list: 'a,b' } })).rejects.toThrow('for_each must be a list');
    await expect(runtime.run({ inputs: { list: Array(1_000_001).fill(0) } })).rejects.toThrow('the limit is 1000000');
  });

  test('an abort starts no further item', async () => {
    const controller = new AbortController();
    let callCount = 0;
    const work = () => (++callCount === 2 ? new Promise(() => controller.abort()) : 1);
    const steps = [createStep('work', { for_each: [1, 2, 3, 4], concurrency: 1 })];
    const error = await getRejection(
      createStepCrew({ steps }, { functions: { work } }).runtime.run({ signal: controller.signal }),
    );
    expect([error.code, getStatuses(error.result), callCount]).toEqual(['aborted', { work: 'aborted' }, 2]);
  });
});

describe('repeat', () => {
  const createLoop = (maxIterations) => {
    let draftCount = 0;
    const repeat = { from: 'writer', until: 'outputs.critic.approved', max_iterations: maxIterations };
    const agents = [
      createAgent('writer'),
      createAgent('critic', { depends: ['writer'], output_schema: REVIEW_SCHEMA, repeat }),
      createAgent('translator', { depends: ['writer'] }),
    ];
    const reply = (goal, prompt) => {
      if (goal === 'writer') return `draft ${++draftCount}`;
      return goal === 'critic'
        ? JSON.stringify({ approved: prompt.includes('draft 3'), comment: 'Shorter' })
        : prompt.slice(-7);
    };
    return createStepCrew({ agents, output: 'translator' }, { reply, memory: inMemory() });
  };

  test('gives feedback to the first node, and dependents wait for the last iteration', async () => {
    const { runtime, requests } = createLoop(3);
    expect(await runtime.run()).toMatchObject({ output: 'draft 3', outputs: { critic: { approved: true } } });
    expect(requests.map(({ goal }) => goal[0]).join('')).toBe('wcwcwct');
    expect(requests[4].prompt).toMatch(/previous output\n\ndraft 2\n\n## Feedback from critic\n\n.*Shorter/);
    expect((await runtime.run({ resume: true })).reused).toBe(true);
  });

  test('fails at max_iterations, and skips what depends on the loop', async () => {
    const { code, message, result } = await getRejection(createLoop(2).runtime.run());
    expect([code, message]).toEqual(['max_iterations', expect.stringContaining('max_iterations (2)')]);
    expect(getStatuses(result)).toEqual({ writer: 'done', critic: 'failed', translator: 'skipped' });
  });

  test('an inner loop starts again in each outer iteration, and keeps the outer feedback', async () => {
    const repeat = { from: 'writer', until: 'iteration == 2', max_iterations: 2 };
    const { runtime, requests } = createStepCrew({
      agents: [createAgent('writer'), createAgent('critic', { depends: ['writer'], repeat })],
      steps: [{ id: 'gate', depends: ['critic'], approval: 'Ship?', repeat: { from: 'writer', max_iterations: 2 } }],
    });
    const decisions = [{ approved: false, reason: 'Add "dates"' }, true];
    await runtime.run({ onApproval: () => decisions.shift() });
    const feedback = requests.filter(({ goal }) => goal === 'writer').map(({ prompt }) => prompt.match(/from \w+/g));
    expect(feedback).toEqual([null, ['from critic'], ['from gate'], ['from gate', 'from critic']]);
    expect(requests[4].prompt).toContain('Add "dates"');
  });
});

test('fail_if fails a node on its own output, or an item on its result', async () => {
  const functions = { one: () => ({ score: 0.4 }), each: ({ item }) => item * 2 };
  const steps = [
    createStep('one', { fail_if: 'outputs.one.score < 1' }),
    createStep('each', { for_each: [1, 2], fail_if: 'outputs.each > item + 1' }),
  ];
  const { code, message } = await getRejection(createStepCrew({ steps }, { functions }).runtime.run());
  expect(code).toBe('condition_failed');
  expect(message).toMatch(/"one" failed: fail_if is true: outputs.one.score < 1\n.*each\[1\]: fail_if/);
});

describe('workflow', () => {
  const createFiles = (step, inner) =>
    join(
      createTempDirectory({
        'agents.yaml': `runtime: { llm_provider: test, model: test }\nsteps: [${step}]`,
        'inner.yaml': inner,
      }),
      'agents.yaml',
    );

  test('each item passes through the included file without waiting for the others', async () => {
    const secondDone = Promise.withResolvers();
    const file = createFiles(
      '{ id: each, for_each: [1, 2], workflow: inner.yaml, with: { n: "${{ item }}" } }',
      'inputs: { n: { type: integer } }\nagents: [{ id: a, role: writer, goal: "${{ inputs.n }}" }]\nsteps: [{ id: b, depends: a, function: finish }]',
    );
    const reply = async (goal) => (goal === '1' ? secondDone.promise : 'fast');
    const finish = ({ outputs, inputs }) => secondDone.resolve('slow') ?? [inputs.n, outputs.a];
    const { outputs, usage } = await createStepCrew(file, { reply, functions: { finish } }).runtime.run();
    expect(outputs.each).toEqual([
      [1, 'slow'],
      [2, 'fast'],
    ]);
    expect(usage.totalTokens).toBeGreaterThan(0);
  });

  test('its timeout covers all of its nodes', async () => {
    const file = createFiles('{ id: call, workflow: inner.yaml, timeout: 30ms }', 'steps: [{ id: b, function: hang }]');
    const { runtime } = createStepCrew(file, { functions: { hang: () => new Promise(() => {}) } });
    expect(await getRejection(runtime.run())).toMatchObject({
      code: 'timeout',
      message: expect.stringContaining('call/b: The enclosing'),
    });
  });
});

test('any graph of branches, maps and loops gives the result of a sequential interpreter', async () => {
  const node = fc.record({
    picks: fc.array(fc.nat(), { maxLength: 2 }),
    isSkipped: fc.nat(5).map((n) => n === 0),
    itemCount: fc.option(fc.nat(3), { freq: 2 }),
  });
  const graphs = fc.tuple(
    fc.array(node, { minLength: 1, maxLength: 7 }),
    fc.nat(),
    fc.nat(),
    fc.integer({ min: 1, max: 3 }),
  );
  const property = fc.asyncProperty(graphs, async ([nodes, lastSeed, firstSeed, concurrency]) => {
    const depends = nodes.map(({ picks }, i) => (i ? [...new Set(picks.map((seed) => seed % i))] : []));
    const listAncestors = (i) => [i, ...depends[i].flatMap(listAncestors)];
    const last = lastSeed % nodes.length;
    const first = listAncestors(last)[firstSeed % listAncestors(last).length];
    const isInLoop = (i) => listAncestors(last).includes(i) && listAncestors(i).includes(first);
    const hasRun = (i) => !nodes[i].isSkipped && (depends[i].length === 0 || depends[i].some(hasRun));
    const steps = nodes.map(({ isSkipped, itemCount }, i) => ({
      ...createStep(`n${i}`, { depends: depends[i].map((j) => `n${j}`), when: !isSkipped }),
      ...(itemCount !== null && { for_each: Array(itemCount).fill(0) }),
      ...(i === last && { repeat: { from: `n${first}`, until: 'iteration == 3', max_iterations: 3 } }),
    }));
    const calls = [];
    const functions = Object.fromEntries(nodes.map((_, i) => [`n${i}`, () => calls.push(i)]));
    const result = await createStepCrew({ runtime: { concurrency }, steps }, { functions }).runtime.run();
    for (const [i, { itemCount }] of nodes.entries()) {
      expect(result.agents[`n${i}`].status).toBe(hasRun(i) ? 'done' : 'skipped');
      const expectedCount = Number(hasRun(i)) * (itemCount ?? 1) * (isInLoop(i) && hasRun(last) ? 3 : 1);
      expect(calls.filter((other) => other === i)).toHaveLength(expectedCount);
      if (expectedCount > 0 && !isInLoop(i) && hasRun(i) && depends[i].some(isInLoop))
        expect(calls.indexOf(i)).toBeGreaterThan(calls.lastIndexOf(last));
    }
  });
  await fc.assert(property, { numRuns: 300, seed: 18 });
});

import { inMemory } from 'keelson';
import { Crew } from 'keelson/workflow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createStepCrew, getRejection } from '../../test/crew.ts';

async function createStoredCrew(settings, options) {
  const memory = inMemory();
  const { runtime } = createStepCrew(settings, { memory, ...options });
  return { memory, runtime, runs: await new Crew(runtime.config, { memory }).runs() };
}

const summarizeNodes = ({ nodes }) =>
  Object.fromEntries(
    nodes.map(({ id, status, tasks }) => [id, [status, ...tasks.map((task) => `${task.key} ${task.status}`).sort()]]),
  );

test('another client sees the running items of a map, and stops the run', async () => {
  const steps = [
    { id: 'check', for_each: [0, 1, 2, 3], concurrency: 2, function: 'check', idempotent: true },
    { id: 'report', depends: ['check'], function: 'check' },
  ];
  const check = ({ item }) => (item === 0 ? 'ok' : new Promise(() => {}));
  const { runtime, runs } = await createStoredCrew({ steps }, { functions: { check } });
  const rejection = getRejection(runtime.run());
  const state = await vi.waitFor(async () => {
    const current = await runs.getState((await runs.list())[0].runId);
    expect(summarizeNodes(current)).toEqual({
      check: ['running', 'check[0] done', 'check[1] running', 'check[2] running'],
      report: ['pending'],
    });
    return current;
  }, 30_000);
  expect(state).toMatchObject({ isRunning: true, nodes: [{ itemCount: 4 }, {}] });
  expect(await runs.stop(state.runId)).toBe(true);
  expect(await rejection).toMatchObject({ code: 'aborted' });
  expect(await runs.list()).toEqual([expect.not.objectContaining({ isRunning: true })]);
  expect(await runs.getState(state.runId)).toMatchObject({ status: 'aborted', nodes: [{ status: 'aborted' }, {}] });
  expect(await runs.stop(state.runId)).toBe(false);
});

test('the state has iterations, skipped nodes, the errors of items, and the usage of earlier launches', async () => {
  const agents = [
    { id: 'writer', role: 'writer', goal: 'w', repeat: { until: 'iteration == 2', max_iterations: 2 } },
    { id: 'unused', role: 'writer', goal: 'u', when: 'false' },
    { id: 'map', role: 'writer', goal: 'm', for_each: ['a', 'b'], fail_if: 'item == "b"' },
  ];
  const { memory, runtime, runs } = await createStoredCrew({ agents });
  const { result } = await getRejection(runtime.run());
  await getRejection(runtime.run({ resume: true }));
  const state = await runs.getState(result.runId);
  expect(summarizeNodes(state)).toEqual({
    writer: ['done', 'writer done', 'writer#2 done'],
    unused: ['skipped'],
    map: ['failed', 'map[0] done', 'map[1] failed'],
  });
  expect(state.nodes[0].usage).toEqual(result.agents.writer.usage);
  expect(state.nodes[2].tasks.find(({ key }) => key === 'map[1]')).toMatchObject({
    error: 'fail_if is true: item == "b"',
    sessionId: expect.stringMatching(/^workflow:/),
  });
  await runs.delete(result.runId);
  expect([await memory.list('workflow-progress'), await memory.list('workflow-heartbeats')]).toEqual([[], []]);
});

test('a running map has the usage of its finished items', async () => {
  const release = Promise.withResolvers();
  const reply = (goal) =>
    goal === 'slow' ? release.promise : { text: 'ok', usage: { inputTokens: 7, outputTokens: 3 } };
  const agents = [{ id: 'map', role: 'writer', goal: '${{ item }}', for_each: ['a', 'slow', 'b'] }];
  const { runtime, runs } = await createStoredCrew({ agents }, { reply });
  const completion = runtime.run();
  const getTokens = async () => (await runs.getState((await runs.list())[0].runId)).nodes[0].usage.totalTokens;
  await vi.waitFor(async () => expect(await getTokens()).toBe(20), 30_000);
  release.resolve(reply('c'));
  await completion;
  expect(await getTokens()).toBe(30);
});

test('a run whose heartbeat is old is unfinished', async () => {
  const controller = new AbortController();
  const functions = { wait: () => new Promise(() => {}) };
  const { runtime, runs } = await createStoredCrew({ steps: [{ id: 'a', function: 'wait' }] }, { functions });
  const rejection = getRejection(runtime.run({ signal: controller.signal }));
  const getState = async () => runs.getState((await runs.list())[0].runId);
  await vi.waitFor(async () => expect((await getState()).nodes[0].status).toBe('running'), 30_000);
  const clock = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 60_000);
  onTestFinished(() => clock.mockRestore());
  const state = await getState();
  expect([state.isRunning, state.nodes[0].status]).toEqual([undefined, 'unfinished']);
  controller.abort();
  await rejection;
});

test('without a progress record, the state comes from the checkpoints', async () => {
  const steps = [
    { id: 'a', function: 'getValue' },
    { id: 'gate', depends: ['a'], approval: { message: 'Go?' } },
    { id: 'b', depends: ['gate'], function: 'getValue' },
  ];
  const { memory, runtime, runs } = await createStoredCrew({ steps }, { functions: { getValue: () => 1 } });
  const { runId } = await runtime.run();
  const expected = { a: ['done', 'a done'], gate: ['needs_approval', 'gate needs_approval'], b: ['pending'] };
  expect(summarizeNodes(await runs.getState(runId))).toEqual(expected);
  await memory.swap('workflow-progress', runId, await memory.get('workflow-progress', runId), undefined);
  expect(summarizeNodes(await runs.getState(runId))).toEqual(expected);
});

test('a derived runtime uses the other store and the added bundle', async () => {
  const { memory, runtime } = await createStoredCrew({ task: { input: 'Go' }, agents: [{ id: 'a', role: 'writer' }] });
  const [otherMemory, names] = [inMemory(), []];
  const middleware = [{ name: 'log', wrapRun: ({ run }, next) => names.push(run.agentName) && next() }];
  await runtime.derive({ memory: otherMemory, use: [{ middleware }] }).run();
  expect(names).toEqual(['a']);
  expect([(await memory.list('workflow-runs')).length, (await otherMemory.list('workflow-runs')).length]).toEqual([
    0, 1,
  ]);
});

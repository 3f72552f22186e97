// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the expressions of a crew.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { inMemory } from 'keelson';
import { sqlite } from 'keelson/memory/sqlite';
import { Runtime } from 'keelson/workflow';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runCli } from '../../../cli/test/command.ts';
import {
  createCallResponse,
  createCountingTool,
  createTempDirectory,
  createTestCrew,
  hasToolResult,
} from '../../../workflow/test/crew.ts';
import { createApiClient, createReportCrew } from '../../test/screen-fixtures.ts';

function openCrew(runtime) {
  const api = createApiClient({ crews: [runtime] });
  const query = `crew=${runtime.config.name}`;
  return {
    api,
    startRun: (body = {}) => api(`crews/runs?${query}`, { requestId: 'first', ...body }),
    waitForRun: (runId, expected) =>
      vi.waitFor(async () => {
        const view = await api(`crews/run?${query}&id=${runId}`);
        expect({ isRunning: undefined, ...view }).toMatchObject(expected);
        return view;
      }, 30_000),
    controlRun: (action, runId) => api(`crews/run/${action}?${query}&id=${runId}`, {}),
    decideItem: ({ id, source }, decision) => api('inbox', { id, source, decision }),
  };
}

const NOT_PENDING = { status: 409, code: 'not_pending' };

test('a run of the command in another process is shown live, cannot be decided or resumed, and is stopped', async () => {
  const cwd = createTempDirectory({
    'agents.yaml':
      'steps:\n  - { id: gate, approval: { message: Go? } }\n  - { id: wait, for_each: [1, 2], run: sleep 600 }\n',
  });
  mkdirSync(join(cwd, '.keelson'));
  const memory = sqlite(join(cwd, '.keelson/runs.db'));
  onTestFinished(() => memory.close());
  const { api, waitForRun, controlRun, decideItem } = openCrew(Runtime.fromFile(join(cwd, 'agents.yaml'), { memory }));
  const listRuns = async () => (await api('crews/runs?crew=agents')).rows;
  expect(await listRuns()).toEqual([]);
  const exit = runCli(['run'], { cwd });
  await vi.waitFor(async () => expect(await listRuns()).toMatchObject([{ isRunning: true }]), 50_000);
  const [{ runId }] = await listRuns();
  const { approvals } = await waitForRun(runId, {
    nodes: [{ status: 'needs_approval' }, { status: 'running', itemCount: 2, doneItemCount: 0 }],
    selection: { nodeId: 'wait', counts: { running: 2 } },
    approvals: [{ canResolve: false }],
  });
  expect(await decideItem(approvals[0], { approved: true })).toMatchObject({ status: 409, code: 'run_busy' });
  expect(await controlRun('resume', runId)).toMatchObject({ status: 409, code: 'run_busy' });
  expect(await controlRun('stop', runId)).toEqual({ stopped: true });
  expect((await exit).code).not.toBe(0);
  await waitForRun(runId, { status: 'aborted', isRunning: undefined, approvals: [{ canResolve: true }] });
});

test('a repeated start gives the same run, and invalid inputs start none', async () => {
  const { runtime, memory } = createReportCrew();
  const { startRun } = openCrew(runtime);
  expect(await startRun({ inputs: { topic: 1 } })).toMatchObject({
    status: 400,
    error: expect.stringMatching(/"topic" is invalid/),
  });
  const [first, second] = await Promise.all([1, 2].map(() => startRun({ inputs: { topic: 'queues' } })));
  expect(second).toEqual(first);
  expect((await memory.list('workflow-runs')).map(({ key }) => key)).toEqual([first.runId]);
});

test('decisions made while another node runs are applied after it, each once', async () => {
  const release = Promise.withResolvers();
  const calls = [];
  const steps = [
    { id: 'slow', function: 'wait' },
    { id: 'gate', for_each: ['a', 'b'], approval: { message: '${{ item }}' }, allow_failure: true },
    { id: 'record', depends: ['gate'], function: 'record' },
  ];
  const functions = {
    wait: () => calls.push('wait') && release.promise,
    record: ({ outputs }) => calls.push(outputs.gate),
  };
  const runtime = Runtime.fromConfig({ runtime: { name: 'gates' }, steps }, { memory: inMemory(), functions });
  const { api, startRun, waitForRun, decideItem } = openCrew(runtime);
  const { runId } = await startRun();
  const { approvals } = await waitForRun(runId, { approvalCount: 2, nodes: [{}, { status: 'needs_approval' }, {}] });
  expect(await decideItem(approvals[0], { approved: true, arguments: {} })).toMatchObject({ status: 400 });
  const responses = await Promise.all([true, false].map((approved) => decideItem(approvals[0], { approved })));
  expect(responses[1]).toMatchObject(NOT_PENDING);
  expect((await api('inbox')).items.map(({ id }) => id)).toEqual([approvals[1].id]);
  await decideItem(approvals[1], { approved: false, reason: 'No' });
  await waitForRun(runId, { approvalCount: 0, queuedDecisionCount: 2 });
  release.resolve();
  await waitForRun(runId, { status: 'done', isRunning: undefined });
  expect(calls).toEqual([
    'wait',
    [
      { approved: true, reason: '', by: 'tester' },
      { approved: false, reason: 'No', by: 'tester' },
    ],
  ]);
  expect(await decideItem(approvals[1], { approved: true })).toMatchObject(NOT_PENDING);
});

test("an agent's approval is listed once, and its edited call runs", async () => {
  const { tool, calls } = createCountingTool('send', { needsApproval: true });
  const reply = (request) => (hasToolResult(request) ? 'Sent' : createCallResponse('send', { to: 'all' }));
  const { runtime } = createTestCrew([{ id: 'mailer', tools: ['send'], reply }], {
    runtime: { name: 'mail' },
    tools: [tool],
    memory: inMemory(),
  });
  const { api, startRun, waitForRun, decideItem } = openCrew(runtime);
  const { runId } = await startRun();
  await waitForRun(runId, { status: 'needs_approval', isRunning: undefined });
  const { items } = await api('inbox');
  expect(items).toMatchObject([{ source: { type: 'crew', crew: 'mail', runId, node: 'mailer' } }]);
  await decideItem(items[0], { approved: true, arguments: { to: 'team' } });
  await waitForRun(runId, { status: 'done', selection: { task: { output: 'Sent' } } });
  expect(calls).toEqual([{ to: 'team' }]);
});

test('a key in an output is redacted, also where the preview would truncate it', async () => {
  const key = 'sk-test-0123456789abcdefghijklmnopqrstuvwxyz';
  const { runtime } = createTestCrew([{ id: 'leak', reply: () => 'x'.repeat(140) + key }], {
    runtime: { name: 'keys', api_key: key },
    memory: inMemory(),
  });
  const { startRun, waitForRun } = openCrew(runtime);
  const view = await waitForRun((await startRun()).runId, { status: 'done' });
  expect(view.selection.tasks.rows[0].preview).toContain('[redacted]');
  expect(JSON.stringify(view)).not.toContain(key.slice(0, 15));
});

test('the form of a crew has its inputs, without a default that has a key', async () => {
  const key = 'sk-test-0123456789abcdefghijklmnopqrstuvwxyz';
  const inputs = {
    token: { type: 'string', default: key },
    tree: { type: 'array', items: { $ref: '#' } },
  };
  const settings = { runtime: { name: 'form', api_key: key }, inputs, steps: [{ id: 'a', run: 'true' }] };
  const { crews } = await openCrew(Runtime.fromConfig(settings)).api('crews');
  expect(crews[0].definition.formSchema.properties).toEqual({
    inputs: expect.objectContaining({
      properties: {
        token: { type: 'string' },
        tree: { type: 'array', items: { $ref: '#/properties/inputs/properties/tree' } },
      },
      required: ['tree'],
    }),
  });
});

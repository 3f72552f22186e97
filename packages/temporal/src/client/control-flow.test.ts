import { randomUUID } from 'node:crypto';
import { Context } from '@temporalio/activity';
import { attachCrew, runCrew, startWorker, submitCrew } from 'keelson/temporal';
import { scripted } from 'keelson/testing';
import { Crew, Runtime } from 'keelson/workflow';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { hasRedis, startRedis } from '../../../../test/support/redis.ts';
import { hasTemporal, startTemporal } from '../../../../test/support/temporal.ts';
import {
  createWorkRecorder,
  expectNoRepeatedWork,
  listFinishedKeys,
  writeNestedCrew,
} from '../../../workflow/test/nested-crew.ts';

describe.skipIf(!hasTemporal || !hasRedis)('control flow on Temporal', () => {
  let temporal;
  let redis;
  beforeAll(async () => {
    [temporal, redis] = await Promise.all([startTemporal(), startRedis()]);
  });
  afterAll(() => Promise.all([temporal.remove(), redis.remove()]));

  async function startCrewWorker(source, options) {
    const server = { address: temporal.address, taskQueue: randomUUID() };
    const worker = await startWorker(source, { ...server, graceMs: 0, ...options });
    onTestFinished(() => worker.stop());
    return server;
  }

  test('branches, loops, commands, gates and a batched map give the result of a local run', async () => {
    const calls = [];
    const settings = {
      runtime: { llm_provider: 'test', model: 'test', store: redis.url },
      inputs: { items: { type: 'array' } },
      agents: [
        { id: 'writer', role: 'writer', goal: '${{ size(outputs.double) }} items, draft ${{ iteration }}' },
        { id: 'unused', role: 'writer', when: 'size(inputs.items) == 0' },
      ],
      steps: [
        { id: 'double', for_each: 'inputs.items', when: 'item != 3', function: 'double' },
        { id: 'review', approval: '${{ outputs.writer }}', repeat: { from: 'writer', max_iterations: 2 } },
        { id: 'each', for_each: 'inputs.items', when: 'item in [10, 11]', approval: '${{ item }} 2' },
        { id: 'echo', depends: ['review'], run: 'cat', stdin: '${{ outputs.writer }}' },
      ],
      output: 'echo',
    };
    const extensions = {
      providers: { test: scripted(({ system }) => `${'x'.repeat(5000)} ${/Your goal: (.*)/.exec(system)[1]}`) },
      functions: { double: ({ item }) => calls.push(item) && { value: item * 2 } },
    };
    const inputs = { items: Array.from({ length: 60 }, (_, i) => i) };
    // A loop that may have many iterations divides each map into few batches.
    settings.steps[0].repeat = settings.steps[2].repeat = { until: 'true', max_iterations: 500 };
    const onApproval = ({ call }) => call.arguments.message.endsWith('2');
    const local = await Runtime.fromConfig(settings, extensions).run({ inputs, onApproval });
    const server = await startCrewWorker(settings, extensions);

    // The first approval of the batch stays open while the second is decided.
    const decideSecond = (approval) => (approval.agent === 'each[10]' ? undefined : onApproval(approval));
    const waiting = await runCrew(settings, { ...server, inputs, onApproval: decideSecond });
    expect(waiting.approvals).toMatchObject([
      { agent: 'each[10]', kind: 'gate', call: { arguments: { message: '10 2' } } },
    ]);
    await using crew = new Crew(Runtime.fromConfig(settings, extensions).config);
    expect(await (await crew.runs()).get(waiting.runId)).toMatchObject({
      status: 'needs_approval',
      approvals: [{ agent: 'each[10]' }],
    });
    const { output, outputs, agents } = await runCrew(settings, { ...server, resume: waiting.runId, onApproval });
    expect({ output, outputs }).toEqual({ output: local.output, outputs: local.outputs });
    expect([output.slice(-17), outputs.double.slice(2, 4), agents.double.reused]).toEqual([
      '60 items, draft 2',
      [{ value: 4 }, null],
      true,
    ]);
    expect(calls).toHaveLength(2 * 59);
    await expect(runCrew(settings, { ...server, inputs: { items: 1 } })).rejects.toThrow('"items" is invalid');
    const changed = { ...settings, steps: settings.steps.with(3, { id: 'echo', run: 'ls' }) };
    await expect(runCrew(changed, { ...server, inputs })).rejects.toThrow('step "echo"');
  });

  test('a gate or a step that is not idempotent needs a shared store', async () => {
    for (const step of [{ approval: 'Go?' }, { run: 'ls' }])
      await expect(submitCrew({ steps: [{ id: 'a', ...step }] }, { address: temporal.address })).rejects.toThrow(
        'needs a shared store',
      );
  });

  test('a crew that nests a map, a loop and a gate repeats nothing finished, whichever checkpoint its worker dies after', async () => {
    const file = writeNestedCrew(`, store: "${redis.url}"`);
    const { extensions, getRecord, decideApproval } = createWorkRecorder();
    const runsById = new Map();
    const getRunResolvers = (runId) => runsById.getOrInsertComputed(runId, () => Promise.withResolvers());
    const shutdown = Promise.withResolvers();
    shutdown.promise.catch(() => {});

    // At the run's kill point, every attempt that it has in progress loses the store and never reports. The server then
    // delivers each again, as it does after a heartbeat timeout.
    const openStore = Crew.prototype.memory;
    let sharedStore;
    const stores = new WeakMap();
    const wrapMethod =
      (context, name) =>
      async (...args) => {
        const run = await getRunResolvers(context.info.workflowExecution.workflowId).promise;
        if (run.deadContexts.has(context)) return shutdown.promise;
        run.contexts.add(context);
        const value = await sharedStore[name](...args);
        if (name === 'swap' && args[0].startsWith('workflow:') && ++run.writeCount === run.writeLimit) {
          run.deadContexts = new Set(run.contexts);
          run.finishedKeys = await listFinishedKeys(sharedStore, args[0]);
          // An attempt that has already ended cannot be failed.
          for (const { client, info } of run.deadContexts)
            await client.activity.fail(info.taskToken, new Error('Killed')).catch(() => {});
        }
        return run.deadContexts.has(context) ? shutdown.promise : value;
      };
    const server = await startCrewWorker(file, { ...extensions, concurrency: 500 });
    vi.spyOn(Crew.prototype, 'memory').mockImplementation(async function () {
      sharedStore ??= await openStore.call(this.root);
      const context = Context.current();
      if (context.info.activityType !== 'attempt') return sharedStore;
      const names = ['get', 'swap', 'list', 'append', 'messages', 'delete', 'sessions'];
      return stores.getOrInsertComputed(context, () =>
        Object.fromEntries(names.map((name) => [name, wrapMethod(context, name)])),
      );
    });
    onTestFinished(() => {
      vi.restoreAllMocks();
      shutdown.reject(new Error('Killed'));
    });

    async function runUntilWrite(writeLimit) {
      const name = `run${writeLimit}`;
      const run = { writeLimit, writeCount: 0, contexts: new Set(), deadContexts: new Set(), finishedKeys: undefined };
      const runId = await submitCrew(file, { ...server, inputs: { run: name } });
      getRunResolvers(runId).resolve(run);
      const result = await attachCrew(runId, { ...server, onApproval: (approval) => decideApproval(name, approval) });
      expectNoRepeatedWork(getRecord(name), run.finishedKeys ?? [], result, name);
      return run;
    }

    // Two writes for each of four drafts, saves and gates, and for the last step. The extra run is never killed.
    const writeCount = 2 * (3 * 4 + 1);
    // All of them take over a minute, so by default only a sample runs.
    const writeLimits = process.env.KEELSON_EXHAUSTIVE
      ? Array.from({ length: writeCount + 1 }, (_, i) => i + 1)
      : [6, 11, 25];
    const remainingLimits = writeLimits.values();
    async function runRemaining() {
      for (const writeLimit of remainingLimits)
        expect((await runUntilWrite(writeLimit)).finishedKeys !== undefined).toBe(writeLimit <= writeCount);
    }
    await Promise.all([runRemaining(), runRemaining(), runRemaining()]);
  }, 900_000);
});

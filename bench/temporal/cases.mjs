import assert from 'node:assert/strict';
import { importKeelson } from '../harness/keelson.mjs';
import { LOOPBACK_ONLY } from '../harness/measures.mjs';
import { startProcess } from '../harness/rpc.mjs';
import { getExpectedText } from '../model/text.mjs';
import { createInputs } from '../workflow/control-flow.mjs';
import { createCrewConfig, createSlowProviders } from './crew.mjs';

/** The baseline: the same crew in one process, with a concurrency equal to the workers' total slot count. */
async function prepareLocalRun(params) {
  const { Runtime } = await importKeelson('workflow');
  const crew = createCrewConfig(params);
  crew.runtime.concurrency = params.workers * params.slots;
  const runtime = Runtime.fromConfig(crew, { providers: await createSlowProviders(params) });
  return { run: () => runtime.run() };
}

async function prepareWorkerRun(params) {
  const { runCrew } = await importKeelson('temporal');
  const server = { address: params.address, taskQueue: `${params.size} on ${params.workers} workers` };
  const workers = Array.from({ length: params.workers }, () =>
    startProcess(new URL('worker.mjs', import.meta.url), LOOPBACK_ONLY),
  );
  await Promise.all(workers.map((worker) => worker.call('start', { ...params, server })));
  return {
    // With `onEvent` set, the client monitors progress, as the CLI does.
    run: () =>
      runCrew(createCrewConfig(params), { ...server, inputs: params.topology && createInputs(params), onEvent() {} }),
    close: () => Promise.all(workers.map((worker) => worker.call('stop').finally(worker.stop))),
  };
}

export async function prepareCrew(contender, params) {
  const outputs = Array(params.size).fill(getExpectedText(params.script));
  return {
    ...(await (contender === 'bare' ? prepareLocalRun : prepareWorkerRun)(params)),
    check: ({ agentOutputs }) => assert.deepEqual(Object.values(agentOutputs), outputs),
  };
}

/** Also checks the run's history against Temporal's limits, and prints its size. */
export async function prepareMap(_contender, params) {
  const { Client, Connection } = await import('@temporalio/client');
  const { run, close } = await prepareWorkerRun(params);
  const connection = await Connection.connect({ address: params.address });
  return {
    async run() {
      const { runId, outputs } = await run();
      const { historyLength, historySize } = await new Client({ connection }).workflow.getHandle(runId).describe();
      console.error(`  history: ${historyLength} events, ${(historySize / 1e6).toFixed(1)} MB`);
      return { answers: outputs.answer, historyLength, historySize };
    },
    check({ answers, historyLength, historySize }) {
      assert.deepEqual(answers, Array(params.size).fill(getExpectedText(params.script)));
      assert.ok(historyLength < 51_200 && historySize < 50e6);
    },
    close: () => Promise.all([close(), connection.close()]),
  };
}

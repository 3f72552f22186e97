// Runs one Temporal worker in its own process.

import { importKeelson } from '../harness/keelson.mjs';
import { serveCalls } from '../harness/rpc.mjs';
import { createCrewConfig, createWorkerOptions } from './crew.mjs';

let worker;

serveCalls({
  async start({ server, slots, ...params }) {
    const { startWorker } = await importKeelson('temporal');
    worker = await startWorker(createCrewConfig(params), {
      ...server,
      concurrency: slots,
      ...(await createWorkerOptions(params)),
    });
  },
  stop: () => worker.stop(),
});

// One chat server of a cluster, in its own process.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { serve } from '@hono/node-server';
import { serveCalls } from '../harness/rpc.mjs';
import { createEchoModel } from '../server/echo-model.mjs';

/** Emits the current time at each interval, until its run is stopped. */
const createClockModel = ({ intervalMs }) => ({
  async generate(_prompt, onWord, signal) {
    for (;;) {
      onWord(`${Date.now()} `);
      await sleep(intervalMs, undefined, { signal });
    }
  },
});

serveCalls({
  async start({ contender, echo, clock, ...urls }) {
    const { createChatHandler } = await import(`./${contender}.mjs`);
    const model = clock ? createClockModel(clock) : echo && createEchoModel(echo);
    const server = serve({ fetch: await createChatHandler(model, urls), hostname: '127.0.0.1', port: 0 });
    await once(server, 'listening');
    return server.address().port;
  },
  readCpuMs() {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1000;
  },
});

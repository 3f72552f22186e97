// The process of one contender. It stores a case for each workload of a group, and measures them on request.
import { setTimeout as sleep } from 'node:timers/promises';
import { runWithProfiler } from './profile.mjs';
import { serveCalls } from './rpc.mjs';

const cases = new Map();

async function measureTime({ name, ms, batch = Number.POSITIVE_INFINITY }) {
  const state = cases.get(name);
  const { run, check, reset } = state;
  const sample = { total: 0, elapsed: 0, runs: 0, unmeasuredRuns: 0 };
  const endTime = performance.now() + ms;
  do {
    if (!state.remainingRuns) {
      sample.unmeasuredRuns += (await reset?.()) ?? 0;
      state.remainingRuns = batch;
    }
    const startedAt = performance.now();
    const before = process.cpuUsage();
    do {
      check(await run());
      sample.runs++;
    } while (--state.remainingRuns > 0 && performance.now() < endTime);
    const { user, system } = process.cpuUsage(before);
    sample.total += user + system;
    sample.elapsed += (performance.now() - startedAt) * 1000;
  } while (performance.now() < endTime);
  return sample;
}

async function measureUsedBytes(isResident) {
  // Finalizers and closing sockets free more memory in a later event loop iteration.
  for (let pass = 0; pass < 3; pass++) {
    await sleep(20);
    globalThis.gc();
  }
  const { heapUsed, external, rss } = process.memoryUsage();
  return isResident ? rss : heapUsed + external;
}

serveCalls({
  async prepare({ name, module, exportName, contender, params }) {
    cases.set(name, await (await import(module))[exportName](contender, params));
  },
  measureTime,
  profile: ({ label, ...options }) => runWithProfiler(label, () => measureTime(options)),
  async allocate({ name, warmUp, isResident }) {
    const before = await measureUsedBytes(isResident);
    const runs = (await cases.get(name).allocate({ warmUp }))?.runs ?? 1;
    return { total: (await measureUsedBytes(isResident)) - before, runs };
  },
  async release({ name }) {
    const { release, check } = cases.get(name);
    check(await release());
  },
  async close() {
    for (const { close } of cases.values()) await close?.();
  },
});

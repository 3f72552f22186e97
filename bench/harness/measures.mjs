// Each measure takes an entry (one contender on one workload) and returns its sampler, which resolves to
// `{ total, runs, unmeasuredRuns? }`. `total` is in microseconds or bytes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';

export const LOOPBACK_ONLY = ['--require', join(import.meta.dirname, 'loopback-only.cjs')];
const USAGE_AT_EXIT = ['--require', join(import.meta.dirname, 'usage-at-exit.cjs')];

async function prepareCase({ workload, contender, params, getWorker }) {
  const [module, exportName] = workload.case;
  const worker = getWorker();
  await worker.call('prepare', { name: workload.name, module: String(module), exportName, contender, params });
  return worker;
}

async function createCpuSampler(entry) {
  const worker = await prepareCase(entry);
  const { name, batch } = entry.workload;
  return ({ ms, profile }) =>
    worker.call(profile ? 'profile' : 'measureTime', { name, batch, ms, label: `${name}, ${entry.contender}` });
}

async function createWallSampler(entry) {
  const takeSample = await createCpuSampler(entry);
  return (options) => takeSample(options).then((result) => ({ ...result, total: result.elapsed }));
}

async function createMemorySampler(entry) {
  const worker = await prepareCase(entry);
  const { name, measure } = entry.workload;
  return async ({ warmUp }) => {
    // Otherwise a contender's idle sockets would count toward the baseline, not toward the cost of a stream.
    await entry.model.call('closeIdleConnections');
    const sample = await worker.call('allocate', { name, warmUp, isResident: measure === 'resident' });
    await entry.model.call('release');
    await worker.call('release', { name });
    return sample;
  };
}

async function runToExit(args, { env, cwd } = {}) {
  const startedAt = performance.now();
  const child = spawn(process.execPath, [...USAGE_AT_EXIT, ...args], {
    env: { ...process.env, ...env },
    cwd,
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
    timeout: 120_000,
  });
  const outputTimes = {};
  child.stdout.on('data', () => {
    outputTimes.lastOutputMicros = (performance.now() - startedAt) * 1000;
    outputTimes.firstOutputMicros ??= outputTimes.lastOutputMicros;
  });
  const [[code], stdout, stderr, usageJson] = await Promise.all([
    once(child, 'exit'),
    ...child.stdio.slice(1).map(text),
  ]);
  if (code !== 0) throw new Error(`The process exited with ${code}: ${stderr}`);
  return { stdout, ...outputTimes, ...JSON.parse(usageJson) };
}

/** Measures `field` of a new process, minus that of an empty process and minus `workload.modelWaitMs`. */
const createProcessMeasure =
  (field, baselineFile = 'empty.mjs') =>
  ({ workload, contender, params }) =>
  async () => {
    const { args, check, ...options } = workload.command(contender, params);
    const baseline = await runToExit([join(import.meta.dirname, baselineFile)]);
    const usage = await runToExit([...LOOPBACK_ONLY, ...args], options);
    check(usage.stdout);
    const modelWaitMicros = 1000 * (workload.modelWaitMs ?? 0);
    return { total: usage[field] - baseline[field] - modelWaitMicros, gross: usage[field], runs: 1 };
  };

export const MEASURES = {
  cpu: createCpuSampler,
  wall: createWallSampler,
  memory: createMemorySampler,
  resident: createMemorySampler,
  start: createProcessMeasure('micros'),
  peak: createProcessMeasure('bytes'),
  firstOutput: createProcessMeasure('firstOutputMicros', 'one-write.mjs'),
  lastOutput: createProcessMeasure('lastOutputMicros', 'one-write.mjs'),
};

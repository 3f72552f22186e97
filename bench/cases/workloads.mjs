// Workloads shared by several suites. Each factory takes the case's params, and returns every field except `name` and
// `contenders`.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { getExpectedText } from '../model/text.mjs';
import { createToolScript } from './tools.mjs';

export const getTurnCase = (name) => [new URL('turns.mjs', import.meta.url), name];

/** pi and TanStack AI always stream, so they are excluded from unstreamed workloads. */
export const filterUnstreamed = (contenders) => contenders.filter((name) => !['pi', 'tanstack'].includes(name));

export function createReplyWorkload({ streamed = false, deltas = 20, history = 0, tools = 0, ...params } = {}) {
  return {
    case: getTurnCase('prepareStatelessRun'),
    params: { streamed, history, tools, ...params },
    script: { deltas },
    expect: { requests: 1, streamed, tools, messages: history + 1 },
  };
}

export const createBulkDeltasWorkload = (params) => ({
  ...createReplyWorkload({ streamed: true, deltas: 5000, ...params }),
  units: 5000,
  unit: 'delta',
});

/** A batch ends when the session has grown by 10% or by 20 messages, whichever is more. */
export const createSessionWorkload = (params) => ({
  ...createReplyWorkload(params),
  case: getTurnCase('prepareSessionTurn'),
  batch: Math.max(10, params.history / 20),
});

export function createToolWorkload({ rounds = 5, calls = 2, fill, prefix, argumentDeltaLength, ...params } = {}) {
  const base = createReplyWorkload({ tools: 10, ...params });
  return {
    ...base,
    script: { ...createToolScript({ rounds, calls, fill, prefix }), argumentDeltaLength },
    expect: { ...base.expect, requests: rounds + 1 },
  };
}

/** Measures a workload in a new process, from start to exit. */
export const toColdStartWorkload = (
  { params, script, expect },
  check = (stdout) => assert.equal(stdout, getExpectedText(script)),
) => ({
  measure: 'start',
  unit: 'start',
  params,
  script,
  expect,
  command: (contender, params) => ({
    args: [join(import.meta.dirname, 'program.mjs'), contender, JSON.stringify(params)],
    check,
  }),
});

/**
 * Measures the elapsed time of a new process until `measure`: `firstOutput`, the text before its one tool call, or
 * `lastOutput`, the result. The model server delays each of its two responses by `latencyMs`.
 */
export function createLatencyWorkload(measure, latencyMs) {
  const workload = createToolWorkload({ streamed: true, tools: 1, rounds: 1, calls: 1, printsFirstDelta: true });
  const script = { ...workload.script, latencyMs, preamble: 'Searching.' };
  // Contenders differ in the separator between the texts of two steps.
  const check = (stdout) =>
    assert.ok(
      stdout.startsWith(script.preamble) && stdout.endsWith(getExpectedText(script)),
      `Unexpected stdout: ${stdout}`,
    );
  return {
    ...toColdStartWorkload({ ...workload, script }, check),
    measure,
    modelWaitMs: latencyMs * (measure === 'firstOutput' ? 1 : workload.expect.requests),
  };
}

/** Measures the peak resident size of a new process that runs a workload `params.runs` times. */
export const toPeakMemoryWorkload = (workload) => ({
  ...toColdStartWorkload(workload),
  measure: 'peak',
  unit: 'process',
  expect: { ...workload.expect, requests: workload.expect.requests * workload.params.runs },
  plan: { rounds: 1 },
});

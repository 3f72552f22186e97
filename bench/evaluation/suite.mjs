import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createReplyWorkload, createToolWorkload } from '../cases/workloads.mjs';

const CASES = new URL('cases.mjs', import.meta.url);

/** `base` is the workload of one case. */
function createEvaluationWorkload(name, caseCount, base, params) {
  return {
    name,
    contenders: ['keelson', 'mastra'],
    case: [CASES, 'prepareEvaluation'],
    params: { ...base.params, caseCount, ...params },
    script: base.script,
    expect: { ...base.expect, requests: base.expect.requests * caseCount },
    units: caseCount,
    unit: 'case',
    plan: { rounds: 3 },
    target: { ofBestPeer: 0.25 },
  };
}

const createPeakWorkload = (name, caseCount, target) => ({
  ...createEvaluationWorkload(name, caseCount, createReplyWorkload()),
  measure: 'peak',
  units: 1,
  unit: 'process',
  plan: { rounds: 1 },
  target,
  command: (contender, params) => ({
    args: [join(import.meta.dirname, 'program.mjs'), contender, JSON.stringify(params)],
    check: (stdout) => assert.equal(stdout, 'done'),
  }),
});

export default {
  title: 'Evaluation',
  workloads: [
    { ...createEvaluationWorkload('1,000 cases', 1000, createReplyWorkload()), group: 'Cases' },
    {
      ...createEvaluationWorkload('10,000 cases', 10_000, createReplyWorkload()),
      group: 'Cases',
      contenders: ['keelson'],
      target: { ofWorkload: ['1,000 cases', 1.25] },
    },
    {
      ...createEvaluationWorkload('1,000 cases, with a budget and a checkpoint', 1000, createReplyWorkload(), {
        budget: { tokens: 1e9 },
        hasCheckpoint: true,
      }),
      group: 'Cases',
      contenders: ['keelson'],
    },
    createEvaluationWorkload('200 cases, two tool calls each', 200, createToolWorkload({ rounds: 1 })),
    {
      ...createEvaluationWorkload('Live heap at the last of 10,000 cases', 10_000, createReplyWorkload()),
      case: [CASES, 'prepareRetainedMemory'],
      contenders: ['keelson'],
      measure: 'memory',
      plan: { rounds: 1 },
      target: { atMost: 2000 },
    },
    createPeakWorkload('Peak memory, 1,000 cases', 1000, { ofBestPeer: 0.5 }),
    {
      ...createPeakWorkload('Peak memory, 10,000 cases', 10_000, { ofWorkload: ['Peak memory, 1,000 cases', 1.25] }),
      contenders: ['keelson'],
    },
  ],
};

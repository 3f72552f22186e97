// This test helper logs a warning if `temporal` is not on PATH.
import { hasTemporal, startTemporal } from '../../test/support/temporal.ts';

const CREW = { size: 200, modelMs: 2000, slots: 25 };
const formatName = (workers) => `200 agents, 2 s a reply, ${workers} × 25 slots`;

const createWorkload = (workers) => ({
  name: formatName(workers),
  case: [new URL('cases.mjs', import.meta.url), 'prepareCrew'],
  measure: 'wall',
  contenders: ['keelson', 'bare'],
  script: { deltas: 20 },
  expect: { requests: CREW.size },
  params: { ...CREW, workers },
  plan: { rounds: 3 },
  target: workers > 1 ? { ofWorkload: [formatName(workers / 2), 0.65] } : { ofBare: 1.15 },
});

const MAP_WORKLOAD = {
  name: 'A map of 100,000 agents, instant model, 3 × 25 slots',
  case: [new URL('cases.mjs', import.meta.url), 'prepareMap'],
  measure: 'wall',
  contenders: ['keelson'],
  script: { deltas: 20 },
  expect: { requests: 0 },
  params: { topology: 'map', kind: 'agent', size: 100_000, slots: 25, workers: 3 },
  plan: { rounds: 1 },
};

export default {
  title: 'Crews on Temporal workers (bare: the same crew in one process)',
  async setup({ defer }) {
    const { address, remove } = await startTemporal();
    defer(remove);
    return { address };
  },
  workloads: hasTemporal ? [...[1, 2, 4].map(createWorkload), MAP_WORKLOAD] : [],
};

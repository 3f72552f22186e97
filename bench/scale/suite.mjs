import { createReplyWorkload, createSessionWorkload, createToolWorkload } from '../cases/workloads.mjs';

const CASES = new URL('cases.mjs', import.meta.url);
const BEST_CONTENDERS = ['keelson', 'xsai', 'ai-sdk', 'bare'];

/** Creates a workload at `baseSize` and at ten times that. The cost per unit may grow only within noise. */
function createScaledWorkloads(baseSize, formatName, createWorkload) {
  const [small, large] = [baseSize, baseSize * 10].map((size) => ({
    name: formatName(size.toLocaleString('en')),
    contenders: BEST_CONTENDERS,
    units: size,
    target: { ofBestPeer: 0.5 },
    ...createWorkload(size),
  }));
  const group = small.measure === 'memory' ? undefined : `${small.name}, and ten times that`;
  return [
    { ...small, group },
    { ...large, group, target: { ...large.target, ofWorkload: [small.name, 1.25] } },
  ];
}

const createManySessionsWorkload = (exportName, params) => ({
  case: [CASES, exportName],
  params,
  expect: { requests: 0 },
  unit: 'session',
  contenders: ['keelson'],
  plan: { rounds: 1 },
});

export default {
  title: 'Ten times the usual size',
  workloads: [
    ...createScaledWorkloads(
      1000,
      (size) => `${size} messages in a session`,
      (history) => ({ ...createSessionWorkload({ history }), unit: 'message' }),
    ),
    ...createScaledWorkloads(
      1000,
      (size) => `${size} messages from the caller`,
      (history) => ({ ...createReplyWorkload({ history }), unit: 'message' }),
    ),
    ...createScaledWorkloads(
      50,
      (size) => `${size} tools, one round`,
      (tools) => ({ ...createToolWorkload({ tools, rounds: 1 }), unit: 'tool' }),
    ),
    ...createScaledWorkloads(
      500,
      (size) => `${size} kB of streamed arguments`,
      (kB) => ({
        ...createToolWorkload({
          streamed: true,
          rounds: 1,
          calls: 1,
          fill: { field: 'query', length: kB * 1000 },
          argumentDeltaLength: 64,
        }),
        unit: 'kB',
        plan: { rounds: 3 },
      }),
    ),
    ...createScaledWorkloads(
      10_000,
      (size) => `${size} sessions: a turn each, then deleted`,
      (size) => createManySessionsWorkload('prepareTurnsAndDeletion', { sessions: size }),
    ),
    ...createScaledWorkloads(
      10_000,
      (size) => `${size} sessions: memory held`,
      (size) => ({ ...createManySessionsWorkload('prepareRetainedMemory', { sessions: size }), measure: 'memory' }),
    ),
    {
      name: '100,000 sessions: memory left after deletion',
      ...createManySessionsWorkload('prepareRetainedMemory', { sessions: 100_000, isDeleted: true }),
      measure: 'memory',
      units: 100_000,
      // An empty object takes at least 24 bytes, so this limit excludes any object retained per session.
      target: { atMost: 10 },
    },
  ],
};

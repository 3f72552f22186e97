const createWorkload = (name, params, overrides) => ({
  name,
  case: [new URL('cases.mjs', import.meta.url), 'prepareCrew'],
  contenders: ['keelson', 'langgraph'],
  script: { deltas: 20 },
  expect: { requests: params.usesHttp ? params.size : 0 },
  params,
  units: params.size,
  unit: 'agent',
  ...overrides,
});

const createWallTimeWorkload = (name, topology, size) =>
  createWorkload(
    `Wall time, ${name}`,
    { topology, size },
    {
      measure: 'wall',
      contenders: ['keelson', 'langgraph', 'bare'],
      units: 1,
      unit: 'run',
      plan: { rounds: 3 },
      target: { ofBare: 1.05 },
    },
  );

/** A large crew has more live objects for the garbage collector to trace, but its cost per agent may at most double. */
function createScaledWorkloads(label, topology, isSynchronized = false) {
  const model = isSynchronized ? 'all waiting at once' : 'instant model';
  const formatName = (size) => `${label} of ${size.toLocaleString('en')}, ${model}`;
  return [100, 1000, 10_000].map((size) =>
    createWorkload(
      formatName(size),
      { topology, size, isSynchronized },
      {
        group: `${label}, ${model}`,
        contenders: size === 100 ? ['keelson', 'langgraph'] : ['keelson'],
        target: size === 100 ? { ofBestPeer: 0.5 } : { ofWorkload: [formatName(100), 2] },
      },
    ),
  );
}

const CONTROL_FLOW_MODULE = new URL('control-flow.mjs', import.meta.url);

function createControlFlowWorkloads(topology, size) {
  const formatName = (count) =>
    topology === 'loop'
      ? `Loop of ${count.toLocaleString('en')} iterations`
      : `Map of ${count.toLocaleString('en')} items`;
  const createVariant = (name, params, overrides) =>
    createWorkload(
      name,
      { topology, ...params },
      { units: params.size * (topology === 'loop' ? 2 : 1), unit: 'node', ...overrides },
    );
  const cpuWorkloads = ['function', 'agent'].map((kind) =>
    createVariant(
      `${formatName(size)}, ${kind}s`,
      { size, kind },
      {
        case: [CONTROL_FLOW_MODULE, 'prepareControlFlow'],
        plan: { rounds: 3 },
        target: { ofBestPeer: 0.25 },
      },
    ),
  );
  const formatStoredName = (count) => `${formatName(count)}, agents, stored`;
  const storedWorkloads = [size, 4 * size].map((count) =>
    createVariant(
      formatStoredName(count),
      { size: count, kind: 'agent' },
      {
        case: [CONTROL_FLOW_MODULE, 'prepareStoredBytes'],
        measure: 'memory',
        group: `${topology}, stored`,
        contenders: ['keelson'],
        plan: { rounds: 1 },
        target: count > size ? { ofWorkload: [formatStoredName(size), 1.1] } : undefined,
      },
    ),
  );
  return [...cpuWorkloads, ...storedWorkloads];
}

export default {
  title: 'Crews',
  workloads: [
    createWorkload('Chain of 5, over HTTP', { topology: 'chain', size: 5, usesHttp: true }),
    createWorkload('Layers of 100, over HTTP', { topology: 'layered', size: 100, usesHttp: true }),
    ...createScaledWorkloads('Layers', 'layered'),
    ...createScaledWorkloads('Chain', 'chain'),
    ...createScaledWorkloads('Fan-in', 'fanIn'),
    ...createScaledWorkloads('Fan-in', 'fanIn', true),
    createWorkload(
      'Fan-in of 40,000, all waiting at once',
      { topology: 'fanIn', size: 40_000, isSynchronized: true },
      {
        group: 'Fan-in, all waiting at once',
        contenders: ['keelson'],
        target: { ofWorkload: ['Fan-in of 10,000, all waiting at once', 1.25] },
      },
    ),
    ...createControlFlowWorkloads('loop', 1000),
    ...createControlFlowWorkloads('map', 10_000),
    createWallTimeWorkload('a quick chain beside a slow agent', 'chainWithSlowNode', 11),
    createWallTimeWorkload('uneven layers of 60', 'unevenLayers', 60),
  ],
};

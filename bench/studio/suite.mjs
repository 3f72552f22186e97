import { hasPostgres, startPostgres } from '../../test/support/postgres.ts';
import { hasRedis, startRedis } from '../../test/support/redis.ts';
import { createReplyWorkload, createToolWorkload } from '../cases/workloads.mjs';

const CASES = new URL('cases.mjs', import.meta.url);
const SERVERS = { postgres: startPostgres, redis: startRedis };
const STORES = [['sqlite', 'SQLite'], hasPostgres && ['postgres', 'PostgreSQL'], hasRedis && ['redis', 'Redis']].filter(
  Boolean,
);
const formatCount = (number) => number.toLocaleString('en');

/** Returns a workload for each size. The larger one may take twice as long. */
function createOpeningWorkloads(store, formatName, exportName, sizes) {
  return sizes.map((size, index) => ({
    name: formatName(formatCount(size)),
    case: [CASES, exportName],
    params: { store, size },
    script: {},
    expect: { requests: 0 },
    measure: 'wall',
    unit: 'view',
    contenders: ['keelson'],
    group: formatName('N'),
    target: index > 0 ? { ofWorkload: [formatName(formatCount(sizes[0])), 2] } : {},
  }));
}

/** `turnCount` turns share one batch of traces, whose writing is timed. With 1, a process has no other traffic. */
function createTracingWorkloads(name, { params, script, expect }, turnCount, turnsPerSession) {
  return [false, true].map((isTraced) => ({
    name: isTraced ? `${name}, traced` : name,
    case: [CASES, 'prepareTurns'],
    params: { ...params, isTraced, turnCount, turnsPerSession },
    script,
    expect: { ...expect, requests: expect.requests * turnCount },
    units: turnCount,
    unit: 'turn',
    contenders: ['keelson'],
    group: name,
    plan: { rounds: 9 },
    target: isTraced ? { ofWorkload: [name, 1.25] } : {},
  }));
}

const createViewWorkloads = ([store, title]) => [
  ...createOpeningWorkloads(
    store,
    (size) => `${title}: open a list of ${size} sessions`,
    'prepareList',
    [100, 100_000],
  ),
  ...createOpeningWorkloads(
    store,
    (size) => `${title}: open a session of ${size} messages`,
    'prepareSession',
    [100, 10_000],
  ),
];

function createTurnWorkloads([store, title]) {
  const reply = createReplyWorkload({ store, tools: 10, streamed: true });
  const withTools = createToolWorkload({ store, rounds: 1, streamed: true });
  return [50, 1].flatMap((turnCount) => [
    ...createTracingWorkloads(`${title}: first turns, ${turnCount} a batch`, reply, turnCount, 1),
    ...createTracingWorkloads(`${title}: turns with 2 calls, ${turnCount} a batch`, withTools, turnCount, 10),
  ]);
}

const WORKLOADS = [
  ...STORES.flatMap(createViewWorkloads),
  ...[...STORES, ['memory', 'In memory']].flatMap(createTurnWorkloads),
];

export default {
  title: "The studio's server, and tracing",
  /** Each workload has its own database, because a list shows all the sessions of one. */
  async setup({ workloads, defer }) {
    const databases = {};
    for (const [store, startServer] of Object.entries(SERVERS)) {
      const users = workloads.filter(({ params }) => params.store === store);
      if (users.length === 0) continue;
      const server = await startServer();
      defer(server.remove);
      for (const { name } of users) databases[name] = await server.createDatabase();
    }
    return { databases };
  },
  workloads: WORKLOADS.map((workload) => ({
    ...workload,
    params: { ...workload.params, name: workload.name },
  })),
};

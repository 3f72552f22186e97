import {
  createBulkDeltasWorkload,
  createLatencyWorkload,
  createReplyWorkload,
  createSessionWorkload,
  createToolWorkload,
  filterUnstreamed,
  getTurnCase,
  toColdStartWorkload,
  toPeakMemoryWorkload,
} from '../cases/workloads.mjs';

const ALL_CONTENDERS = ['keelson', 'xsai', 'ai-sdk', 'pi', 'tanstack', 'openai-agents', 'langchain', 'mastra', 'bare'];

const steadyStateWorkloads = [
  { name: 'Short reply', ...createReplyWorkload(), contenders: filterUnstreamed(ALL_CONTENDERS) },
  { name: 'Short reply, streamed', ...createReplyWorkload({ streamed: true }) },
  { name: '5 rounds of 2 calls, 10 tools', ...createToolWorkload(), contenders: filterUnstreamed(ALL_CONTENDERS) },
  { name: '5 rounds of 2 calls, 10 tools, streamed', ...createToolWorkload({ streamed: true }) },
  { name: '400 messages in a session', ...createSessionWorkload({ streamed: true, history: 400, store: 'memory' }) },
  { name: '400 messages from the caller', ...createReplyWorkload({ streamed: true, history: 400 }) },
  {
    name: '400 messages from the caller, new objects',
    ...createReplyWorkload({ streamed: true, history: 400 }),
    case: getTurnCase('prepareNewHistoryRun'),
    batch: 1,
  },
  { name: '5,000 deltas in bulk', ...createBulkDeltasWorkload() },
  {
    name: '50 paced streams',
    case: getTurnCase('prepareConcurrentRuns'),
    params: { streamed: true, streams: 50 },
    script: { deltas: 100, intervalMs: 5 },
    expect: { requests: 50, streamed: true },
    units: 50 * 100,
    unit: 'delta',
    plan: { warmUpMs: 1500, rounds: 7, roundMs: 0 },
  },
];

// One round, because a later one would reuse the pages that the first made resident.
const openStreamsWorkload = {
  case: getTurnCase('prepareOpenStreams'),
  params: { streams: 1000 },
  script: { deltas: 20, pauseAfter: 11 },
  expect: { requests: 1, streamed: true },
  unit: 'stream',
  plan: { rounds: 1 },
};

export default {
  title: 'The agent loop',
  workloads: [
    ...steadyStateWorkloads.map((workload) => ({ group: 'Steady work', plan: { warmUpMs: 1500 }, ...workload })),
    { name: 'Memory, 1,000 streams open', measure: 'memory', ...openStreamsWorkload },
    { name: 'Resident memory, 1,000 streams open', measure: 'resident', ...openStreamsWorkload },
    {
      name: 'Peak memory, 1,000 streamed runs',
      ...toPeakMemoryWorkload(createToolWorkload({ streamed: true, rounds: 1, runs: 1000 })),
    },
    { name: 'Cold start to first reply', ...toColdStartWorkload(createReplyWorkload({ streamed: true, tools: 1 })) },
    { name: 'Time to first token, 200 ms latency', ...createLatencyWorkload('firstOutput', 200) },
    { name: 'Time to result, one tool call, 200 ms latency', ...createLatencyWorkload('lastOutput', 200) },
  ].map((workload) => ({ contenders: ALL_CONTENDERS, ...workload })),
};

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { createReview } from '../cases/tools.mjs';
import {
  createBulkDeltasWorkload,
  createReplyWorkload,
  createSessionWorkload,
  createToolWorkload,
  filterUnstreamed,
  getTurnCase,
  toColdStartWorkload,
} from '../cases/workloads.mjs';
import { COMMANDS } from './command.mjs';
import { listenWithTls } from './tls.mjs';

// The fastest peers in the `agent` suite.
const BEST_CONTENDERS = ['keelson', 'xsai', 'ai-sdk', 'pi', 'bare'];
const FULL_FEATURED = ['keelson', 'xsai', 'ai-sdk'];
const PRICED_MODEL = { price: { input: 1, output: 5 }, contextWindow: 1_000_000 };
const MCP_SERVER = { command: process.execPath, args: [join(import.meta.dirname, 'mcp-server.mjs')] };

const createStructuredWorkload = (points) => ({
  contenders: FULL_FEATURED,
  case: getTurnCase('prepareStructuredRun'),
  params: { output: true, zod: true, modelOptions: { supportsStructured: true } },
  script: { text: JSON.stringify(createReview(points)) },
  expect: { requests: 1, streamed: false },
});

/** Only Keelson enables `extras`; the peers run the plain workload. */
function createSteeringWorkload(...extras) {
  const { case: sessionCase, batch } = createSessionWorkload({ history: 20 });
  return {
    ...createToolWorkload({ history: 20, extras, modelOptions: PRICED_MODEL }),
    case: sessionCase,
    batch: batch / 2,
  };
}

const steadyStateWorkloads = [
  { name: 'say', ...createSessionWorkload({ history: 10 }) },
  { name: 'say, read as text', ...createSessionWorkload({ history: 10, streamed: true }) },
  { name: 'stream', ...createSessionWorkload({ history: 10, streamed: true, events: true }) },
  {
    name: 'stream, 2,000 deltas',
    ...createSessionWorkload({ history: 10, streamed: true, events: true, deltas: 2000 }),
    units: 2000,
    unit: 'delta',
  },
  { name: 'execute', ...createReplyWorkload() },
  { name: 'execute, 500 kB prompt', ...createReplyWorkload({ promptLength: 500_000 }) },
  {
    name: 'execute, 3 MB image',
    ...createReplyWorkload({ imageBytes: 3e6 }),
    case: getTurnCase('prepareImageRun'),
    // Its allocations change V8's heap sizing, which would affect other workloads in the same process.
    group: 'An image',
    contenders: FULL_FEATURED,
  },
  { name: 'execute, 50 kB tool results', ...createToolWorkload({ resultLength: 50_000 }) },
  { name: 'execute, 20 parallel calls', ...createToolWorkload({ tools: 20, rounds: 1, calls: 20 }) },
  {
    name: 'execute, agent built for each run',
    ...createToolWorkload({ rounds: 1 }),
    case: getTurnCase('prepareRebuiltAgentRun'),
  },
  { name: 'runStructured, 3 items', ...createStructuredWorkload(3) },
  { name: 'runStructured, 1,000 items', ...createStructuredWorkload(1000) },
  { name: 'Tool rounds in a session', ...createSteeringWorkload() },
  { name: 'Tool rounds with guards', ...createSteeringWorkload('addGuards') },
  { name: 'Tool rounds with hints', ...createSteeringWorkload('addHints') },
  { name: 'Tool rounds with budgets', ...createSteeringWorkload('addBudgets') },
  { name: 'Tool rounds with all three', ...createSteeringWorkload('addGuards', 'addHints', 'addBudgets') },
  { name: 'Tool rounds with zod', ...createToolWorkload({ zod: true }), contenders: FULL_FEATURED },
  {
    name: 'Tool rounds over MCP',
    ...createToolWorkload({ mcpServer: MCP_SERVER, prefix: 'catalogue__' }),
    contenders: ['keelson', 'ai-sdk'],
  },
  { name: 'TLS: short reply, streamed', ...createReplyWorkload({ streamed: true, tls: true }) },
  { name: 'TLS: tool rounds', ...createToolWorkload({ tls: true }) },
  { name: 'TLS: 5,000 deltas', ...createBulkDeltasWorkload({ tls: true }) },
].map((workload) => ({ group: 'Interfaces and features', plan: { warmUpMs: 600, roundMs: 100 }, ...workload }));

const coldStartWorkloads = [
  { name: 'Cold start, TLS', ...toColdStartWorkload(createReplyWorkload({ streamed: true, tools: 1, tls: true })) },
  {
    name: 'Cold start, one tool call',
    ...toColdStartWorkload(createToolWorkload({ streamed: true, tools: 1, rounds: 1, calls: 1 })),
  },
  {
    name: 'Cold start, zod tool',
    ...toColdStartWorkload(createToolWorkload({ streamed: true, tools: 1, rounds: 1, calls: 1, zod: true })),
    contenders: FULL_FEATURED,
  },
];

const priceLookupWorkload = {
  name: 'Cold start, price look-up',
  measure: 'start',
  unit: 'start',
  contenders: ['keelson'],
  expect: { requests: 0 },
  command: () => ({
    args: [join(import.meta.dirname, 'price-lookup.mjs')],
    check: (stdout) => assert.ok(Number(stdout) > 0, `Unexpected stdout: ${stdout}`),
  }),
};

export default {
  title: 'Interfaces and features',
  setup: async (context) => ({ tlsURL: await listenWithTls(context) }),
  workloads: [...steadyStateWorkloads, ...coldStartWorkloads, priceLookupWorkload, ...COMMANDS].map((workload) => ({
    contenders: workload.params?.streamed ? BEST_CONTENDERS : filterUnstreamed(BEST_CONTENDERS),
    ...workload,
  })),
};

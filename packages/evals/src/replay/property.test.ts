import * as fc from 'fast-check';
import { inMemory } from 'keelson';
import { exportSession, replaySession } from 'keelson/evals';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { buildAgent, runScenario, scenarios } from '../../test/random-session.ts';

const RUN_COUNT = 300;

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => vi.useRealTimers());

/** Replays on an agent whose model, tools, `onApproval` and store record every use in `sideEffects`. */
async function replayScenario({ features }, recording, mutate) {
  const sideEffects = [];
  const createSpies = (names) => Object.fromEntries(names.map((name) => [name, () => sideEffects.push(name)]));
  const hooks = createSpies(['respond', 'onExecute', 'decide', 'summarize']);
  const agent = buildAgent(features, hooks, createSpies(Object.keys(inMemory())), mutate);
  try {
    return await replaySession(agent, JSON.parse(JSON.stringify(recording)));
  } finally {
    expect(sideEffects).toEqual([]);
  }
}

test('any conversation replays on the same agent without a divergence or a side effect', () =>
  fc.assert(
    fc.property(scenarios, async (scenario) => {
      const recording = await exportSession(await runScenario(scenario));
      const { messages } = await replayScenario(scenario, recording);
      const countResponses = (log) => log.filter(({ role }) => role === 'assistant').length;
      expect(countResponses(messages)).toBe(countResponses(recording.messages));
    }),
    { numRuns: RUN_COUNT },
  ));

const listMessages = ({ messages, subagents }) => [...messages, ...subagents.flatMap(listMessages)];
const addGuard = (on, check) => (builder) => builder.guard({ name: 'mutation', on: [on], check });
const isOutputOf = (name) => (message) => message.name === name && !message.isError && !message.outcome;
const addToolCallGuard = (name, type) =>
  addGuard('tool-call', ({ call }) => ({ type: call.name === name ? type : 'allow' }));

/** Each has a test for a message that shows it, and a change of every agent's builder. */
const MUTATIONS = [
  [
    ({ content }) => content === 'Total?',
    addGuard('input', ({ text }) => ({ type: text === 'Total?' ? 'deny' : 'allow' })),
  ],
  [
    ({ content }) => content === 'One moment. ',
    addGuard('output', ({ text }) => ({ type: 'rewrite', text: text.replace('One', 'A') })),
  ],
  [isOutputOf('refund'), addToolCallGuard('refund', 'deny')],
  [isOutputOf('read'), addToolCallGuard('read', 'ask')],
  [isOutputOf('transfer_to_billing'), addToolCallGuard('transfer_to_billing', 'deny')],
  [
    isOutputOf('chart'),
    (builder) =>
      builder.use({
        middleware: [
          { name: 'mutation', wrapToolCall: async (_, next) => ({ ...(await next()), sources: undefined }) },
        ],
      }),
  ],
];

test('a mutation that affects any message of any log diverges', async () => {
  const testedMutations = new Set();
  await fc.assert(
    fc.property(scenarios, async (scenario) => {
      const recording = await exportSession(await runScenario(scenario));
      const messages = listMessages(recording);
      for (const [isAffected, mutate] of MUTATIONS) {
        if (!messages.some(isAffected)) continue;
        testedMutations.add(mutate);
        await expect(replayScenario(scenario, recording, mutate)).rejects.toMatchObject({ code: 'replay_diverged' });
      }
    }),
    { numRuns: Math.ceil(RUN_COUNT / 4) },
  );
  expect(testedMutations.size).toBe(MUTATIONS.length);
});

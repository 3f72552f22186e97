import * as fc from 'fast-check';
import { Agent, inMemory } from 'keelson';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';
import { createApiClient } from '../../test/screen-fixtures.ts';
import { SpendingRecorder } from './spending-recorder.ts';

test('totals are exact for any calls, concurrent recorders and failed writes', async () => {
  const call = fc.record({
    recorder: fc.nat(2),
    model: fc.constantFrom('a', 'b'),
    cents: fc.option(fc.nat(500)),
    isFailing: fc.boolean(),
  });
  const property = fc.asyncProperty(fc.array(call, { maxLength: 12 }), async (calls) => {
    const memory = inMemory();
    const failures = calls.map(({ isFailing }) => isFailing);
    const swap = (...args) => (failures.pop() ? Promise.reject(new Error('Connection reset.')) : memory.swap(...args));
    const recorders = [0, 1, 2].map(() => new SpendingRecorder({ ...memory, swap }));
    await Promise.all(
      calls.map(({ recorder, model, cents }) => {
        const costUsd = cents === null ? undefined : cents / 100;
        const usage = { inputTokens: 8, outputTokens: 2, totalTokens: 10, cachedInputTokens: 4, costUsd };
        recorders[recorder].add({ model, agent: 'support', usage });
        return recorders[recorder].flush();
      }),
    );
    failures.length = 0;
    await Promise.all(recorders.map((recorder) => recorder.flush()));
    expect((await createApiClient({ memory })('spending?days=2')).total).toMatchObject({
      calls: calls.length,
      cachedInputTokens: 4 * calls.length,
      nanoUsd: calls.reduce((sum, { cents }) => sum + cents * 1e7, 0),
      unpricedTokens: 10 * calls.filter(({ cents }) => cents === null).length,
    });
  });
  await fc.assert(property, { seed: 21, numRuns: 40 });
});

test('two connections to one database are counted once, and many agents are summed in one row', async () => {
  const memory = inMemory();
  const agent = Agent.builder()
    .provider(scripted(['Hi']))
    .memory({ ...memory })
    .budget({ tokens: 50_000, per: () => 'acme' })
    .build();
  await agent.execute('Hi');
  const recorder = new SpendingRecorder(memory);
  const usage = { inputTokens: 8, outputTokens: 2, totalTokens: 10, cachedInputTokens: 0 };
  for (let index = 0; index < 30; index++) recorder.add({ model: 'a', agent: `agent${index}`, usage });
  await recorder.flush();
  const { total, agents, accounts } = await createApiClient({ memory, agents: [agent] })('spending');
  expect([total.calls, accounts.total, agents.length]).toEqual([30, 1, 25]);
  expect(agents.at(-1)).toMatchObject({ name: '6 others', calls: 6 });
});

import { inMemory } from 'keelson';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createAmountTool, createCallStep, startServer } from '../../test/support.ts';

const APPROVE = { approved: true };

/** Starts two servers on one store. `tenants` collects the tenant of each executed refund. */
async function startServers(script, memory = inMemory()) {
  const tenants = [];
  const refund = createAmountTool('refund', (_, { context }) => tenants.push(context.tenant), { needsApproval: true });
  const options = { build: (builder) => builder.memory(memory).tool(refund), canApprove: () => true };
  const [first, second] = [await startServer(script, options), await startServer(script, options)];
  return { first, second, tenants };
}

const sayInTenant = (server, tenant, text) => server.createClient('customer', { 'x-tenant': tenant }).say(text);

test('an approval has the context of its run, although another server received a message during that run', async () => {
  const release = Promise.withResolvers();
  const memory = inMemory();
  const swap = vi.spyOn(memory, 'swap');
  const { first, second, tenants } = await startServers(
    ({ messages }) => (messages.length === 1 ? release.promise : 'Done.'),
    memory,
  );
  const firstTurn = sayInTenant(first, 'north', 'Refund');
  await vi.waitUntil(() => first.model.requests.length, 30_000);
  const secondTurn = sayInTenant(second, 'south', 'Hello');
  await vi.waitUntil(() => JSON.stringify(swap.mock.calls).includes('Hello'), 30_000);
  release.resolve(createCallStep('refund'));
  await Promise.all([firstTurn, secondTurn]);
  const [{ id }] = await second.manager.listApprovals();
  await second.manager.post(`/approvals/${id}`, APPROVE);
  expect(tenants).toEqual(['north']);
});

test('an approval that follows a decision has the context of the decided call', async () => {
  const steps = [createCallStep('refund', { amount: 1 }), 'Waiting.', createCallStep('refund', { amount: 2 }), 'Done.'];
  const { first, second, tenants } = await startServers(() => steps.shift());
  await sayInTenant(first, 'north', 'Refund');
  await sayInTenant(second, 'south', 'Hello');
  for (const { manager } of [first, second]) {
    const [{ id }] = await manager.listApprovals();
    await manager.post(`/approvals/${id}`, APPROVE);
  }
  expect(tenants).toEqual(['north', 'north']);
});

test('an approval has its context, although its process dies immediately after storing it', async () => {
  const store = inMemory();
  let isDead = false;
  const swap = async (scope, key, ...values) => {
    if (isDead && key !== 'turn') throw new Error('offline');
    isDead ||= key.startsWith('approval:open:');
    return store.swap(scope, key, ...values);
  };
  const dying = await startServers(['Hello.', createCallStep('refund')], { ...store, swap });
  const { first, tenants } = await startServers(['Done.'], store);
  await sayInTenant(dying.first, 'north', 'Hello');
  await sayInTenant(dying.first, 'south', 'Refund');
  const [{ id }] = (await (await first.createClient('customer').get('/approvals?own=true')).json()).approvals;
  expect([(await first.manager.post(`/approvals/${id}`, APPROVE)).status, tenants]).toEqual([200, ['south']]);
});

test('a listing has a bounded number of concurrent store reads', async () => {
  const memory = inMemory();
  const { first } = await startServers(() => createCallStep('refund'), memory);
  for (let index = 0; index < 30; index++) await first.customer.say('Refund', `chat-${index}`);
  const { get } = memory;
  let [activeCount, peakCount] = [0, 0];
  const spy = vi.spyOn(memory, 'get').mockImplementation(async (scope, key) => {
    peakCount = Math.max(peakCount, ++activeCount);
    await new Promise(setImmediate);
    activeCount--;
    return get(scope, key);
  });
  onTestFinished(() => spy.mockRestore());
  expect([(await first.manager.listApprovals()).length, peakCount]).toEqual([30, 8]);
});

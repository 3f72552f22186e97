import { inMemory, sessionScope } from 'keelson';
import { expect, test } from 'vitest';
import { expectPromisesToHold } from '../../test/random-agent-checks.ts';
import { buildAgent, createPlan, driveToCompletion } from '../../test/random-agents.ts';
import { createFailingMemory, createSecondClient } from '../../test/support.ts';

const SEED_COUNT = Number(process.env.KEELSON_SEEDS ?? 8);
const sessionId = 's';

/** Runs a plan on a client that dies at write `killAt`, and finishes it on another. Returns the first one's write count. */
async function runPlan(plan, killAt) {
  const store = inMemory();
  const records = [];
  let writeCount = 0;
  const isDead = () => writeCount > killAt;
  const client = createFailingMemory((method) => {
    if (method === 'append' || method === 'swap') writeCount++;
    return isDead();
  }, store);
  const record = (entry) => records.push(entry);
  const startClient = (memory) =>
    driveToCompletion(buildAgent(plan.root, memory, record).session(sessionId), plan, record);

  let result = await startClient(client).catch((error) => expect([error.code, isDead()]).toEqual(['storage', true]));
  const wasKilled = isDead();
  if (wasKilled) {
    // The lease of the root session expires. Those of its sub-agents must not need to.
    const lease = await store.get(sessionScope(sessionId), 'turn');
    await store.swap(sessionScope(sessionId), 'turn', lease, lease && { log: lease.log });
    result = await startClient(createSecondClient(store));
  }
  const agent = buildAgent(plan.root, createSecondClient(store), record);
  await expectPromisesToHold({ plan, agent, sessionId, result, records, wasKilled });
  return writeCount;
}

test.each(Array.from({ length: SEED_COUNT }, (_, seed) => seed))(
  'random agent %i keeps every promise when it is killed at any write',
  { timeout: 120_000 },
  async (seed) => {
    const plan = createPlan(seed);
    const writeCount = await runPlan(plan, Number.POSITIVE_INFINITY);
    for (let killAt = 0; killAt < writeCount; killAt++) {
      await runPlan(plan, killAt).catch((error) => {
        throw new Error(`Killed at write ${killAt}: ${error.message}`, { cause: error });
      });
    }
  },
);

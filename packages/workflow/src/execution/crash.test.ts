import { inMemory } from 'keelson';
import { Runtime } from 'keelson/workflow';
import { expect, test } from 'vitest';
import { createWorkRecorder, expectNoRepeatedWork, listFinishedKeys, writeNestedCrew } from '../../test/nested-crew.ts';

/** Returns a view of `memory` whose process dies after `writeLimit` writes: no later call returns or takes effect. */
function createKillableStore(memory, writeLimit) {
  const termination = Promise.withResolvers();
  let writeCount = 0;
  const methods = Object.entries(memory).map(([name, method]) => [
    name,
    async (...args) => {
      if (writeCount >= writeLimit) return new Promise(() => {});
      if (!['swap', 'append'].includes(name) || ++writeCount < writeLimit) return method(...args);
      await method(...args);
      return new Promise(() => termination.resolve('killed'));
    },
  ]);
  return { store: Object.fromEntries(methods), termination: termination.promise, getWriteCount: () => writeCount };
}

test('a crew that nests a map, a loop and a gate repeats nothing finished, whichever write its process dies after', async () => {
  const file = writeNestedCrew();
  const { extensions, getRecord, decideApproval } = createWorkRecorder();
  const launch = (run, memory, resume) =>
    Runtime.fromFile(file, { ...extensions, memory }).run({
      resume,
      inputs: { run },
      onApproval: (approval) => decideApproval(run, approval),
    });
  const counter = createKillableStore(inMemory(), Number.POSITIVE_INFINITY);
  await launch('complete', counter.store);
  expect(counter.getWriteCount()).toBeGreaterThan(40);

  // Concurrently, because a resumed agent may wait ten seconds for the lease of the dead process.
  const approvalsByRun = await Promise.all(
    Array.from({ length: counter.getWriteCount() }, async (_, i) => {
      const [run, memory] = [`run${i + 1}`, inMemory()];
      const { store, termination } = createKillableStore(memory, i + 1);
      expect(await Promise.race([launch(run, store), termination])).toBe('killed');
      const [storedRun] = await memory.list('workflow-runs');
      const finishedKeys = await listFinishedKeys(memory, `workflow:${storedRun?.key}`);
      expectNoRepeatedWork(getRecord(run), finishedKeys, await launch(run, memory, true), run);
      return getRecord(run).approvals;
    }),
  );
  expect(approvalsByRun.flat().filter(({ kind }) => kind === 'step').length).toBeGreaterThanOrEqual(5);
});

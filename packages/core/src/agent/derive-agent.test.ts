import { inMemory } from 'keelson';
import { deriveAgent } from 'keelson/extend';
import { expect, test, vi } from 'vitest';
import { createCallResponse, createTestAgent } from '../../test/support.ts';

function createRecorder(fields = {}) {
  const names = [];
  const wrapModelCall = ({ run }, next) => {
    names.push(run.agentName);
    return next();
  };
  return { names, middleware: [{ name: 'recorder', wrapModelCall, ...fields }] };
}

/** The root hands off to a target, which calls a sub-agent. A guard of the root runs a fourth agent. */
function createTeam(bundle = {}) {
  const store = inMemory();
  const afterRun = vi.fn();
  const create = (name, script, configure = (builder) => builder) =>
    createTestAgent(script, (builder) =>
      configure(
        builder
          .name(name)
          .memory(store)
          .budget({ tokens: 1e9, per: () => name })
          .use({ sessionHooks: { afterRun } }),
      ),
    ).agent;
  const [child, judge] = [create('child', ['Found']), create('judge', ['Fine'])];
  const target = create('target', [createCallResponse(['ask', { prompt: 'Look' }]), 'Done'], (builder) =>
    builder.tool(child.asTool({ name: 'ask', description: '' })),
  );
  const check = ({ text }, run) => judge.execute(text, { parent: run }).then(() => ({ type: 'allow' }));
  const root = create('root', [createCallResponse('transfer_to_target')], (builder) =>
    builder
      .handoff(target)
      .guard({ name: 'judge', on: ['input'], check })
      .use(bundle),
  );
  return { root, store, afterRun };
}

test('a derived agent uses its store and middleware in handoff targets and sub-agents', async () => {
  const { root, store, afterRun } = createTeam();
  const { names, middleware } = createRecorder();
  const memory = inMemory();
  const listener = vi.fn();
  const derived = deriveAgent(deriveAgent(root.on('finish', listener), { middleware }), { memory });
  await derived.session('s').say('Hello');
  expect(names).toEqual(['root', 'target', 'child', 'target']);
  expect([await store.sessions(), await store.list('spending'), afterRun.mock.calls]).toEqual([{ ids: [] }, [], []]);
  expect((await memory.list('spending')).map(({ key }) => key).sort()).toEqual(['child', 'judge', 'root', 'target']);
  expect([root.memory, listener.mock.calls.length]).toEqual([store, 1]);
});

test.each([
  [true, ['root', 'target', 'child', 'target']],
  [false, ['root', 'target', 'target']],
])('includeSubagents: %s wraps %j', async (includeSubagents, expectedNames) => {
  const { names, middleware } = createRecorder({ includeSubagents });
  await createTeam({ middleware }).root.session('s').say('Hello');
  expect(names).toEqual(expectedNames);
});

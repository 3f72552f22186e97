import { type CrewConfig, Runtime } from 'keelson/workflow';

const runtime = Runtime.fromConfig(
  {
    inputs: { topic: { type: 'string' }, counts: { type: 'array', items: { type: 'integer' } } },
    agents: [{ id: 'writer', role: 'Any text', for_each: 'inputs.counts', temperature: 0 }],
    steps: [{ id: 'total', function: 'total', depends: ['writer'] }],
  },
  {
    functions: {
      total({ inputs, outputs, signal }) {
        signal.throwIfAborted();
        // @ts-expect-error: no such input
        inputs.topik;
        // @ts-expect-error: a string
        inputs.topic satisfies number;
        return inputs.counts.reduce((sum, count) => sum + count, outputs.writer.length);
      },
    },
  },
);

await runtime.run({ inputs: { topic: 'queues' } });
// @ts-expect-error: the wrong type
await runtime.run({ inputs: { topic: 1 } });
// @ts-expect-error: an unknown key
Runtime.fromConfig({ agents: [{ id: 'a', role: 'writer', depnds: [] }] });
// @ts-expect-error: the wrong type
Runtime.fromConfig({ agents: [{ id: 'a', role: 'writer', temperature: true }] });
// @ts-expect-error: no id
Runtime.fromConfig({ steps: [{ run: 'ls' }] });
// @ts-expect-error: no such function
Runtime.fromConfig({ steps: [{ id: 'a', function: 'missing' }] }, { functions: { other: () => 1 } });

const widened = { agents: [{ id: 'a', role: 'writer', restart: 'never' }], steps: [{ id: 'b', function: 'f' }] };
Runtime.fromConfig(widened, { functions: { f: ({ item }) => item } });
Runtime.fromConfig({} as object);
Runtime.fromConfig({ steps: [{ id: 'a', approval: 'Go?' }] } satisfies CrewConfig) satisfies Runtime;

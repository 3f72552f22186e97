import assert from 'node:assert/strict';
import { importKeelson } from '../harness/keelson.mjs';
import { getExpectedText } from '../model/text.mjs';

const createItems = (size) => Array.from({ length: size }, (_, i) => `Question ${i}`);

/** A loop has two nodes, so it runs `2 * size` of them. Each node is an agent on an instant model, or a function. */
export function createControlFlowConfig({ topology, size, kind }) {
  const createNode = (id, fields) =>
    kind === 'agent'
      ? { id, role: 'writer', goal: 'Answer briefly.', ...fields }
      : { id, function: 'reply', ...fields };
  const repeat = { from: 'writer', until: `iteration == ${size}`, max_iterations: size };
  const nodes =
    topology === 'loop'
      ? [createNode('writer'), createNode('critic', { depends: ['writer'], repeat })]
      : [createNode('answer', { for_each: 'inputs.items' })];
  return {
    runtime: { llm_provider: 'instant', model: 'instant' },
    inputs: { items: { type: 'array', default: [] } },
    [kind === 'agent' ? 'agents' : 'steps']: nodes,
  };
}

export const createInputs = ({ topology, size }) => (topology === 'map' ? { items: createItems(size) } : {});

export function createExtensions(reply) {
  const usage = { inputTokens: 100, outputTokens: 20 };
  const instant = {
    model: { provider: 'instant', id: 'instant', supportsStructured: false },
    complete: async () => ({ message: { role: 'assistant', content: reply() }, finishReason: 'stop', usage }),
  };
  return { providers: { instant }, functions: { reply } };
}

const CONTENDERS = {
  async keelson(params, reply, options) {
    const { Runtime } = await importKeelson('workflow');
    const runtime = Runtime.fromConfig(createControlFlowConfig(params), { ...createExtensions(reply), ...options });
    const inputs = createInputs(params);
    return async () => (await runtime.run({ inputs })).outputs[params.topology === 'loop' ? 'critic' : 'answer'];
  },

  // Each node is a function, with no agent loop and no checkpointer: LangGraph's minimum overhead.
  async langgraph({ topology, size }, reply) {
    const { Annotation, END, Send, START, StateGraph } = await import('@langchain/langgraph');
    if (topology === 'loop') {
      const graph = new StateGraph(Annotation.Root({ draft: Annotation(), review: Annotation(), count: Annotation() }))
        .addNode('writer', async () => ({ draft: reply() }))
        .addNode('critic', async ({ count }) => ({ review: reply(), count: count + 1 }))
        .addEdge(START, 'writer')
        .addEdge('writer', 'critic')
        .addConditionalEdges('critic', ({ count }) => (count === size ? END : 'writer'))
        .compile();
      return async () => (await graph.invoke({ count: 0 }, { recursionLimit: 2 * size + 1 })).review;
    }
    // Appending in place keeps the reducer linear, unlike the usual `concat`.
    const appendAnswer = (list, answer) => list.push(answer) && list;
    const answers = Annotation({ reducer: appendAnswer, default: () => [] });
    const graph = new StateGraph(Annotation.Root({ items: Annotation(), answers }))
      .addNode('answer', async () => ({ answers: reply() }))
      .addConditionalEdges(START, ({ items }) => items.map((item) => new Send('answer', { item })))
      .compile();
    const items = createItems(size);
    return async () => (await graph.invoke({ items })).answers;
  },
};

async function prepareRun(contender, params, options) {
  const { topology, size, script } = params;
  const expectedText = getExpectedText(script);
  let callCount = 0;
  const reply = () => ++callCount && expectedText;
  return {
    run: await CONTENDERS[contender](params, reply, options),
    check(output) {
      assert.equal(callCount, topology === 'loop' ? 2 * size : size);
      assert.ok([output].flat().every((text) => text === expectedText));
      assert.equal([output].flat().length, topology === 'loop' ? 1 : size);
      callCount = 0;
    },
  };
}

export const prepareControlFlow = (contender, params) => prepareRun(contender, params);

/** Measures the heap that an in-memory store retains after one run. */
export async function prepareStoredBytes(contender, params) {
  const { inMemory } = await importKeelson();
  let memory;
  return {
    async allocate() {
      memory = inMemory();
      const { run, check } = await prepareRun(contender, params, { memory });
      check(await run());
    },
    async release() {
      const runs = await memory.list('workflow-runs');
      memory = undefined;
      return runs;
    },
    check: (runs) => assert.equal(runs.length, 1),
  };
}

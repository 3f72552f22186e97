// Generates an agent with random features, and a conversation with it in which anything may fail.
import * as fc from 'fast-check';
import { Agent, hasToolCall, inMemory, KeelsonError, needsInput, ProviderError, Type, tool, toolResult } from 'keelson';
import { toolSearch } from 'keelson/retrieval';
import { callLimit, denyTools, rateLimit, redact, reminder, summarise } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { vi } from 'vitest';

const IMAGE = { type: 'image', data: 'aW1hZ2U=', mediaType: 'image/png' };
const OUTPUT_SCHEMA = Type.Object({ total: Type.Number() });
const TTL_MS = 100_000;
const FEATURES = [
  ...['onApproval', 'resultGuard', 'callGuards', 'textGuards', 'middleware', 'hint', 'summary', 'stopWhen'],
  ...['lowLimits', 'toolChoice', 'repeatedIds', 'toolSearch', 'childSchema'],
];
const ACTIONS = [
  ...['say', 'say', 'say', 'sayImage', 'sayStructured', 'steer', 'stop', 'crash', 'resume', 'fork', 'wait'],
  ...['approve', 'approve', 'approve', 'edit', 'reject', 'submit', 'submit', 'decline'],
];

export const scenarios = fc
  .record({
    features: fc.subarray(FEATURES),
    actions: fc.array(fc.constantFrom(...ACTIONS), { minLength: 1, maxLength: 16, size: 'max' }),
    seed: fc.integer({ min: 1, max: 2 ** 31 - 2 }),
  })
  // A fork lacks the records that show where its source's runs were suspended, and limits count per run.
  .filter(({ features, actions }) => !features.includes('lowLimits') || !actions.includes('fork'));

function createRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (state * 48_271) % (2 ** 31 - 1);
    return Math.floor(state / 7) % limit;
  };
}

/** `hooks` has the side effects: `respond(request)`, `onExecute()` and `decide()`. `mutate` changes each agent's builder. */
export function buildAgent(features, hooks, memory = inMemory(), mutate = (builder) => builder) {
  const has = (feature) => features.includes(feature);
  const inputSchema = Type.Object({ n: Type.Integer() });
  const createTool = (name, execute, fields) =>
    tool({
      name,
      description: name,
      inputSchema,
      async execute(input, context) {
        await hooks.onExecute();
        return execute(input, context);
      },
      ...fields,
    });
  const tools = [
    createTool('read', ({ n }) => ({ n, text: 'a secret' }), { idempotent: true, workspaceAccess: 'read' }),
    createTool('write', ({ n }) => `wrote ${n}`, { workspaceAccess: 'write' }),
    createTool('fail', () => Promise.reject(new Error('disk full'))),
    createTool('chart', () => toolResult({ content: 'chart', attachments: [IMAGE], sources: [{ title: 'Sales' }] })),
    createTool('refund', ({ n }) => `refunded ${n}`, { needsApproval: true }),
    createTool(
      'book',
      (_, { answer }) => answer?.value ?? needsInput({ type: 'form', message: 'Total?', schema: OUTPUT_SCHEMA }),
      {
        needsApproval: ({ n }) => n === 0,
      },
    ),
    createTool('drop', () => 'dropped'),
    tool({ name: 'locate', description: 'locate', inputSchema, outputSchema: OUTPUT_SCHEMA }),
  ];
  const provider = scripted(hooks.respond);
  const createBuilder = (name) =>
    mutate(Agent.builder().name(name).provider(provider).retry({ maxRetries: 0 }).approvalTtlMs(TTL_MS).tools(tools));
  const asTool = (agent, outputSchema) =>
    agent.asTool({ name: agent.name, description: '', inputSchema, outputSchema });
  const grandchild = createBuilder('grandchild').build();
  const child = createBuilder('child')
    .tool(asTool(grandchild, has('childSchema') ? OUTPUT_SCHEMA : undefined))
    .build();
  const billing = createBuilder('billing')
    .handoff(() => root)
    .build();

  let builder = createBuilder('root').memory(memory).tool(asTool(child)).handoff(billing);
  const add = (feature, configure) => (builder = has(feature) ? configure(builder) : builder);
  add('onApproval', (b) => b.onApproval(hooks.decide));
  add('resultGuard', (b) => b.guard(redact(/secret/g, { on: ['tool-result'] })));
  add('textGuards', (b) => b.guard(redact(/private/g, { on: ['input', 'output'] })));
  add('callGuards', (b) =>
    b
      .guard(denyTools(['drop']))
      .guard(callLimit({ write: 1 }))
      .guard(rateLimit({ calls: 4, perMs: TTL_MS / 2 })),
  );
  add('middleware', (b) =>
    b.use({
      middleware: [
        {
          name: 'tag',
          async wrapToolCall({ call }, next) {
            const result = await next();
            return call.name === 'write' ? { ...result, content: `<data>${result.content}</data>` } : result;
          },
        },
      ],
    }),
  );
  add('hint', (b) => b.hint(reminder({ every: 2, text: 'Be brief.' })));
  add('summary', (b) => b.context(summarise({ afterTokens: 200, provider: scripted(() => hooks.summarize()) })));
  add('stopWhen', (b) => b.stopWhen(hasToolCall('chart')));
  add('lowLimits', (b) => b.maxIterations(2).maxToolCalls(4));
  add('toolChoice', (b) => b.toolChoice('required'));
  add('toolSearch', (b) =>
    b.use(toolSearch([createTool('hidden', () => 'found', { needsApproval: ({ n }) => n === 0 })])),
  );
  const root = builder.build();
  return root;
}

/** Requires a fake `Date`. Resolves to the session, or to its last fork. */
export async function runScenario({ features, actions, seed }, mutate) {
  const random = createRandom(seed);
  const pickItem = (items) => items[random(items.length)];
  let callCount = 0;
  let onNextExecution;
  let writesUntilCrash = -1;

  function createCall(names, index) {
    const name = random(20) === 0 ? 'unknown' : pickItem(names);
    const input = random(15) === 0 ? pickItem([{ n: 'x' }, '{"n":']) : { n: random(3) };
    const id = `call_${features.includes('repeatedIds') ? index : callCount++}`;
    return { id, name, arguments: name === 'call_tool' ? { name: 'hidden', arguments: input } : input };
  }
  function respond({ tools = [], system = '' }) {
    const kind = random(20);
    if (kind === 0) return new ProviderError(pickItem(['billing', 'content_filter', 'invalid_request']), 'Failed.');
    if (kind === 1) return { text: 'One moment. ', finishReason: 'paused' };
    if (kind > 10 || tools.length === 0)
      return system.includes('JSON')
        ? pickItem(['{"total":1}', '{"total":1}', '{}', 'No.'])
        : `A private answer ${kind}.`;
    // A log shows that a response was truncated only in its results, which a crash can lose.
    const names = kind === 2 ? ['read'] : tools.map(({ name }) => name);
    const toolCalls = Array.from({ length: 1 + random(3) }, (_, index) => createCall(names, index));
    return {
      toolCalls,
      reasoning: kind === 3 ? 'Thinking.' : undefined,
      finishReason: kind === 2 ? 'length' : undefined,
    };
  }
  async function onExecute() {
    for (let ticks = random(4) * 10; ticks > 0; ticks--) await undefined;
    const callback = onNextExecution;
    onNextExecution = undefined;
    await callback?.();
  }
  const store = inMemory();
  const memory = {
    ...store,
    append: (...args) => (writesUntilCrash-- === 0 ? Promise.reject(new Error('Crashed.')) : store.append(...args)),
  };
  const decide = () => pickItem([true, false, { approved: true, arguments: { n: 9 } }]);
  let session = buildAgent(
    features,
    { respond, onExecute, decide, summarize: () => 'Summary.' },
    memory,
    mutate,
  ).session('s');

  const concurrentRuns = [];
  const ignoreRunError = (error) => {
    if (!KeelsonError.is(error) || error.code === 'unexpected') throw error;
  };
  const waitForIo = () => new Promise(setImmediate);
  const resolveAny = async (list, resolve) => {
    const pending = await list;
    if (pending.length > 0) await resolve(pickItem(pending).id);
  };
  const sayWith = (callback) => {
    onNextExecution = callback;
    return session.say('A private question.');
  };
  const perform = {
    say: () => sayWith(undefined),
    sayImage: () => session.say([{ type: 'text', text: 'Look.' }, IMAGE]),
    sayStructured: () => session.say('Total?', { schema: OUTPUT_SCHEMA }),
    steer: () =>
      sayWith(() => {
        concurrentRuns.push(session.say('A private addition.', { whenBusy: 'steer' }).catch(ignoreRunError));
        return waitForIo();
      }),
    stop: () =>
      sayWith(() => {
        concurrentRuns.push(session.stop());
        return waitForIo();
      }),
    crash() {
      writesUntilCrash = 1 + random(5);
      return sayWith(undefined);
    },
    resume: () => session.resume(),
    async fork() {
      const { length } = await session.messages();
      session = await session.fork({ at: Math.max(1, length - random(4)) });
    },
    wait: async () => vi.setSystemTime(Date.now() + TTL_MS * 0.6),
    approve: () => resolveAny(session.approvals(), (id) => session.approve(id, { by: 'manager' })),
    edit: () => resolveAny(session.approvals(), (id) => session.approve(id, { arguments: { n: 7 } })),
    reject: () => resolveAny(session.approvals(), (id) => session.reject(id, { reason: 'No.' })),
    submit: () => resolveAny(session.inputRequests(), (id) => session.submitResult(id, { total: 2 })),
    decline: () =>
      resolveAny(session.inputRequests(), (id) =>
        session.submitResult(id, toolResult({ content: 'No.', isError: true })),
      ),
  };
  for (const action of ['say', ...actions]) {
    await perform[action]().catch(ignoreRunError);
    onNextExecution = undefined;
    await Promise.all(concurrentRuns.splice(0));
    writesUntilCrash = -1;
  }
  return session;
}

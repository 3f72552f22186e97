import { Agent, needsInput, startsTurn, Type, tool } from 'keelson';
import { scripted } from 'keelson/testing';

// A plan is the model of one agent: the calls of each of its steps, its features, and the agent that it hands off to.

export const SECRET = 'hunter2';
export const PROMPT = 'start';
export const INTERJECTION = 'Any news?';
const LEAF_TOOLS = [
  'effect',
  'lookup',
  'write',
  'gated',
  'gated_write',
  'question',
  'gated_question',
  'form',
  'gated_form',
  'denied',
  'leak',
];
const MAX_DEPTH = 3;

/** Returns a function that gives integers below its argument. */
function createRandom(seed) {
  let state = Math.imul(seed + 1, 2654435761);
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}

/** Every plan has one chain of sub-agents that is `seed % 4` deep. */
export function createPlan(seed) {
  const random = createRandom(seed);
  let count = 0;
  const createCall = (name, child) => ({ name, key: `k${count++}`, isRejected: random(4) === 0, child });
  const createSubagentCall = (depth, chainLength) =>
    createCall(random(4) === 0 ? 'gated_agent' : 'agent', createNode(depth + 1, chainLength - 1));
  function createNode(depth, chainLength, mayHandOff = true) {
    const steps = Array.from({ length: 1 + random(2) }, () =>
      Array.from({ length: 1 + random(2) }, () =>
        depth < MAX_DEPTH && random(10) === 0
          ? createSubagentCall(depth, 1)
          : createCall(LEAF_TOOLS[random(LEAF_TOOLS.length)]),
      ),
    );
    if (chainLength > 0)
      steps[random(steps.length)].push({ ...createSubagentCall(depth, chainLength), isRejected: false });
    return {
      name: `agent${count++}`,
      steps,
      hasBudget: random(3) === 0,
      hasMiddleware: random(2) === 0,
      hasDynamicTools: random(3) === 0,
      target: mayHandOff && random(3) === 0 ? createNode(depth, 0, false) : undefined,
    };
  }
  return { root: createNode(0, seed % (MAX_DEPTH + 1)), interjects: random(3) === 0 };
}

export const listCalls = ({ steps, target }) => [
  ...steps.flat().flatMap((call) => [call, ...(call.child ? listCalls(call.child) : [])]),
  ...(target ? listCalls(target) : []),
];

const hasPolicy = ({ steps }) => steps.flat().some(({ name }) => ['denied', 'leak', 'question'].includes(name));

/** Returns the names of the sub-agents whose parent has a result guard. */
export const listTransientNames = (node) =>
  node.steps
    .flat()
    .flatMap(({ child }) => (child ? [...(hasPolicy(node) ? [child.name] : []), ...listTransientNames(child)] : []));

export const getFinalName = (node) => (node.target ?? node).name;

/** Responds from the request alone, so that any process continues a conversation in the same way. */
function respond({ name, steps, target }, { messages }) {
  if (messages.findLast(startsTurn).content === INTERJECTION) return 'Still working.';
  const stepIndex = messages.filter(({ role, content }) => role === 'assistant' && content === name).length;
  if (stepIndex === steps.length) return `done:${name}`;
  const toolCalls = steps[stepIndex].map((call) => ({
    id: call.key,
    name: call.child?.name ?? call.name,
    arguments: { key: call.key, ...(call.name === 'denied' && { password: SECRET }) },
  }));
  if (target && stepIndex === steps.length - 1) toolCalls.push({ id: 'transfer', name: `transfer_to_${target.name}` });
  return { text: name, toolCalls };
}

const inputSchema = Type.Object({ key: Type.String() });

const policy = {
  name: 'policy',
  on: ['tool-call', 'tool-result'],
  check(action) {
    if (action.type === 'tool-call') return { type: action.call.name === 'denied' ? 'deny' : 'allow' };
    return { type: 'rewrite', text: action.text.replace(SECRET, '***') };
  },
};

const passThrough = {
  name: 'pass-through',
  wrapRun: (_input, next) => next(),
  wrapModelCall: (_input, next) => next(),
  wrapToolCall: (_input, next) => next(),
};

/** `record` receives each model request and each execution of a tool. */
export function buildAgent(node, memory, record) {
  const defineTool = (name, fields) => tool({ name, description: name, inputSchema, ...fields });
  const execute = ({ key }, { idempotencyKey, context }) => {
    record({ type: 'execution', key, idempotencyKey, context });
    return `ok:${key}`;
  };
  // Asks twice, and then has its effect.
  const askAndExecute = (input, context) => {
    const askedCount = context.answer?.state ?? 0;
    if (askedCount === 2) return execute(input, context);
    return needsInput({ type: 'form', message: input.key, schema: Type.String() }, { state: askedCount + 1 });
  };
  const tools = [
    defineTool('effect', { execute }),
    defineTool('lookup', { execute, idempotent: true }),
    defineTool('write', { execute, workspaceAccess: 'write' }),
    defineTool('gated', { execute, needsApproval: true }),
    defineTool('gated_write', { execute, needsApproval: true, workspaceAccess: 'write' }),
    defineTool('question', { outputSchema: Type.String() }),
    defineTool('gated_question', { needsApproval: true }),
    defineTool('form', { execute: askAndExecute }),
    defineTool('gated_form', { execute: askAndExecute, needsApproval: true }),
    defineTool('denied', { execute }),
    defineTool('leak', { execute: (...args) => `${execute(...args)} ${SECRET}` }),
  ];
  const calls = node.steps.flat();
  for (const { name, child } of calls.filter((call) => call.child)) {
    const options = { name: child.name, description: '', inputSchema, needsApproval: name === 'gated_agent' };
    tools.push(buildAgent(child, undefined, record).asTool(options));
  }
  const provider = scripted((request) => {
    record({ type: 'request', agentName: node.name, request });
    const response = respond(node, request);
    return {
      ...(typeof response === 'string' ? { text: response } : response),
      usage: { inputTokens: 9, outputTokens: 1 },
    };
  });

  let builder = Agent.builder()
    .name(node.name)
    .provider(provider)
    .tools(node.hasDynamicTools ? () => tools : tools);
  if (memory) builder = builder.memory(memory);
  if (hasPolicy(node)) builder = builder.guard(policy);
  if (node.hasBudget) builder = builder.budget({ tokens: 1e9, per: 'session' });
  if (node.hasMiddleware) builder = builder.use({ middleware: [passThrough] });
  if (node.target) builder = builder.handoff(buildAgent(node.target, undefined, record));
  return builder.build();
}

/** Does what an application would, from whatever the store holds, until nothing waits. Returns the last result. */
export async function driveToCompletion(session, plan, record) {
  const options = { context: { userId: 'u1' } };
  const callsByKey = new Map(listCalls(plan.root).map((call) => [call.key, call]));
  const finishRun = async (run) => {
    for await (const event of run.events()) record({ type: 'event', event });
    const result = await run;
    record({ type: 'usage', totalTokens: result.usage.totalTokens });
    return result;
  };
  const isNew = (await session.messages()).length === 0;
  let result = await finishRun(isNew ? session.say(PROMPT, options) : session.resume(options));
  for (;;) {
    const { approvals, inputRequests, messages } = result;
    // Resolving the last one first also covers decisions that arrive out of call order.
    const suspension = inputRequests.at(-1) ?? approvals.at(-1);
    if (!suspension) return result;
    const { key } = suspension.call.arguments;
    if (plan.interjects && !messages.some(({ content }) => content === INTERJECTION))
      result = await finishRun(session.say(INTERJECTION, options));
    else if (suspension.kind === 'input')
      result = await finishRun(
        session.submitResult(
          suspension.id,
          `ok:${key}${suspension.call.name === 'question' ? ` ${SECRET}` : ''}`,
          options,
        ),
      );
    else if (callsByKey.get(key).isRejected) result = await finishRun(session.reject(suspension.id, options));
    else {
      record({ type: 'approval', key });
      result = await finishRun(session.approve(suspension.id, options));
    }
  }
}

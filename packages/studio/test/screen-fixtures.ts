// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the expressions of a crew.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Agent, inMemory, Type, tool } from 'keelson';
import { knowledgeBase } from 'keelson/retrieval';
import { createStudioHandler } from 'keelson/studio';
import { scripted } from 'keelson/testing';
import { Runtime } from 'keelson/workflow';
import { onTestFinished } from 'vitest';

export const MARKUP = '<img src="/probe" onerror="document.title=1"><b>bold</b>';

/** Returns a function that sends a GET, or a POST with `body`. The result of a failure has its HTTP `status`. */
export function createApiClient(options) {
  const handler = createStudioHandler({ authenticate: () => 'tester', ...options });
  onTestFinished(() => handler.close());
  return async (path, body = undefined) => {
    const init = body && {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
    };
    const response = await handler(new Request(`http://127.0.0.1/api/${path}`, init));
    return { ...(await response.json()), ...(!response.ok && { status: response.status }) };
  };
}

/** A crew with a map, a loop, a skipped branch and a gate. `beforeItem` runs before each item of the map. */
export function createReportCrew({ memory = inMemory(), beforeItem = () => {} } = {}) {
  const published = [];
  const model = scripted(
    async ({ system }) => {
      const goal = /Your goal: (.*)/.exec(system)[1];
      if (goal.startsWith('Answer')) await beforeItem(goal);
      return `${goal}: done. ${MARKUP}`;
    },
    { price: { input: 3, output: 15 } },
  );
  const runtime = Runtime.fromConfig(
    {
      runtime: { name: 'report', llm_provider: 'test', model: 'test' },
      inputs: {
        topic: { type: 'string', description: 'The subject of the report' },
        questions: { type: 'array', items: { type: 'string' }, default: ['cost', 'latency', 'ordering'] },
        translate: { type: 'boolean', default: false },
      },
      agents: [
        { id: 'researcher', role: 'researcher', for_each: 'inputs.questions', goal: 'Answer ${{ item }}' },
        {
          id: 'writer',
          role: 'writer',
          goal: 'Write on ${{ inputs.topic }}, draft ${{ iteration }}',
          depends: ['researcher'],
        },
        {
          id: 'critic',
          role: 'critic',
          goal: 'Review',
          depends: ['writer'],
          repeat: { from: 'writer', until: 'iteration == 2', max_iterations: 3 },
        },
        { id: 'translator', role: 'Translator', goal: 'Translate', depends: ['critic'], when: 'inputs.translate' },
      ],
      steps: [
        { id: 'review', depends: ['critic'], approval: { message: 'Publish this report?' } },
        { id: 'publish', depends: ['review', 'writer'], function: 'publish' },
      ],
    },
    {
      memory,
      providers: { test: model },
      retry: { maxRetries: 0 },
      functions: { publish: ({ inputs }) => ({ count: published.push(inputs.topic) }) },
    },
  );
  return { runtime, memory, published };
}

/** An agent whose tools need a context, an approval and a guard, and the knowledge base that it searches. */
export async function createShopAgent() {
  const refunds = [];
  const handbook = knowledgeBase({ name: 'handbook' });
  await handbook.upsert([
    {
      id: 'returns',
      text: `Returns are accepted for 30 days. ${MARKUP}`,
      metadata: { title: 'Returns', tenant: 'acme' },
    },
    {
      id: 'gifts',
      text: 'Returns of gifts give store credit.',
      metadata: { title: 'Gifts', url: 'javascript:alert(1)' },
    },
  ]);
  const findOrder = tool({
    name: 'find_order',
    description: 'Finds an order of the signed-in customer.',
    inputSchema: Type.Object({ orderId: Type.Integer({ minimum: 1000, description: 'The number on the receipt' }) }),
    idempotent: true,
    execute: ({ orderId }, { context }) => ({ orderId, owner: context?.userId, card: '4242-4242', note: MARKUP }),
  });
  const refund = tool({
    name: 'refund',
    description: 'Refunds an order.',
    inputSchema: Type.Object({ amount: Type.Number() }),
    needsApproval: ({ amount }) => amount > 10,
    execute: ({ amount }) => `Refund ${refunds.push(amount)}`,
  });
  const wait = tool({
    name: 'wait',
    description: 'Never ends.',
    inputSchema: Type.Object({}),
    execute: () => new Promise(() => {}),
  });
  const exportOrders = tool({
    ...wait,
    name: 'export_orders',
    description: 'For administrators.',
    execute: () => 'csv',
  });
  const agent = Agent.builder()
    .name('shop')
    .provider(scripted([]))
    .tools([findOrder, refund, wait, handbook.asTool()])
    .tool(tool({ name: 'get_location', description: 'Answered by the browser.', inputSchema: Type.Object({}) }))
    .tools(({ context }) => (context.isAdmin ? [exportOrders] : []))
    .guard({
      name: 'hide-cards',
      on: ['tool-result'],
      check: ({ text }) => ({ type: 'rewrite', text: text.replace('4242-4242', '[card]') }),
    })
    .build();
  return { agent, handbook, refunds };
}

const EVALUATION_SOURCE = `
export default {
  name: 'answers',
  agent: (input) => globalThis.answerCase(input),
  cases: Array.from({ length: 30 }, (_, index) => ({ name: \`question \${index}\`, input: String(index), expected: 'right' })),
  scorers: [
    { name: 'correct', score: ({ result, expected }) => ({ score: result.finalResponse.startsWith(expected), reason: 'Compared the first word.' }) },
    { name: 'brief', score: ({ result }) => result.finalResponse.length < 200 },
  ],
  thresholds: 0.8,
};
`;

/** A project with an evaluation of 30 cases. `setAnswer` replaces its target, which receives the index of a case. */
export function createEvaluationProject(otherFiles = {}) {
  const directory = mkdtempSync(join(tmpdir(), 'keelson-studio-evaluations-'));
  for (const [name, text] of Object.entries({ 'answers.eval.mjs': EVALUATION_SOURCE, ...otherFiles }))
    writeFileSync(join(directory, name), text);
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  function setAnswer(answer) {
    globalThis.answerCase = (input) => answer(Number(input));
  }
  return { directory, setAnswer };
}

import { Agent, inMemory, Type, tool } from 'keelson';
import { createToolCallAgent, listAccounts, listAgentTools } from 'keelson/extend';
import { toolSearch } from 'keelson/retrieval';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';

const createTool = (name, fields = {}) =>
  tool({
    name,
    description: name,
    inputSchema: Type.Object({ text: Type.String() }),
    execute: ({ text }, { context }) => `${context.user}: ${text}`,
    ...fields,
  });

async function callTool(agent, name, args, onApproval = undefined) {
  const run = createToolCallAgent(agent, name, args, onApproval).execute('Call', { context: { user: 'u1' } });
  return (await run).messages.at(-1);
}

test('a call passes validation, tool guards, approval and middleware, and neither a model nor other guards', async () => {
  const provider = scripted([]);
  const wrapped = [];
  const agent = Agent.builder()
    .provider(provider)
    .tool(createTool('echo', { needsApproval: ({ text }) => text === 'risky' }))
    .onApproval(() => true)
    .guard({ name: 'no-input', on: ['input', 'output'], check: () => ({ type: 'deny' }) })
    .guard({ name: 'upper', on: ['tool-result'], check: ({ text }) => ({ type: 'rewrite', text: text.toUpperCase() }) })
    .use({
      middleware: [
        {
          name: 'log',
          wrapModelCall: (_, next) => wrapped.push('model') && next(),
          wrapToolCall: ({ call }, next) => wrapped.push(call.name) && next(),
        },
      ],
    })
    .build();
  expect(await callTool(agent, 'echo', { text: 'hi' })).toMatchObject({ content: 'U1: HI', isError: false });
  expect(await callTool(agent, 'echo', {})).toMatchObject({
    content: expect.stringMatching(/invalid/i),
    isError: true,
  });
  expect(await callTool(agent, 'echo', { text: 'risky' }, () => false)).toMatchObject({ isError: true });
  expect(await callTool(agent, 'echo', { text: 'risky' }, () => true)).toMatchObject({ content: 'U1: RISKY' });
  expect(wrapped).toEqual(['echo', 'echo']);
  expect(provider.requests).toEqual([]);
});

test('only the model calls of a sub-agent are charged to an account, whose limit is listed', async () => {
  const memory = inMemory();
  const usage = { inputTokens: 7, outputTokens: 3 };
  const child = Agent.builder()
    .provider(scripted([{ text: 'Found', usage }]))
    .build();
  const agent = Agent.builder()
    .provider(scripted([]))
    .memory(memory)
    .budget({ tokens: 50_000, per: ({ context }) => context.user })
    .tool(child.asTool({ name: 'research', description: 'Researches' }))
    .build();
  expect(await callTool(agent, 'research', { prompt: 'Go' })).toMatchObject({ content: 'Found' });
  expect(await listAccounts(memory)).toEqual([{ account: 'u1', tokens: 10, limit: { tokens: 50_000 } }]);
  await agent.resetSpending('u1');
  expect(await listAccounts(memory)).toEqual([{ account: 'u1', tokens: 0, usd: 0, limit: { tokens: 50_000 } }]);
});

test('the list has the tools of the context and of tool search, and no transfer', async () => {
  const target = Agent.builder().name('billing').provider(scripted([])).build();
  const agent = Agent.builder()
    .provider(scripted([]))
    .tools(({ context }) => (context.isAdmin ? [createTool('export')] : []))
    .use(toolSearch([createTool('searched')]))
    .handoff(target, { description: 'Billing' })
    .build();
  const listNames = async (context) => (await listAgentTools(agent, { context })).map(({ name }) => name).sort();
  expect(await listNames({})).toEqual(['search_tools', 'searched']);
  expect(await listNames({ isAdmin: true })).toEqual(['export', 'search_tools', 'searched']);
  expect(await callTool(agent, 'searched', { text: 'hi' })).toMatchObject({ content: 'u1: hi' });
});

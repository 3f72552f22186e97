import { Agent, Type, tool } from 'keelson';
import { getResourceOwner } from 'keelson/extend';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';

const createCall = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });

function createFixture() {
  const openIds = [];
  const definition = { description: 'A tool.', inputSchema: Type.Object({}) };
  const tools = [
    tool({ ...definition, name: 'confirm', needsApproval: true, execute: () => 'ok' }),
    tool({
      ...definition,
      name: 'open',
      execute(_, context) {
        const { id, addCleanup } = getResourceOwner(context);
        openIds.push(id);
        addCleanup(async () => openIds.splice(openIds.indexOf(id), 1));
      },
    }),
  ];
  const createAgent = (responses, extraTools = []) =>
    Agent.builder()
      .provider(scripted(responses))
      .tools([...tools, ...extraTools])
      .build();
  return { openIds, createAgent };
}

test('a one-off run cleans up when it resolves or fails', async () => {
  const { openIds, createAgent } = createFixture();
  const { finalResponse } = await createAgent([createCall('open'), () => `${openIds.length} open`]).execute('Go.');
  expect([finalResponse, openIds]).toEqual(['1 open', []]);
  await expect(createAgent([createCall('open')]).execute('Go.')).rejects.toThrow();
  expect(openIds).toEqual([]);
});

test('a session keeps its resources across turns, until it is deleted', async () => {
  const { openIds, createAgent } = createFixture();
  const agent = createAgent(
    Array(4)
      .fill([createCall('open'), 'Done.'])
      .flat(),
  );
  for (const id of ['a', 'a', 'b']) await agent.session(id).say('Go.');
  const [first, second, other] = openIds;
  expect(second).toBe(first);
  await agent.session('a').delete();
  expect(openIds).toEqual([other]);
  await agent.session('a').say('Go.');
  expect(openIds[1]).not.toBe(first);
});

test.each(['approve', 'delete'])('a suspended sub-agent keeps its resources until %s()', async (method) => {
  const { openIds, createAgent } = createFixture();
  const child = createAgent([createCall('open'), createCall('confirm'), 'Done.']);
  const subagent = child.asTool({ name: 'child', description: 'A sub-agent.' });
  const session = createAgent([createCall('child', { prompt: 'Go.' }), 'Done.'], [subagent]).session('s');
  const { approvals } = await session.say('Go.');
  expect(openIds).toHaveLength(1);
  await session[method](approvals[0].id);
  expect(openIds).toEqual([]);
});

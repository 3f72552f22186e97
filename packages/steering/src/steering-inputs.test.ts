import { Agent, Type, tool } from 'keelson';
import { callLimit, compactToolResults, summarise } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { expect, test, vi } from 'vitest';

// A steering input continues a turn, so nothing that applies per turn starts again at it.

const REPORT = 'word '.repeat(400);
const CALL = { toolCalls: [{ name: 'read' }] };
const execute = vi.fn(() => REPORT);
const read = tool({ name: 'read', description: 'Reads a report', inputSchema: Type.Object({}), execute });

/** Runs one turn of `callCount` steps with a call, which is steered after the first. Returns its last request. */
async function runSteeredTurn(configure, callCount) {
  execute.mockClear();
  const provider = scripted([...Array(callCount).fill(CALL), 'Done.']);
  const session = configure(Agent.builder().provider(provider).tool(read)).build().session('s');
  const [{ messages }] = await Promise.all([session.say('Read all.'), session.say('Be brief.', { whenBusy: 'steer' })]);
  expect(messages[3]).toMatchObject({ steered: true });
  return provider.requests.at(-1).messages;
}

test('callLimit counts the calls before a steering input', async () => {
  await runSteeredTurn((builder) => builder.guard(callLimit({ read: 1 })), 2);
  expect(execute).toHaveBeenCalledOnce();
});

test('compactToolResults keeps the results before a steering input', async () => {
  const request = await runSteeredTurn((builder) => builder.context(compactToolResults({ afterTokens: 600 })), 2);
  expect(request.filter(({ content }) => content === REPORT)).toHaveLength(2);
});

test('summarise keeps the first message of a steered turn', async () => {
  const context = summarise({ provider: scripted(() => 'A summary.'), afterTokens: 1500 });
  const request = await runSteeredTurn((builder) => builder.context(context), 4);
  expect(request.slice(0, 2)).toMatchObject([{ marker: 'summary' }, { content: 'Read all.' }]);
});

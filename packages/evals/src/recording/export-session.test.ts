import { Agent, inMemory, Type, toolResult } from 'keelson';
import { exportSession, replaySession } from 'keelson/evals';
import { sqlite } from 'keelson/memory/sqlite';
import { scripted } from 'keelson/testing';
import { expect, onTestFinished, test } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';

const EMAIL = 'ada@example.com';
const CARD = 4_111_111_111_111_111;
const redact = (text) => text.replaceAll(EMAIL, '[email]').replaceAll(String(CARD), '[card]');
const FILE = {
  type: 'file',
  data: Buffer.from(`To: ${EMAIL}`).toString('base64'),
  mediaType: 'text/plain',
  filename: `${EMAIL}.txt`,
};

/** Every kind of text in this session has the address. */
async function createSession(memory = inMemory()) {
  const input = { to: EMAIL, card: CARD, amounts: { [EMAIL]: 1 } };
  const result = toolResult({ content: `Sent to ${EMAIL}`, attachments: [FILE], sources: [{ title: EMAIL }] });
  const send = createTestTool('send', () => result, {
    inputSchema: Type.Object({ to: Type.String() }),
    needsApproval: true,
  });
  const sendResponse = { reasoning: `For ${EMAIL}`, toolCalls: [{ name: 'send', arguments: input }] };
  const child = Agent.builder()
    .provider(scripted([`Found ${EMAIL}`]))
    .build();
  const script = [
    { toolCalls: [{ name: 'find', arguments: { prompt: EMAIL } }] },
    sendResponse,
    'It waits.',
    `Sent to ${EMAIL}`,
  ];
  const addProviderData = async (_, next) => {
    const completion = await next();
    return { ...completion, message: { ...completion.message, providerData: { signature: btoa(EMAIL) } } };
  };
  const agent = Agent.builder()
    .provider(scripted(script))
    .memory(memory)
    .tools([send, child.asTool({ name: 'find', description: '' })])
    .use({ middleware: [{ name: 'sign', wrapModelCall: addProviderData }] })
    .build();
  const session = agent.session(`chat-${EMAIL}`);
  const { approvals } = await session.say([{ type: 'text', text: `I am ${EMAIL}` }, FILE]);
  await session.say('Any news?');
  await session.approve(approvals[0].id, { by: EMAIL, arguments: { ...input, to: `${EMAIL} ` } });
  await session.setMetadata({ title: EMAIL });
  return { agent, session };
}

test('a recording is plain JSON with the log, its sub-agents and its decisions', async () => {
  const memory = sqlite(':memory:');
  onTestFinished(() => memory.close());
  const { session } = await createSession(memory);
  const recording = await exportSession(session);
  expect(recording).toStrictEqual(JSON.parse(JSON.stringify(recording)));
  expect(recording).toMatchObject({
    format: 'keelson-recording',
    version: 1,
    sessionId: session.id,
    metadata: { title: EMAIL },
    messages: await session.messages(),
    approvals: [{ status: 'approved', decision: { by: EMAIL } }],
    subagents: [{ position: 1, index: 0, messages: [{ content: EMAIL }, { content: `Found ${EMAIL}` }] }],
  });
  expect(await exportSession({ id: session.id, memory })).toEqual(recording);
});

test('redact is applied to every text, and the recording still replays', async () => {
  const { agent, session } = await createSession();
  const recording = await exportSession(session, { redact });
  const text = JSON.stringify(recording);
  for (const secret of [EMAIL, String(CARD), FILE.data, btoa(EMAIL)]) expect(text).not.toContain(secret);
  expect(atob(recording.messages[0].content[1].data)).toBe('To: [email]');
  const { content, resultOffset } = recording.messages.find(({ marker }) => marker === 'approval');
  expect(content[0].text.slice(resultOffset)).toBe('Sent to [email]');
  expect((await replaySession(agent, recording)).finalResponse).toBe('Sent to [email]');
});

test('an invalid argument is named', async () => {
  const { agent, session } = await createSession();
  await expect(exportSession(agent.session('other'))).rejects.toThrow('The session "other" has no messages');
  await expect(exportSession('chat-1')).rejects.toThrow('needs a session');
  await expect(exportSession(session, { redacts: redact })).rejects.toThrow('Did you mean "redact"?');
  await expect(exportSession(session, { redact: async (text) => text })).rejects.toThrow('must return a string');
});

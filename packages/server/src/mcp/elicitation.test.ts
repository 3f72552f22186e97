import { Agent, Type, tool } from 'keelson';
import { postgres } from 'keelson/memory/postgres';
import { scripted } from 'keelson/testing';
import { askUser } from 'keelson/tools';
import { Runtime } from 'keelson/workflow';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { hasPostgres, startPostgres } from '../../../../test/support/postgres.ts';
import { ACCEPTANCE, acceptAll, ERAS, getText, startMcpServer } from '../../test/mcp.ts';

function createRefund(needsApproval = true) {
  const amounts = [];
  const inputSchema = Type.Object({ amount: Type.Number(), note: Type.Optional(Type.String()) });
  const execute = ({ amount }) => amounts.push(amount) && `Refunded ${amount}`;
  return { amounts, refund: tool({ name: 'refund', description: 'Refunds', inputSchema, needsApproval, execute }) };
}

const createCall = (amount) => ({ name: 'refund', arguments: { amount } });
const approveBelow =
  (limit) =>
  ({ message }) =>
    Number(/"amount": (\d+)/.exec(message)[1]) < limit
      ? ACCEPTANCE
      : { action: 'accept', content: { approved: false, reason: 'Too much' } };
const PROMPT_CALL = { name: 'helper', arguments: { prompt: 'Refund' } };

function createCrew(refund) {
  const respond = ({ messages }) =>
    messages.at(-1).role === 'tool' ? messages.at(-1).content : { toolCalls: [createCall(5)] };
  const settings = {
    runtime: { name: 'desk', llm_provider: 'test', model: 'm' },
    agents: [{ id: 'clerk', role: 'executor', tools: ['refund'] }],
  };
  return Runtime.fromConfig(settings, { tools: [refund], providers: { test: () => scripted(respond) }, quiet: true });
}

describe.each(ERAS)('approvals, %s protocol', (era) => {
  it('runs only the approved ones of concurrent calls', async () => {
    const { refund, amounts } = createRefund(({ amount }) => amount > 1);
    const { connect, memory } = await startMcpServer({ tools: [refund] });
    const onElicit = vi.fn(approveBelow(10));
    const client = await connect({ era, onElicit });
    const results = await Promise.all([1, 2, 20, 3].map((amount) => client.callTool(createCall(amount))));
    expect(results.map(getText)).toEqual([
      'Refunded 1',
      'Refunded 2',
      'Not run: the approval was rejected: Too much',
      'Refunded 3',
    ]);
    expect([amounts.sort(), onElicit.mock.calls.length]).toEqual([[1, 2, 3], 3]);
    expect([await memory.sessions(), await memory.list('approvals')]).toEqual([{ ids: [] }, []]);
  });

  it.each([
    { action: 'decline' },
    { action: 'cancel' },
    { action: 'accept', content: {} },
    { action: 'accept', content: { approved: 'true' } },
    { action: 'decline', content: { approved: true } },
  ])('treats %j as a rejection', async (response) => {
    const { refund, amounts } = createRefund();
    const client = await (await startMcpServer({ tools: [refund] })).connect({ era, onElicit: () => response });
    expect(await client.callTool(createCall(5))).toMatchObject({ isError: true });
    expect(amounts).toEqual([]);
  });

  it('lets no HTTP user approve by default', async () => {
    const { refund, amounts } = createRefund();
    const { connect } = await startMcpServer({ tools: [refund], canApprove: undefined });
    const result = await (await connect({ era, onElicit: () => ACCEPTANCE })).callTool(createCall(5));
    expect([getText(result), amounts]).toEqual([expect.stringMatching(/may not give.*canApprove/), []]);
  });

  it('returns an error if the client has no elicitation, or the user may not approve', async () => {
    const { refund, amounts } = createRefund();
    const helper = Agent.builder()
      .provider(scripted(() => ({ toolCalls: [createCall(5)] })))
      .tool(refund)
      .build();
    const canApprove = ({ id }) => id === 'ada';
    const { connect, memory } = await startMcpServer({
      tools: [refund],
      agents: { helper },
      crews: [createCrew(refund)],
      canApprove,
    });
    for (const [options, reason] of [
      [{}, 'does not support elicitation'],
      [{ user: 'bob', onElicit: () => ACCEPTANCE }, 'may not give'],
    ]) {
      const client = await connect({ era, ...options });
      for (const call of [createCall(5), PROMPT_CALL, { ...PROMPT_CALL, name: 'desk' }]) {
        const result = await client.callTool(call);
        expect([result.isError, getText(result)]).toEqual([
          true,
          expect.stringMatching(`"refund" needs approval.*${reason}`),
        ]);
      }
    }
    expect([amounts, await helper.approvals(), await memory.sessions()]).toEqual([[], [], { ids: [] }]);
  });

  it("asks for an agent's approvals and answers, at any depth", async () => {
    const { refund, amounts } = createRefund();
    const innerProvider = scripted([{ toolCalls: [createCall(2), createCall(20)] }, 'One refunded']);
    const clerk = Agent.builder()
      .provider(innerProvider)
      .tool(refund)
      .build()
      .asTool({ name: 'clerk', description: '' });
    const provider = scripted([
      { toolCalls: [{ name: 'ask_user', arguments: { question: 'Which order?' } }] },
      { toolCalls: [{ name: 'clerk', arguments: { prompt: 'Refund' } }] },
      'Done',
    ]);
    const helper = Agent.builder().provider(provider).tools([askUser(), clerk]).build();
    const onElicit = (form) =>
      form.message === 'Which order?' ? { action: 'accept', content: { answer: 'The last' } } : approveBelow(10)(form);
    const client = await (await startMcpServer({ agents: { helper } })).connect({ era, onElicit });
    expect(getText(await client.callTool(PROMPT_CALL))).toBe('Done');
    expect(provider.requests[2].messages.filter(({ role }) => role === 'tool')).toMatchObject([
      { content: 'The last' },
      { content: 'One refunded' },
    ]);
    expect([amounts, await helper.memory.sessions()]).toEqual([[2], { ids: [] }]);
  });

  it("asks for a guard's and a crew's approvals, once each", async () => {
    const { refund, amounts } = createRefund();
    const guards = [{ name: 'ask', on: ['tool-call'], check: () => ({ type: 'ask', reason: 'Costly' }) }];
    const onElicit = vi.fn(() => ACCEPTANCE);
    const client = await (await startMcpServer({ crews: [createCrew(refund)], guards })).connect({ era, onElicit });
    expect(getText(await client.callTool({ ...PROMPT_CALL, name: 'desk' }))).toBe('Refunded 5');
    expect(onElicit.mock.calls.map(([{ message }]) => message)).toEqual([
      expect.stringContaining('Costly\n\ndesk'),
      expect.stringContaining('refund {'),
    ]);
    expect(amounts).toEqual([5]);
  });
});

describe('requestState', () => {
  it.each(['refund', 'desk'])('of %s is valid once, for one user and one set of arguments', async (name) => {
    const { refund, amounts } = createRefund();
    const { postCall } = await startMcpServer({ tools: [refund], crews: [createCrew(refund)] });
    const call = name === 'refund' ? createCall(5) : { ...PROMPT_CALL, name };
    const answers = acceptAll(await postCall(call));
    const otherArguments = name === 'refund' ? { amount: 500 } : { prompt: 'Other' };
    for (const [params, user] of [
      [answers, 'bob'],
      [{ ...answers, arguments: otherArguments }],
      [{ ...answers, requestState: 'x' }],
    ])
      expect(getText(await postCall({ ...call, ...params }, user))).toContain('Not run: requestState');
    const unanswered = await postCall({ ...call, requestState: answers.requestState });
    expect([acceptAll(unanswered), amounts]).toEqual([answers, []]);
    const results = await Promise.all([1, 2, 3].map(() => postCall({ ...call, ...answers })));
    expect(results.map(getText).sort()).toEqual([
      expect.stringContaining('Not run'),
      expect.stringContaining('Not run'),
      'Refunded 5',
    ]);
    expect(await postCall({ ...call, inputResponses: answers.inputResponses })).toMatchObject({
      resultType: 'input_required',
    });
    expect(amounts).toEqual([5]);
  });

  it('expires after a day, and its call is then deleted', async () => {
    const { refund, amounts } = createRefund();
    const { postCall, memory } = await startMcpServer({ tools: [refund] });
    const answers = acceptAll(await postCall(createCall(5)));
    vi.setSystemTime(Date.now() + 25 * 3600_000);
    onTestFinished(() => vi.useRealTimers());
    expect(getText(await postCall({ ...createCall(5), ...answers }))).toContain('expired');
    const { requestState } = await postCall(createCall(6));
    expect([await memory.sessions(), amounts]).toEqual([{ ids: [expect.stringContaining(requestState)] }, []]);
  });

  it('shows the arguments without invisible characters', async () => {
    const { postCall } = await startMcpServer({ tools: [createRefund().refund] });
    const { inputRequests } = await postCall({ name: 'refund', arguments: { amount: 1, note: 'a\u202eb\x9b' } });
    expect(Object.values(inputRequests)[0].params.message).toContain('"a\\u{202e}b\\u{9b}"');
  });
});

it.skipIf(!hasPostgres)('relays answers between processes through PostgreSQL', async () => {
  const server = await startPostgres();
  const memory = postgres(server.url);
  onTestFinished(() => memory.close().then(server.remove));
  const { refund, amounts } = createRefund();
  const { connect } = await startMcpServer({ tools: [refund], memory });
  const onElicit = () => new Promise((resolve) => setTimeout(resolve, 300, ACCEPTANCE));
  for (const era of ERAS)
    expect(getText(await (await connect({ era, onElicit })).callTool(createCall(5)))).toBe('Refunded 5');
  expect(amounts).toEqual([5, 5]);
});

import { textOf } from 'keelson';
import { expect } from 'vitest';
import { getFinalName, listCalls, listTransientNames, SECRET } from './random-agents.ts';
import { expectValidHistory } from './support.ts';

const filterByType = (records, type) => records.filter((record) => record.type === type);

function expectRequestsToGrow(records) {
  for (const requests of Map.groupBy(filterByType(records, 'request'), ({ agentName }) => agentName).values()) {
    for (const [index, { request }] of requests.entries()) {
      expectValidHistory(request.messages);
      const previous = requests[index - 1]?.request;
      if (!previous) continue;
      const prefix = { ...request, messages: request.messages.slice(0, previous.messages.length) };
      expect(prefix).toEqual(previous);
    }
  }
}

/** Maps the key of each stored call to its final results, each without the notes for the model. */
function collectResults(logs) {
  const resultsByKey = new Map();
  for (const message of logs.flat()) {
    for (const call of message.toolCalls ?? []) resultsByKey.set(call.id, []);
    const key = message.toolCallId ?? (message.resultOffset && /"key":"(\w+)"/.exec(textOf(message))[1]);
    if (key && message.outcome !== 'waiting')
      resultsByKey.get(key).push({ text: textOf(message).slice(message.resultOffset), outcome: message.outcome });
  }
  return resultsByKey;
}

/** Asserts the promises of the design on a finished session. `records` are those of every process that ran it. */
export async function expectPromisesToHold({ plan, agent, sessionId, result, records, wasKilled }) {
  const session = agent.session(sessionId);
  const { ids } = await agent.memory.sessions({ limit: 100_000 });
  const isOwn = (id) => id === sessionId || id.endsWith(`:${sessionId}`);
  const logs = await Promise.all(ids.filter(isOwn).map((id) => agent.memory.messages(id)));

  expect(result.status).toBe('done');
  if (!plan.interjects)
    expect(result).toMatchObject({
      finalResponse: `done:${getFinalName(plan.root)}`,
      agentName: getFinalName(plan.root),
    });
  expect([...(await session.approvals()), ...(await session.inputRequests())]).toEqual([]);
  const indexed = [...(await agent.approvals()), ...(await agent.inputRequests())];
  expect(indexed.filter((record) => record.sessionId === sessionId)).toEqual([]);
  expect(JSON.stringify([logs, records, await session.inputRequests({ all: true })])).not.toContain(SECRET);
  expectRequestsToGrow(records);

  // A result guard makes the logs below it transient, so their results are read from each agent's last request.
  const lastRequests = new Map(
    filterByType(records, 'request').map(({ agentName, request }) => [agentName, request.messages]),
  );
  const resultsByKey = new Map([...collectResults([...lastRequests.values()]), ...collectResults(logs)]);
  const storedNames = new Set(logs.flat().map(({ content }) => content));
  expect(listTransientNames(plan.root).filter((name) => storedNames.has(name))).toEqual([]);
  for (const { key, name, isRejected, child } of listCalls(plan.root)) {
    const executions = filterByType(records, 'execution').filter((execution) => execution.key === key);
    const results = resultsByKey.get(key);
    const label = `${name} ${key}: ${JSON.stringify(results)}`;
    for (const { context } of executions) expect(context, label).toEqual({ userId: 'u1' });
    expect(new Set(executions.map(({ idempotencyKey }) => idempotencyKey)).size, label).toBeLessThanOrEqual(1);
    if (name !== 'lookup') expect(executions.length, label).toBeLessThanOrEqual(1);
    if (!results) {
      expect(executions, label).toEqual([]);
      continue;
    }
    expect(results, label).toHaveLength(1);
    const [{ text, outcome }] = results;
    const isGated = name.startsWith('gated');
    if (name === 'denied' || (isGated && isRejected)) {
      expect([executions, text.startsWith('ok'), text.startsWith('done')], label).toEqual([[], false, false]);
    } else if (outcome === 'not-run') {
      // A write that is deferred behind a suspension does not run if the user writes first.
      expect([plan.interjects, name.endsWith('write'), executions], label).toEqual([true, true, []]);
    } else if (outcome === 'unknown') {
      expect([wasKilled, name === 'lookup' || name.endsWith('question') || Boolean(child)], label).toEqual([
        true,
        false,
      ]);
    } else if (child) expect(text, label).toBe(`done:${getFinalName(child)}`);
    else {
      expect(text.split(' ')[0], label).toBe(`ok:${key}`);
      expect(executions.length > 0, label).toBe(!name.endsWith('question'));
    }
    if (isGated && executions.length > 0) {
      const approvedAt = records.findIndex((record) => record.type === 'approval' && record.key === key);
      expect(approvedAt >= 0 && approvedAt < records.indexOf(executions[0]), label).toBe(true);
    }
  }

  if (!wasKilled) {
    const totalTokens = filterByType(records, 'usage').reduce((sum, record) => sum + record.totalTokens, 0);
    expect(totalTokens).toBe(10 * filterByType(records, 'request').length);
  }
  const options = { context: { userId: 'u1' } };
  for (const { id } of await session.approvals({ all: true }))
    await expect(session.approve(id, options)).rejects.toMatchObject({ code: 'approval_decided' });
  for (const { id } of await session.inputRequests({ all: true }))
    await expect(session.submitResult(id, 'again', options)).rejects.toMatchObject({ code: 'input_submitted' });

  await session.delete();
  expect((await agent.memory.sessions({ limit: 100_000 })).ids.filter(isOwn)).toEqual([]);
}

import assert from 'node:assert/strict';
import { createContender, PROMPT } from '../cases/contender.mjs';
import { createHistory, createTextCheck } from '../cases/turns.mjs';
import { importKeelson } from '../harness/keelson.mjs';

const [
  { Agent },
  { deriveAgent, forEachConcurrently },
  { scripted },
  { createStudioHandler },
  { flushTraces, recordTraces },
] = await Promise.all(['index', 'extend', 'testing', 'studio', 'studio/traces'].map(importKeelson));

const PAGE_SIZE = 100;

async function openStore({ store, databases, directory, name }) {
  return (await importKeelson(`memory/${store}`))[store](databases[name] ?? `${directory}/${crypto.randomUUID()}.db`);
}

function createClient(agent) {
  const handler = createStudioHandler({ agents: [agent], authenticate: () => 'bench' });
  return async (path) => (await handler(new Request(`http://127.0.0.1/api/${path}`))).json();
}

function createAgent(memory) {
  const [, { content }] = createHistory(2);
  const provider = scripted(() => void provider.requests.pop() ?? content);
  return Agent.builder()
    .provider(provider)
    .memory(memory)
    .use({ middleware: [recordTraces()] })
    .build();
}

/** The newest sessions are real turns. Their ids are random, so the order of update is not that of any index on ids. */
export async function prepareList(_contender, params) {
  const agent = createAgent(await openStore(params));
  const ids = Array.from({ length: params.size }, () => crypto.randomUUID());
  const history = createHistory(2);
  const concurrency = params.store === 'postgres' ? 8 : 1000;
  await forEachConcurrently(ids.slice(PAGE_SIZE), concurrency, (id) => agent.memory.append(id, history, { at: 0 }));
  for (const id of ids.slice(0, PAGE_SIZE).reverse()) await agent.session(id).say(PROMPT);
  await flushTraces(agent.memory);
  const get = createClient(agent);
  return {
    run: () => get('sessions?limit=50'),
    check: ({ sessions }) =>
      assert.deepEqual(
        sessions.map(({ id }) => id),
        ids.slice(0, 50),
      ),
    close: agent.memory.close,
  };
}

/** Every turn has a trace. A view reads the details, the last page of messages and the traces of that page. */
export async function prepareSession(_contender, params) {
  const { size } = params;
  const agent = createAgent(await openStore(params));
  for (let turn = 0; turn < size / 2; turn++) await agent.session('s').say(PROMPT);
  await flushTraces(agent.memory);
  const get = createClient(agent);
  const paths = ['session?id=s', 'session/messages?id=s', `session/traces?id=s&from=${size - PAGE_SIZE}&to=${size}`];
  return {
    run: () => Promise.all(paths.map(get)),
    check([{ messageCount }, { entries }, { runs }]) {
      assert.deepEqual(
        [messageCount, entries.at(-1).position, entries.length, runs.length],
        [size, size - 1, PAGE_SIZE, PAGE_SIZE / 2],
      );
    },
    close: agent.memory.close,
  };
}

export async function prepareTurns(contender, params) {
  const { isTraced, turnCount, turnsPerSession, store, databases, name } = params;
  const adapter = await createContender(contender, { ...params, [`${store}URL`]: databases[name] });
  const agent = isTraced ? deriveAgent(adapter.agent, { middleware: [recordTraces()] }) : adapter.agent;
  const checkText = createTextCheck(params);
  let turn = 0;
  const getSessionId = () => `session-${Math.floor(turn / turnsPerSession)}`;
  return {
    async run() {
      const texts = [];
      for (let count = 0; count < turnCount; count++, turn++) {
        let text = '';
        for await (const delta of agent.session(getSessionId()).say(PROMPT)) text += delta;
        texts.push(text);
      }
      if (isTraced) await flushTraces(agent.memory);
      return texts;
    },
    check: (texts) => texts.forEach(checkText),
    async close() {
      turn--;
      const { runs } = await createClient(agent)(`session/traces?id=${getSessionId()}`);
      assert.equal(runs.length, isTraced ? (turn % turnsPerSession) + 1 : 0);
      await adapter.close();
    },
  };
}

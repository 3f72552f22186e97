// Export, replay and cassettes, each beside the run of the same conversation. The model and the tool are in this process.
import assert from 'node:assert/strict';
import { copyFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatMs, formatTable } from '../harness/figures.mjs';
import { importKeelson } from '../harness/keelson.mjs';
import { getExpectedText } from '../model/text.mjs';

const SIZES = [100, 1000, 10_000];
const USAGE = { inputTokens: 20, outputTokens: 20, totalTokens: 40, cachedInputTokens: 0 };
/** A turn has an input, a call, its result and a response. */
const MESSAGES_PER_TURN = 4;
const CALLS_PER_TURN = 2;

const model = {
  model: { provider: 'bench', id: 'bench-model', supportsStructured: false },
  async complete({ messages }) {
    const { role, content } = messages.at(-1);
    if (role === 'tool')
      return { message: { role: 'assistant', content: getExpectedText() }, finishReason: 'stop', usage: USAGE };
    const toolCalls = [{ id: crypto.randomUUID(), name: 'lookup', arguments: { query: content } }];
    return { message: { role: 'assistant', content: '', toolCalls }, finishReason: 'tool_calls', usage: USAGE };
  },
};

async function measureCpuMs(operation) {
  const start = process.cpuUsage();
  await operation();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** Resolves to the CPU time of each operation, by group and name. `run` is the baseline of its group. */
async function measureSize(size, directory) {
  const [{ Agent, tool }, { exportSession, recorded, replaySession }] = await Promise.all([
    importKeelson(),
    importKeelson('evals'),
  ]);
  const inputSchema = { type: 'object', properties: { query: { type: 'string' } } };
  const lookup = tool({
    name: 'lookup',
    description: 'Finds an order.',
    inputSchema,
    execute: ({ query }) => ({ query, status: 'shipped' }),
  });
  const createAgent = (provider) => Agent.builder().provider(provider).system('Be brief.').tool(lookup).build();
  async function converse(agent, turnCount, getSessionId) {
    for (let turn = 0; turn < turnCount; turn++)
      assert.equal(
        (await agent.session(getSessionId(turn)).say(`Where is order ${turn}?`)).finalResponse,
        getExpectedText(),
      );
  }

  async function measureCassette(turnCount, getSessionId) {
    const path = join(directory, crypto.randomUUID());
    const measureMode = (mode, file) =>
      measureCpuMs(() => converse(createAgent(recorded(model, { path: file, mode })), turnCount, getSessionId));
    const recordMs = await measureMode('record', path);
    // A process reads each path once, so the replay reads a copy.
    copyFileSync(path, `${path}.copy`);
    return { 'record a cassette': recordMs, 'replay a cassette': await measureMode('replay', `${path}.copy`) };
  }

  const agent = createAgent(model);
  const oneSession = [size / MESSAGES_PER_TURN, () => 'chat'];
  const manySessions = [size / CALLS_PER_TURN, (turn) => `chat-${turn}`];
  let recording;
  return {
    'Messages in one session': {
      run: await measureCpuMs(() => converse(agent, ...oneSession)),
      exportSession: await measureCpuMs(async () => (recording = await exportSession(agent.session('chat')))),
      replaySession: await measureCpuMs(async () =>
        assert.equal((await replaySession(agent, recording)).messages.length, size),
      ),
      ...(await measureCassette(...oneSession)),
    },
    'Model calls in sessions of one turn': {
      run: await measureCpuMs(() => converse(agent, ...manySessions)),
      ...(await measureCassette(...manySessions)),
    },
  };
}

function formatCell(times, name) {
  return formatMs(times[name]) + (name === 'run' ? '' : ` (${(times[name] / times.run).toFixed(2)}×)`);
}

export default {
  title: 'Recording and replay',
  async createReport({ quick }) {
    const sizes = quick ? SIZES.slice(0, 2) : SIZES;
    const directory = mkdtempSync(join(tmpdir(), 'keelson-bench-'));
    const results = [];
    try {
      await measureSize(SIZES[1], directory);
      for (const size of sizes) results.push(await measureSize(size, directory));
    } finally {
      rmSync(directory, { recursive: true, force: true });
    }
    const rows = Object.entries(results[0]).flatMap(([group, times]) =>
      Object.keys(times).map((name) => [
        `${group}: ${name}`,
        ...results.map((result) => formatCell(result[group], name)),
      ]),
    );
    return formatTable(['CPU time', ...sizes.map((size) => size.toLocaleString('en'))], rows);
  },
};

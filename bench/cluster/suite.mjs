import assert from 'node:assert/strict';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { hasPostgres, startPostgres } from '../../test/support/postgres.ts';
import { hasRedis, startRedis } from '../../test/support/redis.ts';
import { formatMet, formatMs, formatTable, getPercentile } from '../harness/figures.mjs';
import { startProcess } from '../harness/rpc.mjs';
import { postMessage, readChunks, sendRequest } from './client.mjs';

const CHAT_COUNT = 1000;
const WORD_COUNT = 40;
const PROBE_COUNT = 60;
const WARM_UP_PROBE_COUNT = 16;
const OTHER_CHAT_COUNT = 100_000;
const MAX_ADDED_MS = 250;

const createRange = (length) => Array.from({ length }, (_, index) => index);

async function startCluster(stack, options) {
  const instances = createRange(2).map(() => startProcess(new URL('instance.mjs', import.meta.url)));
  stack.defer(() => Promise.all(instances.map((instance) => instance.stop())));
  const ports = [];
  for (const instance of instances) ports.push(await instance.call('start', options));
  const readCpuMs = async () => (await instances[0].call('readCpuMs')) + (await instances[1].call('readCpuMs'));
  return { ports, readCpuMs };
}

/** The contenders take turns, and the first round of each is a warm-up. */
async function measureCpu(postgres, { quick }) {
  await using stack = new AsyncDisposableStack();
  const redis = stack.adopt(await startRedis(['--appendonly', 'no']), (server) => server.remove());
  const echo = { chats: CHAT_COUNT / 2, words: WORD_COUNT, intervalMs: 20 };
  const clusters = [];
  for (const contender of ['keelson', 'ai-sdk']) {
    const urls = { postgresURL: await postgres.createDatabase(), redisURL: redis.url };
    clusters.push({ ...(await startCluster(stack, { contender, echo, ...urls })), samples: [] });
  }
  for (const round of createRange(quick ? 2 : 4)) {
    for (const { ports, readCpuMs, samples } of clusters) {
      const startMs = await readCpuMs();
      const runChat = async (index) => {
        const response = await postMessage(ports[index % 2], `user-${index}`, `chat-${round}`, `w${index}`);
        const chunks = await Array.fromAsync(readChunks(response));
        assert.equal(chunks.map(({ delta = '' }) => delta).join(''), `w${index} `.repeat(WORD_COUNT));
      };
      await Promise.all(createRange(CHAT_COUNT).map(runChat));
      if (round > 0) samples.push(((await readCpuMs()) - startMs) / CHAT_COUNT);
    }
  }
  const [own, peer] = clusters.map(({ samples }) => getPercentile(samples, 0.5));
  const cells = clusters.map(
    ({ samples }) =>
      `${formatMs(getPercentile(samples, 0.5))} (${Math.min(...samples).toPrecision(2)} to ${Math.max(...samples).toPrecision(2)})`,
  );
  return formatTable(
    ['CPU per chat, median and range', 'Keelson', 'AI SDK, resumable', 'Ratio', 'Met'],
    [['1,000 chats at once, 40 paced words', ...cells, (own / peer).toFixed(2), formatMet(own / peer <= 0.5)]],
  );
}

/** Each word is the time at which the model emitted it. Half of the probes go to the process that runs the chat. */
async function measureLatency(postgres, { quick }) {
  await using stack = new AsyncDisposableStack();
  const postgresURL = await postgres.createDatabase();
  const { ports } = await startCluster(stack, { contender: 'keelson', clock: { intervalMs: 500 }, postgresURL });
  const openChat = async (index) => {
    const chunks = readChunks(await postMessage(ports[index % 2], `user-${index}`, 'c', 'Go'));
    while (!(await chunks.next()).value.delta);
    const waitForAbort = async () => {
      for await (const { type } of chunks) if (type === 'abort') return performance.now();
    };
    return { abortTime: waitForAbort().catch(() => {}) };
  };
  const probeCount = WARM_UP_PROBE_COUNT + 2 * (quick ? 10 : PROBE_COUNT);
  // The probes stop additional chats, so that `CHAT_COUNT` stay open.
  const chats = await Promise.all(createRange(CHAT_COUNT + probeCount).map(openChat));
  const samples = createRange(3).map(() => ({ rejoin: [], word: [], stop: [] }));

  async function probeChat(index) {
    // The first probes load modules and open the connection for notifications, and are not counted.
    const isWarmUp = index < WARM_UP_PROBE_COUNT;
    await sleep(index * 200 + (isWarmUp ? 0 : 5000));
    const isRemote = (index >> 1) % 2;
    const [port, user, { rejoin, word, stop }] = [
      ports[(index + isRemote) % 2],
      `user-${index}`,
      samples[isWarmUp ? 2 : isRemote],
    ];
    const rejoinTime = performance.now();
    let deltaCount = 0;
    const response = await sendRequest(port, user, 'GET', '/chat/c/stream');
    for await (const { delta } of readChunks(response)) {
      if (!delta) continue;
      if (deltaCount++ === 0) rejoin.push(performance.now() - rejoinTime);
      else word.push(Date.now() - Number.parseInt(delta, 10));
      if (deltaCount === 3) break;
    }
    response.destroy();
    const stopTime = performance.now();
    assert.deepEqual(await json(await sendRequest(port, user, 'POST', '/chat/c/stop')), { stopped: true });
    stop.push((await chats[index].abortTime) - stopTime);
  }
  await sleep(2000);
  await Promise.all(createRange(probeCount).map(probeChat));

  const names = {
    stop: 'A stop ends the stream',
    rejoin: 'A watcher gets its first text',
    word: 'A later word reaches the watcher',
  };
  const rows = Object.entries(names).map(([key, name]) => {
    const [local, remote] = samples.map((sample) => getPercentile(sample[key], 0.95));
    return [name, formatMs(local), formatMs(remote), formatMet(remote - local <= MAX_ADDED_MS)];
  });
  return formatTable(['95th percentile, 1,000 open chats', 'Same process', 'Other process', 'Met'], rows);
}

/** Copies every row of the chat of the user "template", which has the approval `approvalId`, for other users. */
function createCopyScript(approvalId, count) {
  const rename = (column) =>
    `replace(replace(${column}, 'template', 'other-' || n), '${approvalId}', md5(n::text)::uuid::text)`;
  const copyRows = (table, columns, text) =>
    `INSERT INTO ${table} SELECT ${columns} FROM (SELECT * FROM ${table} WHERE ${text} LIKE '%template%') AS t, generate_series(1, ${count}) AS n;`;
  return [
    copyRows('keelson_sessions', ['session_ref', 'session'].map(rename), 'session'),
    copyRows('keelson_messages', [rename('session_ref'), 'position', 'message'], 'session_ref'),
    copyRows('keelson_values', ['scope_ref', 'key_ref', 'key', 'value'].map(rename), 'scope_ref || value'),
    'ANALYZE;',
  ].join('\n');
}

/** Two databases differ only in the chats of other users, and are queried in turn. */
async function measureListing(postgres, { quick }) {
  await using stack = new AsyncDisposableStack();
  const ports = [];
  for (const count of [0, quick ? OTHER_CHAT_COUNT / 10 : OTHER_CHAT_COUNT]) {
    const postgresURL = await postgres.createDatabase();
    const [port] = (await startCluster(stack, { contender: 'keelson', postgresURL })).ports;
    for (const index of createRange(20)) await text(await postMessage(port, 'user', `chat-${index}`, 'Refund'));
    await text(await postMessage(port, 'template', 'c', 'Refund'));
    const { approvals } = await json(await sendRequest(port, 'template', 'GET', '/approvals'));
    await postgres.query(createCopyScript(approvals[0].id, count), postgresURL);
    if (count > 0)
      assert.equal((await json(await sendRequest(port, `other-${count}`, 'GET', '/approvals'))).approvals.length, 1);
    ports.push(port);
  }
  const rows = [];
  for (const [path, field] of Object.entries({ '/chat': 'chats', '/approvals': 'approvals' })) {
    const samples = [[], []];
    for (const index of createRange(200)) {
      const startTime = performance.now();
      assert.equal((await json(await sendRequest(ports[index % 2], 'user', 'GET', path)))[field].length, 20);
      samples[index % 2].push(performance.now() - startTime);
    }
    const [baselineMs, sharedMs] = samples.map((values) => getPercentile(values, 0.5));
    rows.push([`20 ${field}`, formatMs(baselineMs), formatMs(sharedMs), formatMet(sharedMs / baselineMs <= 1.25)]);
  }
  return formatTable(
    ['Median time to list one user’s', 'Alone', `With ${quick ? '10,000' : '100,000'} of other users`, 'Met'],
    rows,
  );
}

export default {
  title: 'Chats on two servers',
  async createReport(options) {
    if (!hasPostgres) return '';
    const measures = Object.entries({
      cpu: hasRedis && measureCpu,
      latency: measureLatency,
      listing: measureListing,
    }).filter(([name, measure]) => measure && (options.workload?.includes(name) ?? true));
    if (measures.length === 0) return '';
    await using stack = new AsyncDisposableStack();
    const postgres = stack.adopt(await startPostgres(), (server) => server.remove());
    const tables = [];
    for (const [, measure] of measures) tables.push(await measure(postgres, options));
    return tables.join('\n\n');
  },
};

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serve } from '@hono/node-server';
import { launchBrowser } from '../../test/support/browser.ts';
import { formatMet, formatMs, formatTable, getPercentile } from '../harness/figures.mjs';
import { importKeelson } from '../harness/keelson.mjs';

const MAX_FIRST_LOAD_KB = 400;
const MAX_RATIO = 2;
const UPDATE_COUNT = 30;
const FRAME_MS = 1000 / 60;
const SECTION = `## Findings\n\n${'The **order** left the `north` warehouse, and arrives on [Monday](https://shop.example). '.repeat(3)}\n\n- one\n- two\n\n\`\`\`js\nconst total = 48;\n\`\`\`\n\n`;

const createLog = (length) =>
  Array.from({ length }, (_, index) =>
    index % 2 ? { role: 'assistant', content: SECTION } : { role: 'user', content: `Question ${index}` },
  );

/** Each call dispatches a `call` event whose `detail` emits text, and then waits until it is aborted. */
const modelCalls = new EventTarget();
const provider = {
  model: { provider: 'bench', id: 'stream', supportsStructured: false },
  async complete(_request, { onDelta, signal }) {
    modelCalls.dispatchEvent(new CustomEvent('call', { detail: (text) => onDelta({ type: 'text-delta', text }) }));
    await once(signal, 'abort');
    throw signal.reason;
  },
};

/** Serves a SQLite store with `sessionCount` short sessions and the session `long`. Returns the page's URL. */
async function startStudio(stack, sessionCount, messageCount) {
  const [{ Agent }, { sqlite }, { createStudioHandler }, { forEachConcurrently }] = await Promise.all(
    ['index', 'memory/sqlite', 'studio', 'extend'].map(importKeelson),
  );
  const { path } = stack.use(mkdtempDisposableSync(join(tmpdir(), 'keelson-bench-')));
  const memory = stack.adopt(sqlite(join(path, 'store.db')), (store) => store.close());
  const ids = Array.from({ length: sessionCount - 1 }, (_, index) => `short-${index}`);
  await forEachConcurrently(ids, 1000, (id) => memory.append(id, createLog(2), { at: 0 }));
  await memory.append('long', createLog(messageCount), { at: 0 });
  const agents = [Agent.builder().provider(provider).memory(memory).build()];
  const handler = createStudioHandler({ agents, authenticate: () => 'bench' });
  const server = serve({ fetch: handler, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  stack.defer(() => handler.close().then(() => server.close().closeAllConnections()));
  await once(server, 'listening');
  return `http://127.0.0.1:${server.address().port}/`;
}

/** Loads `url` in a new tab. Returns the time until `selector` matches, and the bytes that were transferred. */
async function loadView(context, url, selector) {
  await using page = await context.newPage();
  await page.goto(url, { waitUntil: 'commit' });
  const time = await page.waitForFunction((target) => document.querySelector(target) && performance.now(), selector);
  const byteCount = await page.evaluate(async () => {
    await document.fonts.ready;
    return performance.getEntries().reduce((total, { encodedBodySize = 0 }) => total + encodedBodySize, 0);
  });
  return { durationMs: await time.jsonValue(), byteCount };
}

async function measureOpening(context, urls, roundCount) {
  const views = [
    ['Session list: 100 and 100,000 sessions', '#/sessions', 'tbody tr'],
    ['Session: 100 and 10,000 messages', '#/sessions/long', '.markdown'],
    ['Chat: 100 and 10,000 messages', '#/chat/long', '.markdown'],
  ];
  const rows = [];
  for (const [name, route, selector] of views) {
    const samples = urls.map(() => []);
    for (let round = 0; round <= roundCount; round++)
      for (const [index, url] of urls.entries()) samples[index].push(await loadView(context, url + route, selector));
    const [small, large] = samples.map((all) =>
      getPercentile(
        all.slice(1).map(({ durationMs }) => durationMs),
        0.5,
      ),
    );
    rows.push([
      name,
      formatMs(small),
      formatMs(large),
      (large / small).toFixed(2),
      formatMet(large / small <= MAX_RATIO),
    ]);
  }
  return formatTable(['Time to open, median', 'Small', 'Large', 'Ratio', 'Met'], rows);
}

/** Runs in the page. Resolves once `word` ends the response and has been painted. */
async function waitForWord(word) {
  while (!document.querySelector('.markdown')?.lastChild?.textContent.endsWith(word))
    await new Promise((resolve) => setTimeout(resolve, 20));
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
}

/** The CPU time of the page's main thread for one more word, once the response has a given length. */
async function measureStreaming(context, url) {
  const rows = [];
  for (const charCount of [2000, 20_000, 200_000]) {
    await using page = await context.newPage();
    const devtools = await context.newCDPSession(page);
    await devtools.send('Performance.enable', { timeDomain: 'threadTicks' });
    const readCpuMs = async () =>
      1000 * (await devtools.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value;
    const call = once(modelCalls, 'call');
    await page.goto(`${url}#/chat`);
    await page.getByLabel('Message', { exact: true }).fill('Write');
    await page.keyboard.press('Enter');
    const [{ detail: emitText }] = await call;
    emitText(SECTION.repeat(charCount / SECTION.length));
    const samples = [];
    for (let index = 0; index < UPDATE_COUNT; index++) {
      const startMs = await readCpuMs();
      emitText(` word${index}`);
      await page.evaluate(waitForWord, `word${index}`);
      samples.push((await readCpuMs()) - startMs);
    }
    assert.equal(await page.locator('.markdown-heading').count(), Math.floor(charCount / SECTION.length));
    const medianMs = getPercentile(samples, 0.5);
    rows.push([charCount.toLocaleString('en'), formatMs(medianMs), formatMet(medianMs < FRAME_MS)]);
  }
  return formatTable(['Characters of a streamed response', 'CPU per update, median', 'Within a frame'], rows);
}

export default {
  title: "The studio's page",
  async createReport({ quick, workload, contender }) {
    if (workload || contender) return '';
    await using stack = new AsyncDisposableStack();
    const urls = [await startStudio(stack, 100, 100), await startStudio(stack, 100_000, 10_000)];
    const context = await stack.use(await launchBrowser()).newContext({ reducedMotion: 'reduce' });
    context.setDefaultTimeout(120_000);
    const sizeKb = (await loadView(context, urls[0], '.composer')).byteCount / 1000;
    const sizeRow = ['Chat, with an empty cache', `${Math.round(sizeKb)} kB`, formatMet(sizeKb < MAX_FIRST_LOAD_KB)];
    return [
      formatTable(['First load', 'Gzipped', 'Met'], [sizeRow]),
      await measureOpening(context, urls, quick ? 1 : 5),
      await measureStreaming(context, urls[0]),
    ].join('\n\n');
  },
};

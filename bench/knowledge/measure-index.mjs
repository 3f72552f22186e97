// Runs one phase of one contender in this process, and prints its figures as JSON.
import assert from 'node:assert/strict';
import { CONTENDERS } from './contenders.mjs';
import { createChunkText, createQueryText, embedText } from './corpus.mjs';

const BATCH_CHUNKS = 500;
const QUERY_COUNT = 100;
const RECALL_QUERY_COUNT = 20;

const [contender, phase, path, countText] = process.argv.slice(2);
const chunkCount = Number(countText);
const store = await CONTENDERS[contender](path);
const queries = Array.from({ length: QUERY_COUNT }, (_, i) => createQueryText((i * 7919) % chunkCount));
const getPeakBytes = () => 1024 * process.resourceUsage().maxRSS;

async function measureCpuMicros(run) {
  const before = process.cpuUsage();
  await run();
  const { user, system } = process.cpuUsage(before);
  return user + system;
}

async function measureIndexing() {
  let indexMicros = 0;
  for (let start = 0; start < chunkCount; start += BATCH_CHUNKS) {
    const texts = Array.from({ length: Math.min(BATCH_CHUNKS, chunkCount - start) }, (_, i) =>
      createChunkText(start + i),
    );
    indexMicros += await measureCpuMicros(() => store.upsert(texts));
  }
  return { indexMicros, indexPeakBytes: getPeakBytes() };
}

/** The mean, after a warm-up on other queries. */
async function measureQueryMicros(search) {
  for (let i = 0; i < QUERY_COUNT; i++) await search(createQueryText((i * 7919 + 1) % chunkCount));
  const micros = await measureCpuMicros(async () => {
    for (const query of queries) assert.equal((await search(query)).length, 10);
  });
  return micros / queries.length;
}

/** The share of the ten nearest vectors that a vector search returns. */
async function measureRecall() {
  const targets = queries.slice(0, RECALL_QUERY_COUNT).map((text) => ({ text, vector: embedText(text), scores: [] }));
  for (let number = 0; number < chunkCount; number++) {
    const other = embedText(`${number}`);
    const length = Math.hypot(...other);
    for (const { vector, scores } of targets) scores.push(vector.reduce((sum, x, i) => sum + x * other[i], 0) / length);
  }
  let foundCount = 0;
  for (const { text, scores } of targets) {
    const minScore = scores.toSorted((a, b) => b - a)[9];
    foundCount += (await store.searchVector(text)).filter((hit) => scores[Number.parseInt(hit, 10)] >= minScore).length;
  }
  return foundCount / (10 * targets.length);
}

const measureQueries = async () => ({
  vectorMicros: await measureQueryMicros(store.searchVector),
  defaultMicros: await measureQueryMicros(store.searchDefault),
  queryPeakBytes: getPeakBytes(),
  recall: await measureRecall(),
});

console.log(JSON.stringify(await (phase === 'index' ? measureIndexing() : measureQueries())));
await store.close();

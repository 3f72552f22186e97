import assert from 'node:assert/strict';
import type { Awaitable, JsonObject } from '@keelson/core';
import type { ConformanceCase } from '@keelson/core/testing';
import type { Filter, IndexedDocument, SearchIndex } from '../indexes/search-index.ts';
import { toUnitVector } from '../indexes/vector.ts';

/**
 * Returns the contract of `SearchIndex` as cases for any test runner. `create` must return an empty index on each call;
 * the case closes it, if it has a `close` method.
 */
export function indexConformance(create: () => Awaitable<SearchIndex & { close?(): unknown }>): ConformanceCase[] {
  return Object.entries({ ...storageCases, ...filterCases, ...textCases, ...vectorCases }).map(([name, runCase]) => ({
    name,
    async run() {
      await using disposables = new AsyncDisposableStack();
      await runCase(disposables.adopt(await create(), async (index) => void (await index.close?.())));
    },
  }));
}

type Cases = Record<string, (index: SearchIndex) => Promise<void>>;

const NAME = 'collection';
const embedder = { id: 'first-embedder', dimensions: 2 };
const HORIZONTAL = toUnitVector([1, 0]);

function createDocument(id: string, text: string, metadata: JsonObject = {}, vector?: number[]): IndexedDocument {
  const document = { id, metadata, version: text, chunks: [{ text }] };
  return vector ? { ...document, vectors: [toUnitVector(vector)] } : document;
}

const getIds = (items: readonly { id: string }[]) => items.map(({ id }) => id);
const listIds = async (index: SearchIndex, filter?: Filter) =>
  getIds(await index.list(NAME, { filter, limit: 1000 })).sort();
const searchIds = async (index: SearchIndex, text: string, filter?: Filter, limit = 10) =>
  getIds(await index.searchText(NAME, text, { filter, limit }));
const searchNearestIds = async (index: SearchIndex, filter?: Filter, limit = 10) =>
  getIds(await index.searchVector(NAME, HORIZONTAL, { filter, limit }));

const storageCases: Cases = {
  async 'a new collection is empty'(index) {
    await index.delete(NAME, { ids: ['a'] });
    await index.clear(NAME);
    const results = [index.get(NAME, ['a']), listIds(index), searchIds(index, 'a'), searchNearestIds(index)];
    assert.deepEqual(await Promise.all(results), [[], [], [], []]);
    assert.equal(await index.getEmbedder(NAME), undefined);
  },
  async 'returns documents unchanged'(index) {
    const text = `NUL \0, lone surrogate \ud83d, quotes '"\\`;
    const chunks = [{ text, title: 'title', context: 'context', location: { page: 2 } }, { text: 'second' }];
    const metadata = { [text]: text, nested: { list: [1, null] }, long: text.repeat(500) };
    const documents = [
      { id: text, metadata, version: text, chunks, vectors: [HORIZONTAL, toUnitVector([0.1, -0.7])] },
      { id: 'é'.repeat(4000), metadata: {}, version: '', chunks: [] },
    ];
    await index.upsert(NAME, documents, { embedder });
    for (const document of documents) assert.deepEqual(await index.get(NAME, [document.id, 'missing']), [document]);
    const [match] = await index.searchText(NAME, 'second', { filter: { [text]: text }, limit: 1 });
    assert.deepEqual({ ...match, score: 0 }, { id: text, position: 1, chunk: chunks[1], metadata, score: 0 });
  },
  async 'replaces the chunks, metadata and vectors of a document'(index) {
    await index.upsert(NAME, [createDocument('a', 'old', { state: 'old' }, [1, 0])], { embedder });
    await index.upsert(NAME, [createDocument('a', 'new', { state: 'new' })]);
    const stale = [searchIds(index, 'old'), listIds(index, { state: 'old' }), searchNearestIds(index)];
    assert.deepEqual(await Promise.all(stale), [[], [], []]);
    assert.deepEqual(await searchIds(index, 'new', { state: 'new' }), ['a']);
  },
  async 'with onlyIfCurrent, skips deleted and replaced documents'(index) {
    await index.upsert(NAME, [createDocument('current', 'one'), createDocument('replaced', 'two')]);
    const documents = ['current', 'replaced', 'deleted'].map((id) => createDocument(id, 'one', {}, [1, 0]));
    await index.upsert(NAME, documents, { embedder, onlyIfCurrent: true });
    assert.deepEqual(await searchNearestIds(index), ['current']);
    assert.deepEqual(getIds(await index.list(NAME, { withoutVectors: true, limit: 10 })), ['replaced']);
  },
  async 'deletes by id and by filter'(index) {
    const documents = ['a', 'b', 'c'].map((id) => createDocument(id, 'word', { owner: id }, [1, 0]));
    await index.upsert(NAME, documents, { embedder });
    await index.delete(NAME, { ids: ['a', 'a', 'missing'] });
    await index.delete(NAME, { filter: { owner: 'b' } });
    await index.delete(NAME, { filter: { owner: [] } });
    await index.delete(NAME, { ids: [] });
    const results = [listIds(index), searchIds(index, 'word'), searchNearestIds(index)];
    assert.deepEqual(await Promise.all(results), [['c'], ['c'], ['c']]);
  },
  async 'lists each document once, across pages'(index) {
    const ids = Array.from({ length: 25 }, (_, i) => `id ${i}`).sort();
    await index.upsert(
      NAME,
      ids.map((id) => createDocument(id, 'word')),
    );
    const listed: string[] = [];
    for (const expectedLength of [10, 10, 5, 0]) {
      const page = getIds(await index.list(NAME, { after: listed.at(-1), limit: 10 }));
      assert.equal(page.length, expectedLength);
      listed.push(...page);
      await index.delete(NAME, { ids: page.slice(-1) });
    }
    assert.deepEqual(listed.sort(), ids);
  },
  async 'keeps collections separate'(index) {
    await index.upsert(NAME, [createDocument('a', 'first', {}, [1, 0])], { embedder });
    const otherEmbedder = { id: 'other', dimensions: 3 };
    await index.upsert('Collection', [createDocument('a', 'second', {}, [1, 0, 0])], { embedder: otherEmbedder });
    assert.deepEqual(await searchIds(index, 'second'), []);
    await index.clear('Collection');
    assert.deepEqual(await searchIds(index, 'first'), ['a']);
  },
  async 'keeps one version after concurrent writes'(index) {
    await Promise.all(Array.from({ length: 8 }, (_, i) => index.upsert(NAME, [createDocument('a', `word ${i}`)])));
    assert.deepEqual(await searchIds(index, 'word'), ['a']);
  },
};

const filterCases: Cases = {
  async 'matches filter values by type, and lists by any item'(index) {
    await index.upsert(NAME, [
      createDocument('a', '', { value: 1, labels: ['x', 'y'] }),
      createDocument('b', '', { value: '1', labels: 'y' }),
      createDocument('c', '', { value: true }),
      createDocument('d', '', { value: null }),
    ]);
    const expectations: [Filter, string][] = [
      [{}, 'abcd'],
      [{ value: 1 }, 'a'],
      [{ value: '1' }, 'b'],
      [{ value: [true, 1] }, 'ac'],
      [{ labels: 'y' }, 'ab'],
      [{ labels: 'y', value: 1 }, 'a'],
      [{ labels: 'Y' }, ''],
      [{ labels: [] }, ''],
      [{ value: '' }, ''],
      [{ "' OR 1=1 --": '%' }, ''],
    ];
    for (const [filter, ids] of expectations) {
      assert.deepEqual([filter, (await listIds(index, filter)).join('')], [filter, ids]);
    }
  },
  async 'applies a filter before the limit'(index) {
    const documents = Array.from({ length: 600 }, (_, i) => createDocument(`${i}`, 'word', { tenant: 'a' }, [600, i]));
    documents.push(createDocument('last', 'word in a longer text', { tenant: 'b' }, [-1, 0]));
    await index.upsert(NAME, documents, { embedder });
    assert.deepEqual(await searchIds(index, 'word', { tenant: 'b' }, 1), ['last']);
    assert.deepEqual(await searchNearestIds(index, { tenant: 'b' }, 1), ['last']);
    assert.deepEqual(await searchNearestIds(index, { tenant: 'a' }, 1), ['0']);
  },
};

const SAMPLE_QUERIES: readonly (readonly [text: string, query: string])[] = [
  ['The engines are running', 'run engine'],
  ['Café crème', 'CAFE'],
  ['parseHTTPHeader(input)', 'http header'],
  ['员工可以申请育儿假', '育儿假怎么申请？'],
  ['東京で猫を飼っています', '猫'],
  ['京都のホテルを予約', 'ﾎﾃﾙ'],
  ['휴가를 신청합니다', '휴가'],
  ['นโยบายการลาพักร้อน', 'ลาพักร้อน'],
  ['Правила отпуска', 'ПРАВИЛА'],
  ['سِيَاسَة الإجازة', 'سياسة'],
  ['छुट्टी की नीति', 'नीति'],
  ['To be or not to be', 'to be or not'],
  ['Launched 🚀', '🚀'],
];

const textCases: Cases = {
  async 'finds text in any script'(index) {
    await index.upsert(
      NAME,
      SAMPLE_QUERIES.map(([text]) => createDocument(text, text)),
    );
    for (const [text, query] of SAMPLE_QUERIES) assert.deepEqual(await searchIds(index, query), [text]);
  },
  async 'accepts any text as a query'(index) {
    await index.upsert(NAME, [createDocument('a', 'word')]);
    for (const syntax of [
      '"',
      "'",
      '\\',
      '*',
      '(',
      '-',
      '!',
      ':*',
      '&|',
      'NEAR(',
      'AND',
      'NOT',
      '\0',
      '\ud83d',
      '$1',
    ]) {
      assert.deepEqual(await searchIds(index, syntax), []);
      assert.deepEqual(await searchIds(index, `${syntax} word ${syntax}`), ['a']);
    }
    assert.deepEqual(await searchIds(index, `word ${'x'.repeat(5000)}`), ['a']);
  },
  async 'ranks rare terms above common ones, and a title above text above context'(index) {
    await index.upsert(NAME, [
      ...Array.from({ length: 10 }, (_, i) => createDocument(`${i}`, i < 4 ? 'common common' : 'other text')),
      createDocument('rare', 'rare text'),
      { ...createDocument('context', ''), chunks: [{ text: 'other', context: 'word' }] },
      createDocument('text', 'other word'),
      { ...createDocument('title', ''), chunks: [{ text: 'other', title: 'word' }] },
    ]);
    assert.deepEqual(await searchIds(index, 'common rare', undefined, 1), ['rare']);
    assert.deepEqual(await searchIds(index, 'word'), ['title', 'text', 'context']);
    assert.ok((await index.searchText(NAME, 'other', { limit: 20 })).every(({ score }) => score > 0));
  },
};

const vectorCases: Cases = {
  async 'scores vectors by cosine similarity'(index) {
    const vectors = Object.entries({ opposite: [-1, 0], near: [4, 3], zero: [0, 0], same: [1, 0] });
    await index.upsert(
      NAME,
      vectors.map(([id, vector]) => createDocument(id, '', {}, vector)),
      { embedder },
    );
    const matches = await index.searchVector(NAME, HORIZONTAL, { limit: 10 });
    const scores = matches.map(({ id, score }) => `${id} ${Math.round(score * 100)}`);
    assert.deepEqual(scores, ['same 100', 'near 80', 'zero 0', 'opposite -100']);
  },
  async 'records its embedder, and rejects another until it is cleared'(index) {
    await index.upsert(NAME, [createDocument('a', 'word', {}, [1, 0])], { embedder });
    assert.deepEqual(await index.getEmbedder(NAME), embedder);
    const upsertWith = (id: string, vector: number[]) =>
      index.upsert(NAME, [createDocument('b', 'word', {}, vector)], { embedder: { id, dimensions: vector.length } });
    await Promise.all([
      assert.rejects(upsertWith('second-embedder', [1, 0]), { code: 'embedder_mismatch' }),
      assert.rejects(upsertWith(embedder.id, [1, 0, 0]), { code: 'embedder_mismatch' }),
      index.upsert(NAME, [createDocument('c', 'word')]),
    ]);
    assert.deepEqual(await listIds(index), ['a', 'c']);
    await index.clear(NAME);
    await upsertWith('second-embedder', [1, 0, 0]);
    assert.deepEqual(await listIds(index), ['b']);
  },
};

import { createSignature, SIGNATURE_BYTES, SignatureScorer } from './signature.ts';
import type { Statements } from './statements.ts';

/** A row holds the signatures of this many consecutive chunk keys, so that a scan reads few rows. */
const BLOCK_SLOTS = 256;
/** 16 MB. A larger table is streamed on each search. */
const MAX_CACHED_BLOCKS = 1024;
const MIN_CANDIDATES = 200;
const KEY_RANGE = 2 ** 32;

type Block = readonly [key: number, signatures: Uint8Array];

const isZero = (byte: number) => byte === 0;

/** The signatures of one collection's vectors, within one transaction. An empty slot is all zeros. */
export class SignatureTable {
  readonly #statements: Statements;
  readonly #table: string;
  readonly #changedBlocks = new Map<number, Uint8Array>();

  constructor(statements: Statements, table: string) {
    this.#statements = statements;
    this.#table = table;
  }

  /** Without `vector`, empties the slot. The change is stored by `flush`. */
  set(chunkKey: number, vector?: Float32Array): void {
    const block = this.#changedBlocks.getOrInsertComputed(
      Math.floor(chunkKey / BLOCK_SLOTS),
      (key) =>
        this.#statements.queryColumn<Uint8Array>(`SELECT signatures FROM ${this.#table} WHERE key = ?`, key)[0] ??
        new Uint8Array(BLOCK_SLOTS * SIGNATURE_BYTES),
    );
    const signature = vector ? createSignature(vector) : new Uint8Array(SIGNATURE_BYTES);
    block.set(signature, (chunkKey % BLOCK_SLOTS) * SIGNATURE_BYTES);
  }

  flush(): void {
    for (const [key, block] of this.#changedBlocks) {
      if (block.every(isZero)) this.#statements.execute(`DELETE FROM ${this.#table} WHERE key = ?`, key);
      else this.#statements.execute(`REPLACE INTO ${this.#table} VALUES (?, ?)`, key, block);
    }
    this.#changedBlocks.clear();
  }

  /** Returns the chunk keys with the best estimates for a search of `limit`, among `allowedKeys` if it is given. */
  findCandidates(vector: Float32Array, limit: number, allowedKeys?: readonly number[]): readonly number[] {
    const [blockCount = 0] = this.#statements.queryColumn<number>(`SELECT count(*) FROM ${this.#table}`);
    // More vectors have more near misses.
    const count = Math.max(MIN_CANDIDATES, 4 * limit, blockCount);
    if (allowedKeys && allowedKeys.length <= count) return allowedKeys;
    const selector = new CandidateSelector(vector, count, allowedKeys && new Set(allowedKeys));
    const sql = `SELECT key, signatures FROM ${this.#table}`;
    const blocks =
      blockCount <= MAX_CACHED_BLOCKS ? this.#statements.queryCached<Block>(sql) : this.#statements.iterate<Block>(sql);
    for (const [key, block] of blocks) selector.addBlock(key * BLOCK_SLOTS, block);
    return selector.getBestKeys();
  }
}

class CandidateSelector {
  readonly #scorer: SignatureScorer;
  readonly #count: number;
  readonly #allowedKeys: ReadonlySet<number> | undefined;
  /** Each is `KEY_RANGE * -score + key`, so that the native sort puts the best first. */
  readonly #candidates: Float64Array;
  #length = 0;
  #minScore = -(2 ** 30);

  constructor(vector: Float32Array, count: number, allowedKeys: ReadonlySet<number> | undefined) {
    this.#scorer = new SignatureScorer(vector);
    this.#count = count;
    this.#allowedKeys = allowedKeys;
    this.#candidates = new Float64Array(2 * count);
  }

  addBlock(firstKey: number, block: Uint8Array): void {
    const view = new DataView(block.buffer, block.byteOffset);
    for (let slot = 0; slot < BLOCK_SLOTS; slot++) {
      if (this.#allowedKeys?.has(firstKey + slot) === false) continue;
      const offset = slot * SIGNATURE_BYTES;
      const score = this.#scorer.score(view, offset, this.#minScore);
      if (score <= this.#minScore) continue;
      if (view.getInt32(offset) === 0 && block.subarray(offset, offset + SIGNATURE_BYTES).every(isZero)) continue;
      this.#candidates[this.#length++] = KEY_RANGE * -score + firstKey + slot;
      if (this.#length === this.#candidates.length)
        this.#minScore = -Math.floor((this.#keepBest().at(-1) as number) / KEY_RANGE) | 0;
    }
  }

  getBestKeys(): number[] {
    return Array.from(this.#keepBest(), (candidate) => candidate - KEY_RANGE * Math.floor(candidate / KEY_RANGE));
  }

  #keepBest(): Float64Array {
    const best = this.#candidates.subarray(0, this.#length).sort().subarray(0, this.#count);
    this.#length = best.length;
    return best;
  }
}

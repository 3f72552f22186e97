// A signature is the signs of a vector after a fixed pseudorandom rotation. Its dot product with a rotated query
// estimates their cosine, whatever the distribution of the vector's components. It is part of the stored format.

export const SIGNATURE_BYTES = 64;
const SIGNATURE_BITS = 8 * SIGNATURE_BYTES;
const ROTATION_ROUNDS = 3;
const PRUNING_DEVIATIONS = 3;

/** Modifies `values`, and does not normalize. The length of `values` is a power of two. */
function applyHadamardTransform(values: Float32Array): void {
  for (let stride = 1; stride < values.length; stride *= 2) {
    for (let start = 0; start < values.length; start += 2 * stride) {
      for (let i = start; i < start + stride; i++) {
        const a = values[i] as number;
        const b = values[i + stride] as number;
        values[i] = a + b;
        values[i + stride] = a - b;
      }
    }
  }
}

function rotateVector(vector: Float32Array): Float32Array {
  const values = new Float32Array(Math.max(SIGNATURE_BITS, 2 ** Math.ceil(Math.log2(vector.length))));
  values.set(vector);
  let state = 1;
  for (let round = 0; round < ROTATION_ROUNDS; round++) {
    for (let i = 0; i < values.length; i++) {
      // A linear congruential generator, whose top bit is the sign.
      state = (Math.imul(state, 1664525) + 1013904223) | 0;
      values[i] = (values[i] as number) * ((state >> 31) | 1);
    }
    applyHadamardTransform(values);
  }
  return values;
}

export function createSignature(vector: Float32Array): Uint8Array {
  const values = rotateVector(vector);
  const signature = new Uint8Array(SIGNATURE_BYTES);
  for (let bit = 0; bit < SIGNATURE_BITS; bit++) {
    signature[bit >> 3] = (signature[bit >> 3] as number) | (Number((values[bit] as number) >= 0) << (bit & 7));
  }
  return signature;
}

/** Scores signatures against one query. Only the order of scores is meaningful. */
export class SignatureScorer {
  /** The contribution of each value of each signature byte, at index `256 * offset + value`. */
  readonly #table = new Int16Array(256 * SIGNATURE_BYTES);
  readonly #pruningMargin: number;

  constructor(query: Float32Array) {
    const values = rotateVector(query);
    // The rotation scales a unit vector by `length ** (ROTATION_ROUNDS / 2)`. Eight components then sum to at most
    // `2 ** 13 * Math.sqrt(8)`, which fits 16 bits.
    const scale = 2 ** 13 / values.length ** (ROTATION_ROUNDS / 2);
    const components = Int16Array.from(values.subarray(0, SIGNATURE_BITS), (value) => Math.round(value * scale));
    const table = this.#table;
    for (let offset = 0; offset < SIGNATURE_BYTES; offset++) {
      const base = 256 * offset;
      table[base] = -components.subarray(8 * offset, 8 * offset + 8).reduce((sum, value) => sum + value);
      for (let byte = 1; byte < 256; byte++) {
        const bit = 31 - Math.clz32(byte);
        table[base + byte] =
          (table[base + (byte ^ (1 << bit))] as number) + 2 * (components[8 * offset + bit] as number);
      }
    }
    // The two halves of a score estimate the same cosine, and their difference has about this standard deviation.
    this.#pruningMargin = Math.round(PRUNING_DEVIATIONS * Math.hypot(...components));
  }

  /** Scores the signature at `offset`. Returns `minScore` early if its first half shows that it is unlikely to exceed that. */
  score(signatures: DataView, offset: number, minScore: number): number {
    const firstHalf = this.#scoreHalf(signatures, offset, 0);
    if (2 * firstHalf + this.#pruningMargin < minScore) return minScore;
    return firstHalf + this.#scoreHalf(signatures, offset, SIGNATURE_BYTES / 2);
  }

  #scoreHalf(signatures: DataView, offset: number, start: number): number {
    const table = this.#table;
    let score = 0;
    for (let byte = start; byte < start + SIGNATURE_BYTES / 2; byte += 4) {
      const word = signatures.getInt32(offset + byte, true);
      const base = byte << 8;
      score =
        (score +
          (table[base | (word & 255)] as number) +
          (table[base | 256 | ((word >>> 8) & 255)] as number) +
          (table[base | 512 | ((word >>> 16) & 255)] as number) +
          (table[base | 768 | (word >>> 24)] as number)) |
        0;
    }
    return score;
  }
}

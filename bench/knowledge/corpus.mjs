// A seeded corpus that is generated on demand, so that it occupies no memory in a contender's process.

export const DIMENSIONS = 384;
const TOPIC_COUNT = 100;
const CHUNK_WORDS = 150;
const VOCABULARY_SIZE = 50_000;
/** In English, about half of all words are among the hundred most frequent ones. */
const FUNCTION_WORD_RANKS = 100;
const FUNCTION_WORDS = 'the of and to a in is that for it with as was on be by at this are from'.split(' ');

function createRandom(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (state + 0x6d2b79f5) | 0;
    const mixed = Math.imul(state ^ (state >>> 15), 0x2c1b3c6d);
    return (Math.imul(mixed ^ (mixed >>> 12), 0x297a2d39) >>> 0) / 2 ** 32;
  };
}

/** Word frequencies follow Zipf's law. A third of the content words are specific to the topic. */
function createWord(random, topic) {
  const rank = Math.floor(VOCABULARY_SIZE ** random());
  if (rank < FUNCTION_WORD_RANKS) return FUNCTION_WORDS[rank % FUNCTION_WORDS.length];
  const number = random() < 1 / 3 ? (rank + 487 * topic) % VOCABULARY_SIZE : rank;
  // Letters only, so that each word is stemmed as a real one is.
  return `w${number.toString(16).replace(/\d/g, (digit) => 'ghiklmnopr'[digit])}`;
}

function createWords(number) {
  const random = createRandom(number);
  return Array.from({ length: CHUNK_WORDS }, () => createWord(random, number % TOPIC_COUNT));
}

/** Each text starts with a number, which seeds its vector. */
export const createChunkText = (number) => `${number} ${createWords(number).join(' ')}`;

/** Twelve consecutive words of a chunk. About five are content words. */
export const createQueryText = (number) => `${-number - 1} ${createWords(number).slice(0, 12).join(' ')}`;

/** A topic's center plus noise. */
export function embedText(text) {
  const seed = Number.parseInt(text, 10);
  const center = createRandom(1e9 + ((seed < 0 ? -seed - 1 : seed) % TOPIC_COUNT));
  const noise = createRandom(seed - 1e9);
  const vector = [];
  for (let i = 0; i < DIMENSIONS; i++) vector.push(center() + noise() - 1);
  return vector;
}

/** The saturation and length normalization of BM25. SQLite's FTS5 has the same values built in. */
export const K1 = 1.2;
export const B = 0.75;

/** The weight of a term that occurs in `matchCount` of `totalCount` texts. It is always positive. */
export const getInverseFrequency = (matchCount: number, totalCount: number): number =>
  Math.log(1 + (totalCount - matchCount + 0.5) / (matchCount + 0.5));

/** `relativeLength` is the length of the text divided by the average length. */
export const saturateFrequency = (frequency: number, relativeLength: number): number =>
  (frequency * (K1 + 1)) / (frequency + K1 * (1 - B + B * relativeLength));

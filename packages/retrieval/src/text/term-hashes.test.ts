import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { analyzeText } from './analyzer.ts';
import { hashTerm, listTermHashes } from './term-hashes.ts';

test('gives the hashes of the terms of analyzeText, before and after a word is cached', () => {
  const fragment = fc.oneof(
    fc.string(),
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom(' ', 'Running', 'parseHTTPHeader', '東京都', 'don’t', 'e\u0301', '$5', 'Straße'),
  );
  const property = fc.property(fc.array(fragment), (fragments) => {
    const text = fragments.join('');
    const expected = analyzeText(text).map(hashTerm);
    expect([listTermHashes(text), listTermHashes(text)]).toEqual([expected, expected]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

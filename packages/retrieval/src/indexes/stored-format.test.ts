import { expect, test } from 'vitest';
import { createSignature } from '../sqlite/signature.ts';
import { analyzeText } from '../text/analyzer.ts';

// Existing indexes hold these values. If one changes, increment FORMAT_VERSION.
test('terms and signatures are those of format 1', () => {
  expect(analyzeText('Running parseHTTPHeader, Café 2026 東京都 🚀').join(' ')).toMatchInlineSnapshot(
    `"run parsehttphead pars http header cafe 2026 東 京 都 東京 京都 🚀"`,
  );
  expect(createSignature(Float32Array.from({ length: 16 }, (_, i) => (i * i) % 17)).toBase64()).toMatchInlineSnapshot(
    `"byRjehLS84M7p28cBXUDpPmQCz46XnZMTahnvUaWkkiRvofcGpP9JhKEALU9OsMssRIfoc99fe/w9VCebD+jyA=="`,
  );
});

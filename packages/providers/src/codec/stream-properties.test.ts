import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createResponseBody } from '../../test/responses.ts';
import { createStubbedProvider, FACTORIES, sendRequest } from '../../test/server.ts';

const PARAMETERS = { seed: 7, numRuns: 150 };
const TEXT = fc.string({
  unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '\r', 'é', '語', '🙂', '\u2028', 'data: '),
  minLength: 1,
  maxLength: 6,
});
const SCRIPT = fc.record({
  // A blank response is not emitted, so that it can be retried.
  text: fc.array(TEXT, { minLength: 1, maxLength: 4 }).filter((fragments) => fragments.join('').trim() !== ''),
  calls: fc.array(fc.record({ name: fc.constantFrom('read', 'write'), arguments: TEXT.map((path) => ({ path })) }), {
    maxLength: 3,
  }),
  signature: fc.constantFrom(undefined, 'signed'),
});
/** Matches to the end of the event that reports the end of the response. */
const FINISH_EVENT = /("stop_reason"|"response\.completed"|"finishReason")[^\n]*/;

describe.each(['messages', 'responses', 'gemini'])('%s', (format) => {
  async function decodeChunks(chunks) {
    let streamedText = '';
    const onDelta = ({ type, text }) => {
      if (type === 'text-delta') streamedText += text;
    };
    const completion = await sendRequest(createStubbedProvider(FACTORIES[format], ...chunks), {}, { onDelta });
    return { ...completion, streamedText };
  }

  test('every split of the bytes gives the scripted response', () =>
    fc.assert(
      fc.asyncProperty(
        SCRIPT,
        fc.array(fc.nat(), { maxLength: 80, size: 'max' }),
        fc.constantFrom('\n', '\r\n'),
        async (script, positions, lineEnd) => {
          const bytes = Buffer.from(createResponseBody(format, script, true).replaceAll('\n', lineEnd));
          const offsets = [0, ...positions.map((position) => position % bytes.length)].sort((a, b) => a - b);
          const result = await decodeChunks(offsets.map((offset, i) => bytes.subarray(offset, offsets[i + 1])));
          expect(result).toEqual(await decodeChunks([bytes]));
          expect([result.message.content, result.streamedText]).toEqual([script.text.join(''), script.text.join('')]);
          expect(result.message.toolCalls ?? []).toMatchObject(script.calls);
        },
      ),
      PARAMETERS,
    ));

  test('every truncation before the end of the finish event is an error', () =>
    fc.assert(
      fc.asyncProperty(SCRIPT, fc.nat(), fc.boolean(), async (script, position, isAtEventBoundary) => {
        const body = createResponseBody(format, script, true);
        const finish = FINISH_EVENT.exec(body);
        const bytes = Buffer.from(body.slice(0, finish.index + finish[0].length));
        const offset = position % bytes.length;
        const truncated = bytes.subarray(0, isAtEventBoundary ? bytes.lastIndexOf('\n', offset) + 1 : offset);
        await expect(decodeChunks([truncated])).rejects.toMatchObject({ name: 'ProviderError' });
      }),
      PARAMETERS,
    ));
});

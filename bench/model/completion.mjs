import { randomBytes } from 'node:crypto';
import { createDeltas, createText, DEFAULT_DELTAS } from './text.mjs';

export const createRandomId = (prefix, length = 24) => prefix + randomBytes(length).toString('hex').slice(0, length);

/** Random padding, which OpenAI adds to each event, so that consecutive envelopes differ. */
export const createPadding = () =>
  Math.random()
    .toString(36)
    .slice(2, 3 + Math.random() * 10);

const splitText = (text, length) => text.match(new RegExp(`.{1,${length}}`, 'gsu'));

/**
 * Creates an API-independent completion: `calls` for `script.rounds` steps, then text. A call's `counter` names a field
 * that is set to the step number, and its `fill` a field that is set to `fill.length` characters of text. With
 * `script.sequence`, each step of an agent that has tools makes the next call of that list instead.
 */
export function createCompletion(request, script) {
  const {
    rounds = 0,
    text,
    textDeltaLength = 4,
    deltas: deltaCount = DEFAULT_DELTAS,
    argumentDeltaLength = 6,
    preamble = '',
  } = script;
  const nextCall = request.tools > 0 && script.sequence?.[request.results];
  const calls = nextCall ? [nextCall] : (script.calls ?? []);
  const usage = { input: 12 * request.messages + 60 * request.tools, output: deltaCount };
  if (!nextCall && request.results >= rounds * calls.length) {
    const deltas = text === undefined ? createDeltas(deltaCount) : splitText(text, textDeltaLength);
    return { usage, calls: [], deltas, text: deltas.join('') };
  }
  const toCall = ({ name, input, fill, counter }) => {
    const fullInput = { ...input };
    if (fill) fullInput[fill.field] = createText(fill.length);
    if (counter) fullInput[counter] = 1 + request.results / calls.length;
    const json = JSON.stringify(fullInput);
    return { id: createRandomId('call_'), name, input: fullInput, json, deltas: splitText(json, argumentDeltaLength) };
  };
  return { usage, calls: calls.map(toCall), deltas: preamble ? [preamble] : [], text: preamble };
}

/** Counts the tool results after the last user message. */
export function countResultsSincePrompt(items, countResults) {
  let results = 0;
  for (const item of items.toReversed()) {
    const count = countResults(item);
    if (count === 0 && item.role === 'user') break;
    results += count;
  }
  return results;
}

export const formatDataEvent = (value) => `data: ${JSON.stringify(value)}\n\n`;
export const formatNamedEvent = (value) => `event: ${value.type}\n${formatDataEvent(value)}`;

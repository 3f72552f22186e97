import { type JsonObject, KeelsonError } from '@keelson/core';
import { isJsonEqual } from '@keelson/core/extend';
import { countEqualChars, type Difference, findDifference, formatDifference } from '../differences/difference.ts';
import type { Cassette } from './cassette.ts';
import type { CassetteFile } from './cassette-file.ts';
import type { CallLine } from './cassette-lines.ts';
import type { EncodedHistory, EncodedRequest } from './request-encoder.ts';

interface Candidate {
  readonly call: CallLine;
  /** The index of the first message that differs from the request's, and that message. */
  readonly index: number;
  readonly message: JsonObject | undefined;
  /** Compared in order. Higher is nearer. */
  readonly scores: readonly number[];
}

/** Counts the equal characters at the start and at the end of two values as JSON. */
function measureSimilarity(a: unknown, b: unknown): number {
  const [left, right] = [JSON.stringify(a) ?? '', JSON.stringify(b) ?? ''];
  const startCount = countEqualChars(left, right);
  const maxEndCount = Math.min(left.length, right.length) - startCount;
  let endCount = 0;
  while (endCount < maxEndCount && left.at(-1 - endCount) === right.at(-1 - endCount)) endCount++;
  return startCount + endCount;
}

function isNearer({ scores }: Candidate, other: Candidate | undefined): boolean {
  const index = scores.findIndex((score, i) => score !== other?.scores[i]);
  return !other || (index !== -1 && (scores[index] as number) > (other.scores[index] as number));
}

/** Returns the call that shares the most leading messages with the request, and of those the most similar one. */
function findNearestCall(cassette: Cassette, request: EncodedRequest, histories: readonly EncodedHistory[]) {
  const lengthsById = new Map(histories.map(({ id, length }) => [id, length]));
  const settingsScores = new Map<string, number>();
  let nearest: Candidate | undefined;
  for (const call of cassette.calls.values()) {
    const start = call.after === undefined ? 0 : lengthsById.get(call.after);
    if (start === undefined) continue;
    let index = start;
    while (index < histories.length && isJsonEqual(call.messages[index - start], histories[index]?.message)) index++;
    const message = call.messages[index - start];
    const settingsScore = settingsScores.getOrInsertComputed(call.settings, (id) =>
      measureSimilarity(cassette.settings.get(id)?.request, request.settings.request),
    );
    const scores = [
      index,
      Number(call.id === request.key.id),
      settingsScore,
      measureSimilarity(message, histories[index]?.message),
    ];
    const candidate = { call, index, message, scores };
    if (isNearer(candidate, nearest)) nearest = candidate;
  }
  return nearest;
}

function listDifferences(cassette: Cassette, request: EncodedRequest): Difference[] {
  const histories: EncodedHistory[] = [];
  for (let history = request.history; history; history = history.previous) histories.push(history);
  const nearest = findNearestCall(cassette, request, histories.reverse());
  if (!nearest) return [];
  const { call, index, message } = nearest;
  const differences = [
    call.settings === request.settings.id
      ? undefined
      : findDifference(cassette.settings.get(call.settings)?.request ?? {}, request.settings.request),
    findDifference(message, histories[index]?.message, `messages[${index}]`),
  ].filter((difference) => difference !== undefined);
  if (differences.length > 0) return differences;
  const expected = call.maxTokens ?? call.response?.usage?.outputTokens;
  return [{ path: 'maxTokens', expected, actual: request.key.maxTokens }];
}

export function createMissError({ cassette, path, exists }: CassetteFile, request: EncodedRequest): KeelsonError {
  const differences = listDifferences(cassette, request);
  const lines = [
    exists ? `The cassette ${path} has no response to this request.` : `The cassette ${path} does not exist.`,
    ...differences.map(
      (difference, index) =>
        `${index === 0 ? 'The nearest recorded request differs at' : 'And at'} ${difference.path}:\n${formatDifference(difference, ['recorded', 'requested'])}`,
    ),
    `Run once with mode: 'auto', which is the default outside CI, and commit the file.`,
  ];
  return new KeelsonError('replay_miss', lines.join('\n'), { details: { cassette: path, ...differences[0] } });
}

import { appendFileSync, closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { assertConfig, isObject, parseJsonExact } from '@keelson/core/extend';
import { computeFingerprint } from '../cases/fingerprint.ts';
import { withLocation } from '../cases/parse-case.ts';
import type { Trial } from '../types/report.ts';
import type { PlannedCase } from './plan.ts';

const HEADER = JSON.stringify({ type: 'keelson-evaluation-checkpoint', version: 1 });

/** A JSONL file of completed trials. A trial's key changes with its case, its scorers and the evaluation's settings. */
export class Checkpoint implements Disposable {
  readonly #path: string;
  readonly #descriptor: number;
  readonly #settingsDigest: string;
  readonly #digests = new Map<object, string>();
  readonly #storedTrials = new Map<unknown, Trial>();

  constructor(path: string, settings: unknown) {
    this.#path = path;
    this.#settingsDigest = computeFingerprint(settings);
    this.#descriptor = withLocation(`Cannot open the checkpoint ${path}`, () => {
      mkdirSync(dirname(path), { recursive: true });
      return openSync(path, 'a+');
    });
    const [header, ...lines] = readFileSync(this.#descriptor, 'utf8').split('\n');
    const isEmpty = header === '' && lines.length === 0;
    const isValid = isEmpty || header === HEADER;
    if (!isValid) closeSync(this.#descriptor);
    assertConfig(isValid, `${path} is not a checkpoint of format version 1. Delete it, or choose another path.`);
    if (isEmpty) appendFileSync(this.#descriptor, HEADER);
    // A line that a crash truncated is not valid JSON, and is skipped.
    for (const record of lines.map(parseJsonExact))
      if (isObject(record) && isObject(record.trial))
        this.#storedTrials.set(record.key, record.trial as unknown as Trial);
  }

  getTrial(plannedCase: PlannedCase, repeatIndex: number): Trial | undefined {
    return this.#storedTrials.size > 0 ? this.#storedTrials.get(this.#computeKey(plannedCase, repeatIndex)) : undefined;
  }

  /** The line break comes first, so that a record never continues a truncated line. */
  addTrial(plannedCase: PlannedCase, repeatIndex: number, trial: Trial): void {
    appendFileSync(this.#descriptor, `\n${JSON.stringify({ key: this.#computeKey(plannedCase, repeatIndex), trial })}`);
  }

  delete(): void {
    rmSync(this.#path, { force: true });
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }

  #computeKey({ description, scorers }: PlannedCase, repeatIndex: number): string {
    const parts = scorers.flatMap(({ name, score, settings }) => [name, score, settings]);
    const digests = parts.map((part) => computeFingerprint(part, this.#digests));
    return computeFingerprint([
      this.#settingsDigest,
      description.name,
      description.fingerprint,
      repeatIndex,
      ...digests,
    ]);
  }
}

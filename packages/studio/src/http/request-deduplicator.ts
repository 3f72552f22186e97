import { createBadRequestError } from '@keelson/server/extend';

const RETENTION_MS = 10 * 60_000;

/** Gives a repeated request the result of the first, so that a double click or a resent POST starts nothing twice. */
export class RequestDeduplicator<Result> {
  readonly #results = new Map<string, Promise<Result>>();

  /** A request that failed may be repeated. */
  run(requestId: unknown, operation: () => Promise<Result>): Promise<Result> {
    if (typeof requestId !== 'string' || !requestId)
      throw createBadRequestError('requestId must be a non-empty string.');
    return this.#results.getOrInsertComputed(requestId, () => {
      const remove = () => this.#results.delete(requestId);
      const result = operation();
      result.then(() => setTimeout(remove, RETENTION_MS).unref(), remove);
      return result;
    });
  }
}

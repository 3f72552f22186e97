import type { CompletionRequest, Json, Message } from '@keelson/core';
import type { BlobFactory } from './blobs.ts';
import { EMPTY_OUTLINE, subtractOutline } from './outline.ts';
import type { BlobId, OutlineDifference, RequestOutline, Segment } from './stored-trace.ts';

/** Stands for a value that may quote a response that the guards have not checked. */
export const WITHHELD_BLOB: BlobId = 'withheld';

/** Encodes the requests of one run as references to its log, so that a trace holds no copy of a stored message. */
export class RequestEncoder {
  readonly blobs: Record<BlobId, Json> = {};
  readonly #factory: BlobFactory;
  /** The blobs that the session's traces have. It is shared with other runs of the session. */
  readonly #storedIds: Set<BlobId>;
  readonly #positions = new Map<Message, number>();
  #indexedCount = 0;
  #previous = EMPTY_OUTLINE;
  #answeredLogLength: number | undefined;

  constructor(factory: BlobFactory, storedIds: Set<BlobId>) {
    this.#factory = factory;
    this.#storedIds = storedIds;
  }

  encodeRequest({ messages, ...settings }: CompletionRequest, log: readonly Message[]): OutlineDifference {
    // Middleware can call the model again with the first response, which a guard may then deny or redact.
    const isWithheld = this.#answeredLogLength === log.length;
    const fields: Record<string, BlobId | number> = {};
    for (const [field, value] of Object.entries(settings))
      if (value !== undefined)
        fields[field] = typeof value === 'number' ? value : this.#addBlob(field, value, isWithheld);
    const outline: RequestOutline = { fields, segments: this.#encodeMessages(messages, log, isWithheld) };
    const difference = subtractOutline(outline, this.#previous);
    this.#previous = outline;
    return difference;
  }

  /** Notes that the latest request got a response. A request that omits the log's last message, as for a summary, is ignored. */
  markAnswered(logLength: number): void {
    if (this.#previous.segments.some((segment) => segment[1] === logLength)) this.#answeredLogLength = logLength;
  }

  #encodeMessages(messages: readonly Message[], log: readonly Message[], isWithheld: boolean): Segment[] {
    const segments: Segment[] = [];
    let range: [number, number] | undefined;
    for (const message of messages) {
      const expectedPosition = range?.[1] ?? 0;
      const position = log[expectedPosition] === message ? expectedPosition : this.#findPosition(message, log);
      if (position === undefined) {
        segments.push(this.#addBlob('messages', message, isWithheld));
        range = undefined;
      } else if (range?.[1] === position) range[1]++;
      else {
        range = [position, position + 1];
        segments.push(range);
      }
    }
    return segments;
  }

  #findPosition(message: Message, log: readonly Message[]): number | undefined {
    for (; this.#indexedCount < log.length; this.#indexedCount++)
      this.#positions.set(log[this.#indexedCount] as Message, this.#indexedCount);
    return this.#positions.get(message);
  }

  #addBlob(field: string, content: string | object, isWithheld: boolean): BlobId {
    const { id, value } = this.#factory.getBlob(field, content);
    if (this.#storedIds.has(id)) return id;
    if (isWithheld) return WITHHELD_BLOB;
    this.#storedIds.add(id);
    this.blobs[id] = value;
    return id;
  }
}

import { hash } from 'node:crypto';
import { type Json, oncePerSealed } from '@keelson/core';
import {
  createEnvironmentRedactor,
  type Redactor,
  redactSecretFields,
  stringifyRedacted,
} from '../secrets/redaction.ts';
import type { BlobId } from './stored-trace.ts';

export interface Blob {
  readonly id: BlobId;
  readonly value: Json;
}

/** The fields of a request that can hold credentials, as for an MCP server that the vendor calls. */
const VENDOR_FIELDS = ['providerOptions', 'providerTools'];
const ID_CHARS = 16;
const MAX_CACHED_TEXTS = 64;

/** Converts the parts of requests to redacted values, identified by their content. */
export class BlobFactory {
  readonly #blobsByText = new Map<string, Blob>();
  readonly #fromObject = oncePerSealed((value: object) => this.#create(value));
  readonly #fromVendorObject = oncePerSealed((value: object) => this.#create(redactSecretFields(value)));
  #redact: Redactor | undefined;

  getBlob(field: string, value: string | object): Blob {
    if (typeof value !== 'string')
      return VENDOR_FIELDS.includes(field) ? this.#fromVendorObject(value) : this.#fromObject(value);
    if (this.#blobsByText.size > MAX_CACHED_TEXTS) this.#blobsByText.clear();
    return this.#blobsByText.getOrInsertComputed(value, () => this.#create(value));
  }

  #create(value: unknown): Blob {
    this.#redact ??= createEnvironmentRedactor();
    const text = stringifyRedacted(value, this.#redact);
    return { id: hash('sha256', text, 'base64url').slice(0, ID_CHARS), value: JSON.parse(text) };
  }
}

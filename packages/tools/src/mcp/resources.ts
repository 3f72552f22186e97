import type { Message, Part } from '@keelson/core';
import { createInputError, isObject } from '@keelson/core/extend';
import type { McpRequest } from './connection.ts';
import type { RawResult } from './elicitation/live-request.ts';
import { convertBlock } from './result.ts';

interface Listed {
  readonly name: string;
  readonly title?: string;
  readonly description?: string;
}

export interface McpResource extends Listed {
  readonly uri: string;
  readonly mimeType?: string;
  /** In bytes. */
  readonly size?: number;
}

export interface McpResourceTemplate extends Listed {
  /** An RFC 6570 template of the URIs that can be read. */
  readonly uriTemplate: string;
  readonly mimeType?: string;
}

export interface McpPromptInfo extends Listed {
  readonly arguments?: readonly (Listed & { readonly required?: boolean })[];
}

/** Has either `text`, or `blob` in base64. */
export interface McpResourceContent {
  readonly uri: string;
  readonly mimeType?: string;
  readonly text?: string;
  readonly blob?: string;
}

export interface McpPrompt {
  readonly description?: string;
  readonly messages: Message[];
}

export interface McpPage<Item> {
  readonly items: Item[];
  /** The cursor of the next page. Absent on the last page. */
  readonly cursor?: string;
}

const PAGE_SIZE = 100;

/** By the key of the items in a result. `idKey` is the field without which an item is useless. */
const LISTS = {
  resources: { method: 'resources/list', idKey: 'uri' },
  resourceTemplates: { method: 'resources/templates/list', idKey: 'uriTemplate' },
  prompts: { method: 'prompts/list', idKey: 'name' },
} as const;

export type ListName = keyof typeof LISTS;

/** A server's page may have any length, so a cursor is an offset in that page, followed by the server's own cursor. */
function parseCursor(cursor = '0'): { offset: number; serverCursor: string | undefined } {
  const [, offset, serverCursor] = /^(\d{1,9})(?::(.*))?$/s.exec(cursor) ?? [];
  if (offset === undefined) throw createInputError('cursor must be the cursor of the previous page, unchanged.');
  return { offset: Number(offset), serverCursor };
}

export function createListRequest(list: ListName, cursor?: string): McpRequest {
  const { serverCursor } = parseCursor(cursor);
  return { method: LISTS[list].method, params: serverCursor === undefined ? {} : { cursor: serverCursor } };
}

/** Returns the page at `cursor`, given the result of `createListRequest`. Omits malformed items. */
export function toPage<Item>(list: ListName, cursor: string | undefined, result: RawResult): McpPage<Item> {
  const { offset, serverCursor } = parseCursor(cursor);
  const all = selectObjects(result[list]).filter((item) => typeof item[LISTS[list].idKey] === 'string');
  const end = offset + PAGE_SIZE;
  const items = all.slice(offset, end) as Item[];
  if (end < all.length) return { items, cursor: serverCursor === undefined ? `${end}` : `${end}:${serverCursor}` };
  const { nextCursor } = result;
  return typeof nextCursor === 'string' && nextCursor !== serverCursor
    ? { items, cursor: `0:${nextCursor}` }
    : { items };
}

const selectObjects = (value: unknown) => (Array.isArray(value) ? value.filter(isObject) : []);

export const toResourceContents = ({ contents }: RawResult) =>
  selectObjects(contents) as unknown as McpResourceContent[];

/** An assistant message cannot have an attachment, so a note replaces one. */
export function toPrompt({ description, messages }: RawResult): McpPrompt {
  return {
    ...(typeof description === 'string' && { description }),
    messages: selectObjects(messages).map(({ role, content: block }): Message => {
      const content = convertBlock(block ?? '');
      if (role !== 'assistant')
        return { role: 'user', content: typeof content === 'string' ? content : [content as Part] };
      return { role, content: typeof content === 'string' ? content : `[${content.mediaType}, which cannot be shown]` };
    }),
  };
}

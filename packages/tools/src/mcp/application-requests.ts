import { KeelsonError } from '@keelson/core';
import { createInputError, isObject } from '@keelson/core/extend';
import type { McpRequest } from './connection.ts';
import type { RawResult } from './elicitation/live-request.ts';
import { Exchange } from './exchange.ts';
import {
  createListRequest,
  type ListName,
  type McpPage,
  type McpPrompt,
  type McpResourceContent,
  toPage,
  toPrompt,
  toResourceContents,
} from './resources.ts';
import type { Server } from './server.ts';
import type { McpListOptions } from './source.ts';

/** Outside a run, nothing can suspend. An abort does not wait for a handshake, which other requests share. */
function sendRequest(server: Server, request: McpRequest, signal: AbortSignal | undefined): Promise<RawResult> {
  const { promise, resolve, reject } = Promise.withResolvers<RawResult>();
  const onAbort = () => reject(new KeelsonError('aborted', 'The request was aborted.', { cause: signal?.reason }));
  if (signal?.aborted) onAbort();
  else {
    signal?.addEventListener('abort', onAbort);
    new Exchange(server, request, { signal, isIdempotent: true })
      .run()
      .then((outcome) => resolve((outcome as { result: RawResult }).result), reject)
      .finally(() => signal?.removeEventListener('abort', onAbort));
  }
  return promise;
}

export async function listItems<Item>(server: Server, list: ListName, options: McpListOptions): Promise<McpPage<Item>> {
  const { cursor, signal } = options;
  return toPage(list, cursor, await sendRequest(server, createListRequest(list, cursor), signal));
}

export async function readResource(server: Server, uri: string, signal?: AbortSignal): Promise<McpResourceContent[]> {
  if (typeof uri !== 'string') throw createInputError('readResource() needs the URI of the resource, as a string.');
  return toResourceContents(await sendRequest(server, { method: 'resources/read', params: { uri } }, signal));
}

export async function getPrompt(
  server: Server,
  name: string,
  values: unknown = {},
  signal?: AbortSignal,
): Promise<McpPrompt> {
  if (typeof name !== 'string') throw createInputError('getPrompt() needs the name of the prompt, as a string.');
  if (!isObject(values) || Object.values(values).some((value) => typeof value !== 'string'))
    throw createInputError('arguments of getPrompt() must be an object whose values are strings.');
  return toPrompt(await sendRequest(server, { method: 'prompts/get', params: { name, arguments: values } }, signal));
}

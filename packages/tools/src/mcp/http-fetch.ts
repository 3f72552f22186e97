import { type FetchLike, SdkErrorCode, SdkHttpError } from '@modelcontextprotocol/client';
import { createParser, type EventSourceParser } from 'eventsource-parser';
import { parseMessage } from './message.ts';

type Rewrite = (text: string) => string;

const encodeField = (name: string, value: string | undefined) =>
  value === undefined ? '' : `${name}: ${value.replaceAll('\n', `\n${name}: `)}\n`;

function createEventRewriter(rewriteMessage: Rewrite): TransformStream<Uint8Array, Uint8Array> {
  const decoder = new TextDecoder();
  let parser: EventSourceParser;
  return new TransformStream({
    start(controller) {
      const enqueueText = (text: string) => controller.enqueue(Buffer.from(text));
      parser = createParser({
        onRetry: (delayMs) => enqueueText(`retry: ${delayMs}\n`),
        onEvent: ({ id, event, data }) =>
          enqueueText(
            `${encodeField('id', id)}${encodeField('event', event)}${encodeField('data', rewriteMessage(data))}\n`,
          ),
      });
    },
    transform: (chunk) => parser.feed(decoder.decode(chunk, { stream: true })),
  });
}

/**
 * Applies `redact` and `parseMessage` to each message in a response, because the SDK's HTTP transports have no hook for
 * parsing. So a token that a server echoes reaches no result, description, progress report or error.
 */
export function createMessageFetch(send: FetchLike, redact: Rewrite): FetchLike {
  function rewriteMessage(source: string): string {
    const text = redact(source);
    return JSON.stringify(parseMessage(text)) ?? text;
  }
  return async (url, init) => {
    const response = await send(url, init);
    if (!response.body) return response;
    if (response.status >= 400 && response.status < 600) return new Response(redact(await response.text()), response);
    const contentType = response.ok ? (response.headers.get('content-type') ?? '') : '';
    if (/^text\/event-stream/i.test(contentType))
      return new Response(response.body.pipeThrough(createEventRewriter(rewriteMessage)), response);
    if (/^application\/json/i.test(contentType)) return new Response(rewriteMessage(await response.text()), response);
    return response;
  };
}

/** For the SSE transport, whose own error for a failed POST has no `status`. */
export const createSseFetch =
  (fetchMessages: FetchLike): FetchLike =>
  async (url, init) => {
    const response = await fetchMessages(url, init);
    const { status, statusText } = response;
    if (init?.method !== 'POST' || status < 400) return response;
    throw new SdkHttpError(SdkErrorCode.ClientHttpNotImplemented, statusText, { status, text: await response.text() });
  };

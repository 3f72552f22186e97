import { withTimeout } from '@keelson/core/extend';
import { INTERNAL_ERROR, type JSONRPCMessage, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';

const TERMINATE_TIMEOUT_MS = 1000;

/** The `data` of the error for a stream that ends without a response. Compare it by identity, which no server can forge. */
export const STREAM_ENDED_DATA = Object.freeze({ outcome: 'unknown' });

type SendOptions = Parameters<StreamableHTTPClientTransport['send']>[1];

export class HttpTransport extends StreamableHTTPClientTransport {
  /** Fails a request whose stream ends without a response, which would otherwise wait for its timeout. */
  override send(message: JSONRPCMessage, options?: SendOptions): Promise<void> {
    if (!('method' in message && 'id' in message && /^(tools|resources|prompts)\//.test(message.method))) {
      return super.send(message, options);
    }
    const error = { code: INTERNAL_ERROR, message: 'The connection ended with no answer.', data: STREAM_ENDED_DATA };
    // The client ignores this error if the response has already arrived.
    const onRequestStreamEnd = () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error });
    return super.send(message, { ...options, onRequestStreamEnd });
  }

  /** Terminates the session, so that the server can release it. */
  override async close(): Promise<void> {
    await withTimeout(this.terminateSession(), TERMINATE_TIMEOUT_MS, () => {}).catch(() => {});
    await super.close();
  }
}

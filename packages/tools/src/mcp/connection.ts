import { resolve } from 'node:path';
import {
  getErrorMessage,
  MAX_TIMER_MS,
  parseJson,
  parseJsonExact,
  redactSecrets,
  truncateMiddle,
  withTimeout,
} from '@keelson/core/extend';
import {
  Client,
  type FetchLike,
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  type StandardSchemaV1,
  type Tool as ToolDefinition,
  type Transport,
} from '@modelcontextprotocol/client';
import manifest from '../../package.json' with { type: 'json' };
import { rejectOnAbort } from '../abort.ts';
import type { ServerSettings } from './config.ts';
import type { LiveRequest, RawResult } from './elicitation/live-request.ts';
import { ElicitationRouter } from './elicitation/router.ts';
import {
  getRootCause,
  hasSessionErrorStatus,
  isMethodNotFound,
  isOutcomeUnknown,
  isSessionRejection,
  type RequestPhase,
} from './failure.ts';
import { createMessageFetch, createSseFetch } from './http-fetch.ts';
import { HttpTransport } from './http-transport.ts';
import { restoreResult } from './message.ts';
import type { Account } from './oauth/account.ts';
import { isAuthorizationError } from './oauth/errors.ts';
import { StdioTransport } from './stdio-transport.ts';

const MAX_PAGES = 10_000;
const PING_TIMEOUT_MS = 5000;
const RESOURCE_PROBE_TIMEOUT_MS = 2000;
const MAX_DETAIL_CHARS = 2000;
const UNKNOWN_OUTCOME_NOTE = 'The call may have taken effect: outcome unknown.';

/** The client's own schema would reject the whole list for one malformed item. */
const UNVALIDATED_SCHEMA: StandardSchemaV1<unknown, Record<string, unknown>> = {
  '~standard': { version: 1, vendor: 'keelson', validate: (value) => ({ value: value as Record<string, unknown> }) },
};

export interface ToolList {
  /** The unvalidated tool definitions. */
  readonly definitions: readonly unknown[];
  /** How long the list is current. Without a `ttlMs` from the server, it is current until the server reports a change. */
  readonly ttlMs: number;
  /** Whether the connection copies arguments with an `x-mcp-header` into HTTP headers. */
  readonly usesHeaderParameters: boolean;
  readonly hasResources: boolean;
}

export interface McpRequest {
  readonly method: string;
  readonly params: Record<string, unknown>;
  /** For `tools/call`. It omits the output schema: once a call has executed, any result is more useful than an error. */
  readonly tool?: ToolDefinition;
}

export interface Timeouts {
  readonly connectTimeoutMs: number;
  readonly timeoutMs: number;
}

export interface ClientOptions extends Timeouts {
  readonly cwd: string;
  readonly elicitation: boolean;
}

interface ConnectionOptions extends ClientOptions {
  readonly account: Account | undefined;
  onToolsChanged(): void;
  /** Called when the connection can no longer send requests. */
  onDisconnected(): void;
}

/** One handshake with one server, and the requests made under it. */
export class Connection {
  readonly #settings: ServerSettings;
  readonly #options: ConnectionOptions;
  readonly #closeController = new AbortController();
  readonly #router = new ElicitationRouter();
  #client!: Client;
  /** The SSE transport and the protocol probe replace the errors that `fetch` throws. */
  #authorizationError: unknown;
  #hasResources: Promise<boolean> | undefined;
  #transport: Transport | undefined;
  #closePromise: Promise<void> | undefined;

  constructor(settings: ServerSettings, options: ConnectionOptions) {
    this.#settings = settings;
    this.#options = options;
  }

  async open(): Promise<void> {
    try {
      await this.#negotiateProtocol();
    } catch (error) {
      if (this.#authorizationError) throw this.#authorizationError;
      // Other clients detect the SSE transport in this way, so their files often omit its `type`.
      const mayUseSse =
        this.#settings.type === 'http' && error instanceof SdkHttpError && [404, 405].includes(error.status);
      if (!mayUseSse) throw error;
      await this.#transport?.close();
      await this.#performHandshake(false, true).catch(() => Promise.reject(this.#authorizationError ?? error));
    }
    this.#client.onclose = this.#options.onDisconnected;
    // An SSE session ends with its stream, which the transport would reopen without a new handshake.
    this.#client.onerror = (error) => error instanceof SseError && void this.close();
    void this.#client.autoOpenedSubscription?.closed.then(this.#options.onDisconnected);
  }

  async #negotiateProtocol(): Promise<void> {
    // Probing for the newer protocol can hang or crash an older stdio server, but every HTTP server responds.
    const shouldProbeFirst = this.#settings.type === 'http';
    try {
      await this.#performHandshake(shouldProbeFirst);
    } catch (error) {
      const isRejected = shouldProbeFirst
        ? error instanceof SdkHttpError && error.status >= 500
        : error instanceof ProtocolError;
      if (!isRejected) throw error;
      await this.#transport?.close();
      await this.#performHandshake(!shouldProbeFirst);
    }
  }

  async #performHandshake(shouldProbe: boolean, usesSse = this.#settings.type === 'sse'): Promise<void> {
    const { signal } = this.#closeController;
    signal.throwIfAborted();
    const { onToolsChanged, connectTimeoutMs, elicitation } = this.#options;
    const onResourcesChanged = async () => {
      if ((await this.#hasResources) !== false) return;
      this.#hasResources = undefined;
      onToolsChanged();
    };
    this.#client = new Client(
      { name: 'keelson', version: manifest.version },
      {
        versionNegotiation: { mode: shouldProbe ? 'auto' : 'legacy' },
        capabilities: elicitation ? { elicitation: { form: {}, url: {} } } : {},
        listChanged: {
          tools: { autoRefresh: false, debounceMs: 0, onChanged: onToolsChanged },
          resources: { autoRefresh: false, debounceMs: 0, onChanged: onResourcesChanged },
        },
      },
    );
    if (elicitation) {
      this.#client.setRequestHandler('elicitation/create', ({ params }, { mcpReq }) =>
        this.#router.handleElicitation(params, mcpReq.signal),
      );
    }
    const transport = this.#createTransport(usesSse);
    this.#transport = transport;
    // The client's timeout and signal do not cover every step of a handshake.
    const connected = Promise.race([
      rejectOnAbort(signal),
      this.#client.connect(transport, { timeout: connectTimeoutMs, signal }),
    ]);
    await withTimeout(connected, connectTimeoutMs, () => {
      throw new SdkError(SdkErrorCode.RequestTimeout, 'Timed out');
    });
  }

  #createTransport(usesSse: boolean): Transport {
    const settings = this.#settings;
    if (settings.type === 'stdio') {
      return new StdioTransport({ ...settings, cwd: resolve(this.#options.cwd, settings.cwd ?? '.') });
    }
    const requestInit = { headers: settings.headers };
    const fetchMessages = createMessageFetch(this.#fetch, (text) => this.#redactTokens(text));
    return usesSse
      ? new SSEClientTransport(settings.url, { requestInit, fetch: createSseFetch(fetchMessages) })
      : new HttpTransport(settings.url, { requestInit, fetch: fetchMessages });
  }

  readonly #fetch: FetchLike = (url, init) =>
    this.#options.account?.fetch(url, init).catch((error) => {
      if (isAuthorizationError(error)) this.#authorizationError = error;
      throw error;
    }) ?? fetch(url, init);

  #redactTokens(text: string): string {
    return this.#options.account?.redactor.redact(text) ?? text;
  }

  async listTools(): Promise<ToolList> {
    this.#hasResources ??= this.#probeResources();
    const [list, hasResources] = await Promise.all([this.#listDefinitions(), this.#hasResources]);
    return { ...list, hasResources };
  }

  /** Many servers declare resources and have none. One that is slow or refuses to list them is assumed to have some. */
  async #probeResources(): Promise<boolean> {
    if (!this.#client.getServerCapabilities()?.resources) return false;
    const hasItems = (method: string, key: string) =>
      this.#client.request({ method }, UNVALIDATED_SCHEMA, { timeout: RESOURCE_PROBE_TIMEOUT_MS }).then(
        (page) => Boolean((page[key] as unknown[] | undefined)?.length || page.nextCursor),
        (error) => !isMethodNotFound(error),
      );
    const results = [
      hasItems('resources/list', 'resources'),
      hasItems('resources/templates/list', 'resourceTemplates'),
    ];
    return (await Promise.all(results)).includes(true);
  }

  async #listDefinitions(): Promise<Omit<ToolList, 'hasResources'>> {
    const usesHeaderParameters = this.#settings.type !== 'stdio' && this.#client.getProtocolEra() === 'modern';
    let ttlMs = Number.POSITIVE_INFINITY;
    if (!this.#client.getServerCapabilities()?.tools) return { definitions: [], ttlMs, usesHeaderParameters };
    const pages: unknown[] = [];
    const seenCursors = new Set<string | undefined>();
    let cursor: string | undefined;
    while (!seenCursors.has(cursor)) {
      if (seenCursors.add(cursor).size > MAX_PAGES) throw new Error(`Its tool list has more than ${MAX_PAGES} pages.`);
      const request = { method: 'tools/list', params: cursor === undefined ? {} : { cursor } };
      const result = await this.#client.request(request, UNVALIDATED_SCHEMA, {
        timeout: this.#options.connectTimeoutMs,
      });
      const page = restoreResult(result, parseJson);
      pages.push(page.tools ?? []);
      if (typeof page.ttlMs === 'number') ttlMs = Math.min(ttlMs, page.ttlMs);
      cursor = (page.nextCursor ?? undefined) as string | undefined;
    }
    return { definitions: pages.flat(), ttlMs, usesHeaderParameters };
  }

  /** Resolves to the unvalidated result, which may be `input_required`. A list that the server lacks is empty. */
  async sendRequest({ method, params, tool }: McpRequest, request: LiveRequest): Promise<RawResult> {
    const client = this.#client;
    // `request` has the timeout, because the client's own cannot be paused for an elicitation.
    const options = {
      signal: request.signal,
      onprogress: request.reportProgress.bind(request),
      timeout: MAX_TIMER_MS,
      allowInputRequired: true,
    };
    const send = () =>
      tool
        ? client.callTool(params as { name: string }, { ...options, toolDefinition: tool })
        : client.request({ method, params }, UNVALIDATED_SCHEMA, options);
    request.restartTimeout();
    try {
      return restoreResult(await this.#router.track(request, this.#settings.type === 'http', send), parseJsonExact);
    } catch (error) {
      if (method.endsWith('/list') && isMethodNotFound(error)) return {};
      throw error;
    }
  }

  /**
   * Returns `undefined` unless `error` means that the server no longer knows the session. `wasRejected` is true only if
   * the request was certainly not executed.
   */
  async detectSessionExpiry(error: unknown): Promise<{ wasRejected: boolean } | undefined> {
    if (!hasSessionErrorStatus(error) || !this.#transport?.sessionId) return undefined;
    if (isSessionRejection(error)) return { wasRejected: true };
    const isExpired = await this.#client.ping({ timeout: PING_TIMEOUT_MS }).then(() => false, hasSessionErrorStatus);
    // After a 400, the session may have ended while the request was executing.
    return isExpired ? { wasRejected: error.status === 404 } : undefined;
  }

  get #lacksOAuthOption(): boolean {
    return this.#settings.type !== 'stdio' && Boolean(this.#settings.oauth) && !this.#options.account;
  }

  /** Formats `error`, with secrets redacted. */
  formatError(error: unknown, phase: RequestPhase): string {
    const redactText = (text: string) => redactSecrets(this.#redactTokens(text), this.#settings.secrets);
    const stdio = this.#transport instanceof StdioTransport ? this.#transport : undefined;
    const code = error instanceof SdkError ? error.code : undefined;
    const usesCallTimeout = phase === 'call' || phase === 'read';
    const cause = getErrorMessage(getRootCause(error));
    let reason = getErrorMessage(error);
    if (error instanceof SdkHttpError) reason = `HTTP ${error.status}: ${error.data.text || reason}`;
    else if (code === SdkErrorCode.ConnectionClosed) reason = stdio?.exitReason ?? 'The connection closed.';
    else if (code === SdkErrorCode.RequestTimeout) {
      const optionName = usesCallTimeout ? 'timeoutMs' : 'connectTimeoutMs';
      reason = `It timed out after ${this.#options[optionName]} ms of silence (${optionName}).`;
    } else if (!reason.includes(cause)) reason += ` (${cause}).`;

    if (error instanceof SdkHttpError && error.status === 401 && this.#lacksOAuthOption)
      reason += '\nIf it requires a sign-in, set the oauth option of mcp().';

    const outcomeNote = isOutcomeUnknown(error, phase) ? ` ${UNKNOWN_OUTCOME_NOTE}` : '';
    const stderr =
      usesCallTimeout && !outcomeNote ? '' : redactText(stdio?.stderr.trim() ?? '').slice(-MAX_DETAIL_CHARS);
    return truncateMiddle(redactText(reason), MAX_DETAIL_CHARS) + outcomeNote + (stderr && `\nIts stderr:\n${stderr}`);
  }

  async close(): Promise<void> {
    this.#closeController.abort(new Error('It was closed.'));
    this.#closePromise ??= Promise.resolve().then(() => this.#transport?.close());
    await this.#closePromise;
  }
}

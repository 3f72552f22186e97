import { type JsonObject, KeelsonError } from '@keelson/core';
import { getErrorMessage, isJsonEqual } from '@keelson/core/extend';
import type { ServerSettings } from './config.ts';
import { type ClientOptions, Connection, type McpRequest, type ToolList } from './connection.ts';
import { LiveRequest } from './elicitation/live-request.ts';
import { SuspendedRequests } from './elicitation/suspended-requests.ts';
import { getRequiredVisits, isOutcomeUnknown, type RequestPhase, UrlVisitRequiredError } from './failure.ts';
import type { Account } from './oauth/account.ts';
import { isAuthorizationError, SignInRequiredError } from './oauth/errors.ts';

export interface ServerOptions extends ClientOptions {
  readonly account: Account | undefined;
  onListChanged(): void;
  onWarning(message: string): void;
}

interface ConnectionState {
  readonly connection: Connection;
  readonly opened: Promise<void>;
  pendingRequestCount: number;
}

/** An MCP server across its connections: after a disconnect, the next request opens a new one. */
export class Server {
  /** The result of the latest `tools/list`. */
  toolList: ToolList = { definitions: [], ttlMs: 0, usesHeaderParameters: false, hasResources: false };
  /** Set while the server refuses to list its tools until the user signs in. `toolList` keeps any earlier list. */
  signInError: SignInRequiredError | undefined;
  readonly settings: ServerSettings;
  readonly account: Account | undefined;
  readonly suspendedRequests = new SuspendedRequests();
  readonly #options: ServerOptions;
  readonly #connections = new Set<ConnectionState>();
  #current: ConnectionState | undefined;
  #pendingRefresh: Promise<void> | undefined;
  /** When `toolList` expires, on the clock of `performance.now()`. */
  #expiryTime = Number.POSITIVE_INFINITY;
  /** The sign-in under which the connection and `toolList` were made. */
  #signInId: string | undefined;
  #isStale = true;
  #isUnavailable = false;
  #isClosed = false;

  constructor(settings: ServerSettings, options: ServerOptions) {
    this.settings = settings;
    this.account = options.account;
    this.#options = options;
  }

  get isBusy(): boolean {
    return this.#connections.values().some(({ pendingRequestCount }) => pendingRequestCount > 0);
  }

  redactTokens(text: string): string {
    return this.account?.redactor.redact(text) ?? text;
  }

  /** After a sign-in or a sign-out in any process, the server's session and tools belong to another identity. */
  async syncSignIn(): Promise<void> {
    const signInId = await this.account?.readSignInId();
    if (signInId === this.#signInId) return;
    this.#signInId = signInId;
    this.#isStale = true;
    this.#isUnavailable = false;
    if (this.#current) this.#retireConnection(this.#current);
  }

  /** Lists the tools again, and returns the error if that needs a sign-in. */
  async probeSignIn(): Promise<SignInRequiredError | undefined> {
    await this.syncSignIn();
    if (this.signInError) this.#isStale = true;
    await this.refreshTools();
    return this.signInError;
  }

  /** Updates `toolList`. Sends a request only if the list may have changed, or expired before `time`. */
  async refreshTools(time = 0): Promise<void> {
    if (!this.#pendingRefresh && this.#expiryTime < time) this.#isStale = true;
    if (this.#isStale) {
      this.#pendingRefresh ??= this.#fetchTools().finally(() => {
        this.#pendingRefresh = undefined;
      });
    }
    await this.#pendingRefresh;
  }

  async #fetchTools(): Promise<void> {
    // A change during a listing requires another. The limit prevents a constantly changing server from blocking a run.
    for (let attemptCount = 0; attemptCount < 3 && this.#isStale; attemptCount++) {
      const signInId = this.#signInId;
      const toolList = await this.#sendRequest('list', (connection) => {
        this.#isStale = false;
        return connection.listTools();
      }).catch((error) => {
        this.#isStale = true;
        if (!(error instanceof SignInRequiredError && this.account?.settings.options?.redirectUrl)) throw error;
        this.signInError = error;
        // Asking again is pointless until the user has signed in.
        this.#isStale = signInId !== this.#signInId;
        this.#expiryTime = Number.POSITIVE_INFINITY;
      });
      if (!toolList) continue;
      const isChanged =
        toolList.hasResources !== this.toolList.hasResources ||
        !isJsonEqual(toolList.definitions, this.toolList.definitions);
      this.signInError = undefined;
      this.toolList = toolList;
      this.#expiryTime = performance.now() + Math.max(toolList.ttlMs, 0);
      if (isChanged) this.#options.onListChanged();
    }
  }

  /** Like `refreshTools`, but a failure emits a warning and keeps the tools. Calls to them then report the error. */
  async refreshOrWarn(time?: number): Promise<void> {
    const refresh = this.refreshTools(time).then(
      () => {
        this.#isUnavailable = false;
      },
      (error) => {
        if (!this.#isUnavailable && !this.#isClosed) this.#options.onWarning(getErrorMessage(error));
        this.#isUnavailable = true;
      },
    );
    // Do not delay every run for a server that is known to be unavailable.
    if (!this.#isUnavailable) await refresh;
  }

  startRequest(request: McpRequest, sessionId: string | undefined): LiveRequest {
    return new LiveRequest(sessionId, this.#options.timeoutMs, (liveRequest) =>
      this.#sendRequest(request.tool ? 'call' : 'read', (connection) => connection.sendRequest(request, liveRequest)),
    );
  }

  async #sendRequest<T>(
    phase: RequestPhase,
    send: (connection: Connection) => Promise<T>,
    canRetry = true,
  ): Promise<T> {
    if (this.#isClosed) throw new KeelsonError('mcp_closed', `The MCP server "${this.settings.name}" has been closed.`);
    this.#current ??= this.#connect();
    const state = this.#current;
    state.pendingRequestCount++;
    await state.opened;
    try {
      return await send(state.connection);
    } catch (error) {
      if (isAuthorizationError(error)) throw error;
      const expiry = await state.connection.detectSessionExpiry(error);
      if (expiry) this.#retireConnection(state);
      if (!expiry || !canRetry || (phase === 'call' && !expiry.wasRejected)) {
        const visits = getRequiredVisits(error);
        const details = isOutcomeUnknown(error, phase) ? { outcome: 'unknown' } : undefined;
        const failure = this.createError('failed', state.connection.formatError(error, phase), details);
        throw visits.length > 0 ? new UrlVisitRequiredError(failure.message, visits) : failure;
      }
    } finally {
      state.pendingRequestCount--;
      this.#closeIfUnused(state);
    }
    return this.#sendRequest(phase, send, false);
  }

  #connect(): ConnectionState {
    const connection = new Connection(this.settings, {
      ...this.#options,
      onDisconnected: () => this.#retireConnection(state),
      onToolsChanged: () => {
        this.#isStale = true;
        if (!this.#pendingRefresh) void this.refreshOrWarn();
      },
    });
    const opened = connection.open().catch(async (error) => {
      const reason = connection.formatError(error, 'handshake');
      await connection.close();
      this.#retireConnection(state);
      this.#connections.delete(state);
      if (isAuthorizationError(error)) throw error;
      throw this.createError(this.settings.type === 'stdio' ? 'failed to start' : 'failed to connect', reason);
    });
    const state: ConnectionState = { connection, opened, pendingRequestCount: 0 };
    this.#connections.add(state);
    return state;
  }

  #retireConnection(state: ConnectionState): void {
    if (this.#current !== state) return;
    this.#current = undefined;
    this.#isStale = true;
    this.#closeIfUnused(state);
  }

  /** Pending requests on a retired connection need their own responses, which determine whether they can be retried. */
  #closeIfUnused(state: ConnectionState): void {
    if (state === this.#current || state.pendingRequestCount > 0) return;
    void state.connection.close().then(() => this.#connections.delete(state));
  }

  createError(summary: string, reason: string, details?: JsonObject): KeelsonError {
    return new KeelsonError('mcp_server', `The MCP server "${this.settings.name}" ${summary}. ${reason}`, { details });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    this.suspendedRequests.clear();
    await Promise.all([...this.#connections].map((state) => state.connection.close()));
    await this.account?.waitForRenewals();
  }
}

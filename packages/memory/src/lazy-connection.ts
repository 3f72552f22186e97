import { type Awaitable, KeelsonError } from '@keelson/core';

export interface Connection {
  /** Whether the connection is permanently closed, so that it must be reopened. */
  isDisconnected?(): boolean;
  close(): Awaitable<void>;
}

export interface LazyConnection<C> {
  /** A driver's error becomes a `storage` error. */
  runOperation<T>(operation: (connection: C) => Promise<T>): Promise<T>;
  /** Waits for pending operations. */
  close(): Promise<void>;
}

/** Opens a connection on first use, and again after a failed open, a disconnect or `close()`. */
export function connectLazily<C extends Connection>(
  openConnection: () => Promise<C>,
  formatError: (error: unknown) => string,
): LazyConnection<C> {
  let connectionPromise: Promise<C> | undefined;
  let currentConnection: C | undefined;
  const pendingOperations = new Set<Promise<unknown>>();

  function getConnection(): Promise<C> {
    if (currentConnection?.isDisconnected?.()) connectionPromise = currentConnection = undefined;
    connectionPromise ??= openConnection().then(
      (connection) => (currentConnection = connection),
      (error) => {
        connectionPromise = undefined;
        throw error;
      },
    );
    return connectionPromise;
  }

  return {
    async runOperation(operation) {
      const result = getConnection().then(operation);
      pendingOperations.add(result);
      try {
        return await result;
      } catch (error) {
        // Omit `cause`: drivers attach their client, or the URL with its password, to their errors.
        throw KeelsonError.is(error) ? error : new KeelsonError('storage', formatError(error));
      } finally {
        pendingOperations.delete(result);
      }
    },
    async close() {
      while (pendingOperations.size > 0) await Promise.allSettled(pendingOperations);
      const connection = currentConnection;
      connectionPromise = currentConnection = undefined;
      await connection?.close();
    },
  };
}

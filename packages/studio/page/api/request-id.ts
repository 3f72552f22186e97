/** Identifies a request that must not be executed twice. `randomUUID` exists only on HTTPS and on the loopback interface. */
export const createRequestId = (): string => crypto.getRandomValues(new Uint32Array(4)).join('-');

import type { Approval, Awaitable } from '@keelson/core';
import { assertConfig, isObject, validateNumber, validateOptionNames } from '@keelson/core/extend';

export interface User<Context = unknown> {
  /** Must be unique across tenants: it is the only key that isolates chats. */
  readonly id: string;
  /** Passed to tools, guards and budgets. It is stored with the chat, so it must be plain JSON with no secrets. */
  readonly context?: Context;
}

export interface ChatIdentity {
  readonly userId: string;
  readonly chatId: string;
}

/** An approval, with the chat that requested it and the context in which its call will run. */
export interface ChatApproval<Context = unknown> extends Approval {
  readonly userId: string;
  readonly chatId: string;
  readonly context?: Context;
}

export interface HandlerOptions<Context = unknown> {
  /** Returns the user who sent the request. `null` or `undefined` results in a 401. */
  authenticate(request: Request): Awaitable<string | User<Context> | null | undefined>;
  /** Whether `user` may list and decide `approval`. The default returns false. */
  canApprove?(user: User<Context>, approval: ChatApproval<Context>): Awaitable<boolean>;
  /**
   * Partitions approvals, for example by tenant. A user then lists and decides only those that were requested in the
   * user's own group, and a listing reads no others. It must always return the same value for the same argument.
   */
  getApprovalGroup?(user: User<Context>): string | undefined;
  /** Whether the agent is given a front-end tool that an AG-UI client declares. The default returns true. */
  allowClientTool?(name: string, user: User<Context>): boolean;
  /** Whether a file part may reference `url`, which the provider would fetch. The default returns false. */
  allowFileUrl?(url: URL, user: User<Context>): boolean;
  /** Receives each error that is hidden from the client. The default is `console.error`. */
  onError?(error: unknown, identity: { readonly userId?: string; readonly chatId?: string }): unknown;
  /** Receives a promise for the end of each run, for platforms that terminate a request when its connection closes. */
  waitUntil?(completion: Promise<void>): unknown;
  /** What happens to a message that is sent during a run. The default is `queue`. */
  readonly whenBusy?: (typeof BUSY_MODES)[number];
  /** Handlers share chats only if they have the same store and namespace. The default is the name of the agent. */
  readonly namespace?: string;
  /** The default is 8 MiB, because `useChat` sends the entire history, including files, with each message. */
  readonly maxBodyBytes?: number;
  /** The maximum text length of one message. The default is 200,000. */
  readonly maxMessageChars?: number;
}

const BUSY_MODES = ['queue', 'steer', 'reject'] as const;
const OPTIONAL_NAMES = ['canApprove', 'getApprovalGroup', 'namespace'] as const;
type OptionalName = (typeof OPTIONAL_NAMES)[number];

export type HandlerConfig = Required<Omit<HandlerOptions, OptionalName>> & Pick<HandlerOptions, OptionalName>;

const DEFAULTS: Omit<HandlerConfig, 'authenticate'> = {
  allowClientTool: () => true,
  allowFileUrl: () => false,
  onError: (error, identity) => console.error('keelson/server:', identity, error),
  waitUntil: () => {},
  whenBusy: 'queue',
  maxBodyBytes: 8 * 1024 * 1024,
  maxMessageChars: 200_000,
};

export function resolveConfig(options: HandlerOptions): HandlerConfig {
  validateOptionNames('createHandler()', options, ['authenticate', ...OPTIONAL_NAMES, ...Object.keys(DEFAULTS)]);
  assertConfig(
    typeof options?.authenticate === 'function',
    'createHandler() requires authenticate: a function that returns the user id for a request, or undefined.',
  );
  const definedOptions = Object.entries(options).filter(([, value]) => value !== undefined);
  for (const [name, value] of definedOptions) {
    if (typeof DEFAULTS[name as keyof typeof DEFAULTS] === 'number') validateNumber(name, value);
    else if (name === 'whenBusy')
      assertConfig(BUSY_MODES.includes(value), `whenBusy must be one of ${BUSY_MODES.join(', ')}.`);
    else if (name === 'namespace')
      assertConfig(typeof value === 'string' && value !== '', 'namespace must be a non-empty string.');
    else assertConfig(typeof value === 'function', `${name} must be a function.`);
  }
  const config = { ...DEFAULTS, ...Object.fromEntries(definedOptions) } as HandlerConfig;
  return {
    ...config,
    // An error in `onError` must not fail the run or become an unhandled rejection.
    async onError(error, identity) {
      try {
        await config.onError(error, identity);
      } catch (handlerError) {
        DEFAULTS.onError(new AggregateError([handlerError, error], 'onError failed'), identity);
      }
    },
  };
}

/** Validates a non-empty result of `authenticate`. */
export function parseUser(authenticated: string | User): User {
  const user = typeof authenticated === 'string' ? { id: authenticated } : authenticated;
  assertConfig(
    typeof user.id === 'string' && user.id !== '',
    'authenticate() must return a user id, { id, context } or undefined. The id must be a non-empty string.',
  );
  validateOptionNames('The result of authenticate()', user, ['id', 'context']);
  assertConfig(
    isJson(user.context),
    'context in the result of authenticate() must be plain JSON, because it is stored. Pass ids instead of class instances.',
  );
  return user;
}

function isJson(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isJson);
  if (isObject(value)) {
    return [Object.prototype, null].includes(Object.getPrototypeOf(value)) && Object.values(value).every(isJson);
  }
  return value === null || Number.isFinite(value) || ['string', 'boolean', 'undefined'].includes(typeof value);
}

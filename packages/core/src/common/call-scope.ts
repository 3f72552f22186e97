import { AsyncContext } from './async-context.ts';

/** A tool call in a session, as seen by the code that it runs. */
export interface CallScope {
  readonly memory: object;
  readonly sessionId: string;
  readonly parent: CallScope | undefined;
  isFinished: boolean;
}

const currentScope = new AsyncContext<CallScope>();

export const createCallScope = (memory: object, sessionId: string): CallScope => ({
  memory,
  sessionId,
  parent: currentScope.get(),
  isFinished: false,
});

export const runInCallScope = <T>(scope: CallScope, callback: () => T): T => currentScope.run(scope, callback);

/** Finds the unfinished call of a session that started the current code, directly or through other calls. */
export function findEnclosingCall(memory: object, sessionId: string): CallScope | undefined {
  let scope = currentScope.get();
  while (scope && !scope.isFinished) {
    if (scope.memory === memory && scope.sessionId === sessionId) return scope;
    scope = scope.parent;
  }
  return undefined;
}

import { canSuspend } from '../suspension/dispatch-call.ts';
import type { PreparedCall } from '../tools/prepare-call.ts';
import type { Tool } from '../tools/tool.ts';

type WorkspaceAccess = Tool['workspaceAccess'];

/** Whether a call must stay deferred while an earlier call of its step has no result. */
export const mustFollow = (access: WorkspaceAccess, earlierAccess: WorkspaceAccess): boolean =>
  access === 'write' || (access === 'read' && earlierAccess === 'write');

/** Orders the calls of one step that access the working directory. Each promise resolves to whether its call waits. */
export class CallOrder {
  #lastWrite: Promise<boolean> | undefined;
  /** The reads and the calls that can be suspended since `#lastWrite`. */
  #sinceLastWrite: Promise<boolean>[] = [];

  /**
   * Calls `start` once the earlier calls that `prepared` must follow have finished or are waiting. Must be called in
   * call order. `start` receives whether any of them is waiting, and returns whether this call is.
   */
  schedule(prepared: PreparedCall, start: (isBlocked: boolean) => Promise<boolean>): Promise<boolean> {
    const access = prepared.blockReason === undefined ? prepared.tool.workspaceAccess : undefined;
    const predecessors = access === 'write' ? [this.#lastWrite, ...this.#sinceLastWrite] : [this.#lastWrite];
    const isWaiting = access ? Promise.all(predecessors).then((states) => start(states.includes(true))) : start(false);
    if (access === 'write') [this.#lastWrite, this.#sinceLastWrite] = [isWaiting, []];
    else if (access || canSuspend(prepared)) this.#sinceLastWrite.push(isWaiting);
    return isWaiting;
  }
}

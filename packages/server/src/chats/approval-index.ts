import type { PendingApproval, Suspension } from '@keelson/core';
import { forEachConcurrently, LIST_CONCURRENCY, updateValue } from '@keelson/core/extend';
import type { HandlerConfig, User } from '../http/options.ts';
import type { PageEntry } from '../http/paging.ts';
import { Chat, type ChatSpace } from './chat.ts';
import { getBoundContext } from './chat-record.ts';

/** An entry is written before its approval, so a missing approval does not prove at once that the entry is stale. */
const MIN_STALE_AGE_MS = 60_000;

export interface ApprovalEntry extends PageEntry {
  loadApproval(): Promise<PendingApproval | undefined>;
}

const formatSortKey = ({ requestedAt, index, id }: Suspension) =>
  `${String(requestedAt).padStart(14, '0')}-${String(index).padStart(6, '0')}-${id}`;

/** Indexes approvals by their user and by that user's group. An entry is only a reference: readers load the approval. */
export class ApprovalIndex {
  readonly #space: ChatSpace;
  readonly #getGroup: HandlerConfig['getApprovalGroup'];

  constructor(space: ChatSpace, { getApprovalGroup }: HandlerConfig) {
    this.#space = space;
    this.#getGroup = getApprovalGroup;
  }

  async add(requester: User, approval: Suspension): Promise<void> {
    for (const scope of this.#getScopes(requester))
      await this.#space.agent.memory.swap(scope, formatSortKey(approval), undefined, approval.id);
  }

  async remove(requester: User, approval: Suspension): Promise<void> {
    for (const scope of this.#getScopes(requester))
      await updateValue(this.#space.agent.memory, scope, formatSortKey(approval), () => undefined);
  }

  /** Lists the approvals that `user` requested and, with `includesGroup`, those of the user's group. */
  async list(user: User, includesGroup: boolean): Promise<ApprovalEntry[]> {
    const { agent } = this.#space;
    await this.#backfill();
    const entries = new Map<string, ApprovalEntry>();
    for (const scope of this.#getScopes(user).slice(0, includesGroup ? undefined : 1)) {
      for (const { key: sortKey, value: id } of await agent.memory.list(scope)) {
        const loadApproval = async () => {
          const approval = await agent.approval(id as string);
          if (!approval && Date.now() - Number.parseInt(sortKey, 10) > MIN_STALE_AGE_MS)
            await agent.memory.swap(scope, sortKey, id, undefined);
          return approval;
        };
        entries.set(sortKey, { sortKey, loadApproval });
      }
    }
    return [...entries.values()];
  }

  async listAll(): Promise<ApprovalEntry[]> {
    const approvals = await this.#space.agent.approvals();
    return approvals.map((approval) => ({ sortKey: formatSortKey(approval), loadApproval: async () => approval }));
  }

  /** Adds, once for each store, the approvals that were pending before the index or its groups existed. */
  async #backfill(): Promise<void> {
    const { agent } = this.#space;
    const [scope, key] = [this.#formatScope('backfilled'), this.#getGroup ? 'groups' : 'users'];
    if (await agent.memory.get(scope, key)) return;
    await forEachConcurrently(await agent.approvals(), LIST_CONCURRENCY, async (approval) => {
      const chat = await Chat.loadBySessionId(this.#space, approval.sessionId);
      if (chat) await this.add(getRequester(chat, approval), approval);
    });
    await agent.memory.swap(scope, key, undefined, true);
  }

  #getScopes(user: User): string[] {
    const group = this.#getGroup?.(user);
    const userScope = this.#formatScope('user', user.id);
    return group === undefined ? [userScope] : [userScope, this.#formatScope('group', group)];
  }

  #formatScope(...fields: string[]): string {
    return `server:approvals:${JSON.stringify([this.#space.namespace, ...fields])}`;
  }
}

/** Returns the user of `chat`, with the context in which an open suspension was requested. */
export const getRequester = ({ identity, record }: Chat, { id }: Pick<Suspension, 'id'>): User => ({
  id: identity.userId,
  context: getBoundContext(record, id),
});

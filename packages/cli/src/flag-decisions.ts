import { type Decision, KeelsonError } from '@keelson/core';
import type { WorkflowApproval, WorkflowEvent } from '@keelson/workflow';

/** The decisions of `--approve` and `--reject`, and whether each took effect. */
export class FlagDecisions {
  readonly #isApprovedById: ReadonlyMap<string, boolean>;
  readonly #unusedIds: Set<string>;
  readonly #reason: string | undefined;
  /** The approved calls that did not run, because the approval expired in the meantime or a guard denied the call. */
  readonly #notRunIds = new Set<string>();

  constructor(approvedIds: readonly string[] = [], rejectedIds: readonly string[] = [], reason?: string) {
    this.#reason = reason;
    this.#isApprovedById = new Map(
      [...approvedIds, ...rejectedIds].map((id, index) => [id, index < approvedIds.length]),
    );
    this.#unusedIds = new Set(this.#isApprovedById.keys());
  }

  /** Returns the decision for `approval` once, or `undefined` if there is none. */
  takeDecision({ id }: WorkflowApproval): Decision | undefined {
    if (!this.#unusedIds.delete(id)) return undefined;
    return this.#isApprovedById.get(id) ? { approved: true } : { approved: false, reason: this.#reason };
  }

  recordEvent(event: WorkflowEvent): void {
    if (event.type !== 'tool-result') return;
    const { approvalId, outcome } = event.result;
    if (approvalId && outcome === 'not-run' && this.#isApprovedById.get(approvalId)) this.#notRunIds.add(approvalId);
  }

  /** Returns an error that lists the decisions that had no effect, if there are any. */
  createError(): KeelsonError | undefined {
    const approvalIds = [...new Set([...this.#unusedIds, ...this.#notRunIds])];
    if (approvalIds.length === 0) return undefined;
    const lines = approvalIds.map((id) =>
      this.#notRunIds.has(id)
        ? `--approve ${id} had no effect: the call did not run, because its approval expired or it was blocked.`
        : `--${this.#isApprovedById.get(id) ? 'approve' : 'reject'} ${id} had no effect: the run requested no such approval. It may have been decided, or have expired.`,
    );
    return new KeelsonError('decision_not_applied', lines.join('\n'), { details: { approvalIds } });
  }
}

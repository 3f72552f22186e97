import { type Approval, type Decision, type Json, type JsonObject, KeelsonError, type Memory } from '@keelson/core';
import { updateValue } from '@keelson/core/extend';
import { v4 as uuid } from 'uuid';
import { getRunScope, type StepCheckpoint } from '../checkpoints/checkpoint.ts';
import { hashText, REVISION_CHARS } from '../checkpoints/fingerprint.ts';
import type { AttemptStatus } from '../scheduler/types.ts';
import type { AttemptScope } from './attempt-scope.ts';
import { parseDecisionOrReject } from './decision.ts';
import { getTextDigest } from './variables.ts';

/** As for the approval of a tool call. */
const APPROVAL_TTL_MS = 7 * 24 * 60 * 60 * 1000;

/** What an approval of a step shows, as a call. */
export interface StepRequest {
  readonly kind: 'gate' | 'step';
  readonly name: string;
  readonly arguments: JsonObject;
  readonly reason: string;
  readonly ttlMs?: number;
}

/** Reads and writes the checkpoint of one step. Each write succeeds only if the checkpoint is as it was last read. */
export class StepCheckpointStore {
  stored: StepCheckpoint | undefined;
  readonly #scope: AttemptScope;
  readonly #memory: Memory;
  readonly #fingerprint: string;

  /** `definition` is what determines the step's output, apart from the outputs of its dependencies. */
  constructor(scope: AttemptScope, memory: Memory, definition: readonly unknown[]) {
    const { launch, attempt, node } = scope;
    const inputDigests = attempt.inputs.map((text) => getTextDigest(launch, text));
    this.#scope = scope;
    this.#memory = memory;
    this.#fingerprint = hashText(
      JSON.stringify([node.kind, definition, attempt.range?.items, inputDigests, attempt.revisions]),
    );
  }

  /** Loads the checkpoint, and returns its output if that is still valid. */
  async load(): Promise<AttemptStatus | undefined> {
    const { launch, key } = this.#scope;
    this.stored = (await this.#memory.get(getRunScope(launch.runId), key)) as StepCheckpoint | undefined;
    if (this.stored?.output === undefined || this.stored.fingerprint !== this.#fingerprint) return undefined;
    this.#scope.effect = this.stored.effect;
    return { status: 'done', output: this.stored.output, revision: this.stored.revision, reused: true };
  }

  createCheckpoint(fields: Partial<StepCheckpoint>): StepCheckpoint {
    return { kind: 'step', fingerprint: this.#fingerprint, path: this.#scope.storedPath, ...fields };
  }

  async replace(next: StepCheckpoint): Promise<boolean> {
    const { launch, key } = this.#scope;
    const [expected, value] = [this.stored, next] as unknown as [Json | undefined, Json];
    const isWritten = await this.#memory.swap(getRunScope(launch.runId), key, expected, value);
    if (isWritten) this.stored = next;
    return isWritten;
  }

  /** Returns `undefined` if another process has changed the checkpoint, unless `overwrites` is set. */
  async finish(output: string, overwrites: boolean): Promise<AttemptStatus | undefined> {
    const { launch, key, effect } = this.#scope;
    // Its dependents run again whenever it does, because it may have changed external state.
    const revision = this.#fingerprint.slice(0, REVISION_CHARS);
    const finished = this.createCheckpoint({ output, outputFormat: 'json', effect, revision });
    if (!(await this.replace(finished))) {
      if (!overwrites) return undefined;
      await updateValue(this.#memory, getRunScope(launch.runId), key, () => finished);
    }
    return { status: 'done', output, revision };
  }

  /**
   * Returns the decision on the stored request, or else a status that suspends the step, after storing the request.
   * Returns `undefined` if another process has changed the checkpoint. Throws if the request has expired.
   */
  async getDecision(request: StepRequest): Promise<Decision | AttemptStatus | undefined> {
    const { decision, workflow, agent } = this.#scope.attempt;
    const open = this.stored?.request;
    if (open?.fingerprint !== this.#fingerprint) {
      const { kind, name, arguments: input, reason, ttlMs = APPROVAL_TTL_MS } = request;
      const [id, requestedAt] = [uuid(), Date.now()];
      const expiresAt = Math.min(requestedAt + ttlMs, workflow?.deadline ?? Number.POSITIVE_INFINITY);
      const call = { id, name, arguments: input };
      const approval: Approval = {
        id,
        kind,
        call,
        reason,
        status: 'pending',
        position: 0,
        index: 0,
        requestedAt,
        expiresAt,
      };
      // The rest stays, so that reverting a change restores the stored output.
      const next = {
        ...(this.stored ?? this.createCheckpoint({})),
        request: { fingerprint: this.#fingerprint, agent, approval },
      };
      return (await this.replace(next)) ? { status: 'needs_approval', approvals: [approval], usedMs: 0 } : undefined;
    }
    if (Date.now() >= open.approval.expiresAt) {
      if (!(await this.closeRequest())) return undefined;
      const details = { approvalId: open.approval.id };
      throw new KeelsonError('approval_expired', 'Nobody decided in time. Resume the run to be asked again.', {
        details,
      });
    }
    if (decision?.approvalId !== open.approval.id)
      return { status: 'needs_approval', approvals: [open.approval], usedMs: 0 };
    const { approvalId: _approvalId, ...fields } = decision;
    const parsed = parseDecisionOrReject(fields);
    if (!parsed.arguments) return parsed;
    throw new KeelsonError('invalid_input', 'The decision on a step cannot have "arguments". Approve or reject it.');
  }

  closeRequest(): Promise<boolean> {
    return this.replace({ ...(this.stored as StepCheckpoint), request: undefined });
  }
}

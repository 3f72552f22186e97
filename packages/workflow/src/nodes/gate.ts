import { parseDurationMs } from '../config/duration.ts';
import type { StepSettings } from '../config/schema.ts';
import type { AttemptStatus } from '../scheduler/types.ts';
import type { AttemptScope } from './attempt-scope.ts';
import { StepCheckpointStore } from './step-checkpoint.ts';

/** The output of a gate is its decision, which is stored once. `applyConditions` acts on a rejection. */
export async function runGate(scope: AttemptScope, { id, approval, timeout }: StepSettings): Promise<AttemptStatus> {
  const { resources } = scope;
  const message = resources.redact(
    scope.renderSetting('approval.message', approval?.message ?? `Continue past "${id}"?`),
  );
  const checkpoint = new StepCheckpointStore(scope, await resources.memory(), [message]);
  const ttlMs = parseDurationMs(timeout);
  for (;;) {
    const reused = await checkpoint.load();
    if (reused) return reused;
    const decision = await checkpoint.getDecision({
      kind: 'gate',
      name: 'approval',
      arguments: { message },
      reason: message,
      ttlMs,
    });
    if (!decision) continue;
    if ('status' in decision) return decision;
    const { approved, reason = '', by = '' } = decision;
    const done = await checkpoint.finish(JSON.stringify({ approved, reason: resources.redact(reason), by }), false);
    if (done) return done;
  }
}

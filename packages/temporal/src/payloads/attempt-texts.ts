import type { NodeAttempt } from '@keelson/workflow/scheduler';
import type { PayloadStore } from './payload-store.ts';

/** Replaces each reference in `attempt` with its text. Each was packed in the result of an earlier attempt. */
export async function unpackAttempt(attempt: NodeAttempt, payloads: PayloadStore): Promise<NodeAttempt> {
  const { inputs, results, range, workflow, feedback } = attempt;
  const unpackOutput = (reference: string | null) => (reference === null ? null : payloads.unpackText(reference));
  return {
    ...attempt,
    inputs: await Promise.all(inputs.map(unpackOutput)),
    results: results && (await Array.fromAsync(results, unpackOutput)),
    range: range && { ...range, items: await payloads.unpackText(range.items) },
    workflow: workflow && { ...workflow, inputs: await payloads.unpackText(workflow.inputs) },
    feedback: feedback && {
      previousOutput: await unpackOutput(feedback.previousOutput),
      outputs: await Array.fromAsync(feedback.outputs, async ({ id, output }) => ({
        id,
        output: await payloads.unpackText(output),
      })),
    },
  };
}

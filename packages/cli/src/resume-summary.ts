import { formatList } from '@keelson/core/extend';
import type { LogLevel, WorkflowEvent, WorkflowResult } from '@keelson/workflow';

const MAX_LISTED_NODES = 10;

/** Reports what a resumed run reused and what it waits for. */
export class ResumeSummary {
  #isResumed: boolean | undefined;
  /** By root node, the names of its tasks that were reused. */
  readonly #reusedNames = new Map<string, Set<string>>();

  recordEvent(event: WorkflowEvent): void {
    if (event.type === 'run-start') this.#isResumed = event.resumed;
    else if (event.type === 'agent-end' && event.report.reused)
      this.#reusedNames.getOrInsert(event.parent ?? event.agent, new Set()).add(event.agent);
  }

  /** That nothing ran is reported at every `level`, because the output would pass for a new one. */
  formatLines({ runId, reused, agents, approvals }: WorkflowResult, level: LogLevel): string[] {
    if (reused) {
      return [
        `Run ${runId} had already finished, so nothing ran: its stored output was reused. For a new answer, run without --resume.`,
      ];
    }
    if (level === 'silent' || level === 'error' || this.#isResumed === undefined) return [];
    if (!this.#isResumed) return ['There was no run to resume, so a new one was started.'];
    const reusedNodes = Array.from(this.#reusedNames, ([id, names]) => {
      if (agents[id]?.reused) return [id];
      return names.has(id) ? [`${id} (earlier iterations)`] : [...names];
    }).flat();
    const waitingNodes = [...new Set(approvals.map(({ agent }) => agent))];
    return [
      `Reused: ${formatList(reusedNodes, MAX_LISTED_NODES) || 'nothing'}.`,
      ...(waitingNodes.length > 0 ? [`Waiting for approval: ${formatList(waitingNodes, MAX_LISTED_NODES)}.`] : []),
    ];
  }
}

import { type InspectColor, styleText } from 'node:util';
import { NO_USAGE, type Usage } from '@keelson/core';
import { addUsage } from '@keelson/core/extend';
import { type AgentReport, formatDuration, formatUsage, toSingleLine, type WorkflowEvent } from '@keelson/workflow';
import stringWidth from 'string-width';
import { padToWidth, truncateToWidth } from './text-width.ts';

type RowState = AgentReport['status'] | 'running';

interface Row {
  readonly label: string;
  state: RowState;
  activity: string;
  usage: Usage;
  /** The running time before `runningSince`, which is set while the agent runs. */
  durationMs: number;
  runningSince?: number;
  readonly isStep: boolean;
  /** Set from the second iteration of its loop. */
  iteration?: number;
  /** Set while it runs as a map. */
  items?: { readonly total: number; ended: number };
}

const SPINNER = '⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏';
/** If the window cannot show every row, those with the lowest `priority` value stay visible. */
const STATUS_STYLES: Record<RowState, { icon: string; color: InspectColor; priority: number }> = {
  needs_approval: { icon: '?', color: 'yellow', priority: 0 },
  running: { icon: '', color: 'cyan', priority: 1 },
  failed: { icon: '✗', color: 'red', priority: 2 },
  aborted: { icon: '■', color: 'yellow', priority: 3 },
  pending: { icon: '·', color: 'gray', priority: 4 },
  done: { icon: '✓', color: 'green', priority: 5 },
  skipped: { icon: '-', color: 'gray', priority: 6 },
};
const MAX_LABEL_WIDTH = 24;

/** The state of each agent, derived from a run's events and rendered as lines. */
export class StatusTable {
  readonly #rows = new Map<string, Row>();
  /** By the name of each item or included node that is in progress, the row of its root node. */
  readonly #rowsByInnerTask = new Map<string, Row>();
  #name = '';
  #startedAt = 0;

  applyEvent(event: WorkflowEvent, now: number): void {
    if (event.type === 'run-start') {
      this.#name = toSingleLine(event.name);
      this.#startedAt = now;
      const steps = new Set(event.steps);
      for (const id of event.agents) {
        this.#rows.set(id, {
          label: toSingleLine(id),
          state: 'pending',
          activity: 'waiting',
          usage: NO_USAGE,
          durationMs: 0,
          isStep: steps.has(id),
        });
      }
    }
    const row = 'agent' in event ? this.#rows.get(event.agent) : undefined;
    if (!row) this.#applyInnerEvent(event, now);
    else if (event.type === 'agent-start') setRowState(row, 'running', row.isStep ? 'running' : 'thinking', now);
    else if (event.type === 'agent-expand') {
      row.items = { total: event.itemCount, ended: 0 };
      row.activity = `0/${event.itemCount}`;
    } else if (event.type === 'agent-repeat') {
      for (const bodyRow of event.body.flatMap((id) => this.#rows.get(id) ?? [])) {
        setRowState(bodyRow, 'pending', 'waiting', now);
        bodyRow.iteration = event.iteration;
      }
    } else if (event.type === 'lease-wait') row.activity = 'locked';
    else if (event.type === 'step') row.usage = addUsage(row.usage, event.usage);
    else if (event.type === 'tool-call') row.activity = event.call.name;
    else if (event.type === 'tool-result') row.activity = 'thinking';
    else if (event.type === 'retry') row.activity = 'retrying';
    else if (event.type === 'approval-required') setRowState(row, 'needs_approval', 'needs approval', now);
    else if (event.type === 'agent-restart') {
      const restartedRows = event.policy === 'one_for_all' ? this.#rows.values() : [row];
      for (const restartedRow of restartedRows) setRowState(restartedRow, 'pending', 'waiting', now);
    } else if (event.type === 'agent-end') {
      const { status, reused, usage, durationMs } = event.report;
      setRowState(row, status, reused ? 'reused' : status.replace('_', ' '), now);
      Object.assign(row, { usage, durationMs });
    }
  }

  /** Applies an event of an item, or of a node in an included file, to the row of the node that contains it. */
  #applyInnerEvent(event: WorkflowEvent, now: number): void {
    if (!('agent' in event)) return;
    const parent = 'parent' in event ? event.parent : undefined;
    const row = parent === undefined ? this.#rowsByInnerTask.get(event.agent) : this.#rows.get(parent);
    if (!row) return;
    const innerName = event.agent.slice(parent?.length);
    if (event.type === 'step') row.usage = addUsage(row.usage, event.usage);
    else if (event.type === 'approval-required') setRowState(row, 'needs_approval', 'needs approval', now);
    else if (event.type === 'agent-start') {
      this.#rowsByInnerTask.set(event.agent, row);
      setRowState(row, 'running', formatItems(row) ?? toSingleLine(innerName.slice(1)), now);
    } else if (event.type === 'agent-end') {
      this.#rowsByInnerTask.delete(event.agent);
      const [, first, last = first] = /^\[(\d+)(?:\.\.(\d+))?\]$/.exec(innerName) ?? [];
      if (row.items && first) row.items.ended += Number(last) - Number(first) + 1;
      if (row.state === 'running') row.activity = formatItems(row) ?? row.activity;
    }
  }

  /** Returns at most `height` lines, none wider than `width`. */
  renderLines(now: number, width: number, height: number, hasColors: boolean): string[] {
    const rows = [...this.#rows.values()];
    const visibleRows = selectVisibleRows(rows, rows.length < height ? rows.length : Math.max(0, height - 2));
    const labelWidth = Math.min(
      MAX_LABEL_WIDTH,
      Math.floor(width / 3),
      Math.max(0, ...visibleRows.map((row) => stringWidth(formatLabel(row)))),
    );
    const activityWidth = width < 60 ? 8 : 14;
    const lines = visibleRows.map((row) => {
      const { state, activity, usage, durationMs, runningSince = now } = row;
      const icon = STATUS_STYLES[state].icon || SPINNER.charAt(Math.floor(now / 100) % SPINNER.length);
      const time = formatDuration(durationMs + now - runningSince).padStart(6);
      const statistics = state === 'running' || usage.totalTokens > 0 ? `${time}  ${formatUsage(usage)}` : '';
      const text = truncateToWidth(
        `${padToWidth(formatLabel(row), labelWidth)}  ${padToWidth(activity, activityWidth)} ${statistics}`.trimEnd(),
        width - 2,
      );
      // By default `styleText` checks stdout for color support, but the table is written to stderr.
      return `${hasColors ? styleText(STATUS_STYLES[state].color, icon, { validateStream: false }) : icon} ${text}`;
    });
    if (visibleRows.length < rows.length)
      lines.push(truncateToWidth(`  … and ${rows.length - visibleRows.length} more`, width));
    const doneCount = rows.filter(({ state }) => state === 'done').length;
    const totalUsage = rows.reduce((sum, { usage }) => addUsage(sum, usage), NO_USAGE);
    const statistics = `${doneCount}/${rows.length} done, ${formatDuration(now - this.#startedAt)}, ${formatUsage(totalUsage)}`;
    const titledSummary = `${this.#name}: ${statistics}`;
    return [...lines, truncateToWidth(stringWidth(titledSummary) <= width ? titledSummary : statistics, width)].slice(
      -height,
    );
  }
}

const formatItems = ({ items }: Row) => items && `${items.ended}/${items.total}`;
const formatLabel = ({ label, iteration }: Row) => (iteration ? `${label} #${iteration}` : label);

function setRowState(row: Row, state: RowState, activity: string, now: number): void {
  row.durationMs += now - (row.runningSince ?? now);
  Object.assign(row, { state, activity, runningSince: state === 'running' ? now : undefined });
}

function selectVisibleRows(rows: readonly Row[], count: number): Row[] {
  const selectedRows = new Set(
    rows.toSorted((a, b) => STATUS_STYLES[a.state].priority - STATUS_STYLES[b.state].priority).slice(0, count),
  );
  return rows.filter((row) => selectedRows.has(row));
}

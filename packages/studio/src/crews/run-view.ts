import { NO_USAGE } from '@keelson/core';
import { addUsage } from '@keelson/core/extend';
import { compareKeys, type NodeState, type TaskState, type TaskStatus } from '@keelson/workflow';
import { selectPage } from '../http/paging.ts';
import type { CrewRunView, NodeView, TaskCounts, TaskRow } from '../protocol/crews.ts';

const PREVIEW_CHARS = 160;
const STATUSES_BY_PRIORITY: readonly TaskStatus[] = ['failed', 'running', 'needs_approval', 'aborted', 'unfinished'];

/** `writer#2[5]/critic` belongs to the execution `writer#2`, and to its item `writer#2[5]`. */
const getExecutionKey = ({ key }: TaskState) => key.split(/[[/]/, 1)[0] as string;
const getItemKey = ({ key }: TaskState) => key.split('/', 1)[0] as string;

function countDoneItems({ tasks, key, kind, status, itemCount }: NodeState): number | undefined {
  if (itemCount === undefined) return undefined;
  const items = Map.groupBy(
    tasks.filter((task) => getExecutionKey(task) === key),
    getItemKey,
  );
  // An included file may have no node that starts.
  if (kind === 'workflow' && status === 'done') return itemCount;
  return items.values().reduce((count, parts) => count + Number(parts.every((task) => task.status === 'done')), 0);
}

function toNodeView(state: NodeState): NodeView {
  const { tasks, ...node } = state;
  return { ...node, doneItemCount: countDoneItems(state), executionCount: new Set(tasks.map(getExecutionKey)).size };
}

function toTaskRow({ output, ...task }: TaskState, redact: (text: string) => string): TaskRow {
  const text = typeof output === 'string' ? output : JSON.stringify(output);
  // Redacted first, because truncation could leave a part of a key.
  return { ...task, preview: text && redact(text).slice(0, PREVIEW_CHARS).toWellFormed() };
}

function findDefaultNode(nodes: readonly NodeState[]): NodeState | undefined {
  const [urgent] = STATUSES_BY_PRIORITY.flatMap((status) => nodes.find((node) => node.status === status) ?? []);
  const doneNodes = nodes.filter(({ status }) => status === 'done');
  const dependencyIds = new Set(doneNodes.flatMap(({ depends }) => depends));
  return urgent ?? doneNodes.findLast(({ id }) => !dependencyIds.has(id)) ?? nodes[0];
}

/** Reduces the nodes of a run to a size that does not depend on the number of items, given the selection in `url`. */
export function buildNodeViews(
  nodes: readonly NodeState[],
  url: URL,
  redact: (text: string) => string,
): Pick<CrewRunView, 'nodes' | 'usage' | 'selection'> {
  const { node: nodeId, status, task: taskKey } = Object.fromEntries(url.searchParams);
  const usage = nodes.reduce((sum, node) => addUsage(sum, node.usage ?? NO_USAGE), NO_USAGE);
  const node = nodes.find(({ id }) => id === nodeId) ?? findDefaultNode(nodes);
  const views = { nodes: nodes.map(toNodeView), usage };
  if (!node) return views;
  const counts: TaskCounts = {};
  for (const task of node.tasks) counts[task.status] = (counts[task.status] ?? 0) + 1;
  const tasks = node.tasks
    .filter((task) => !status || task.status === status)
    .sort((a, b) => compareKeys(a.key, b.key));
  const page = selectPage(tasks, url);
  const isLeaf = node.forEach === undefined && node.kind !== 'workflow';
  const task = node.tasks.find(({ key }) => key === taskKey) ?? (isLeaf ? tasks.at(-1) : undefined);
  const rows = page.rows.map((row) => toTaskRow(row, redact));
  return { ...views, selection: { nodeId: node.id, counts, tasks: { ...page, rows }, task } };
}

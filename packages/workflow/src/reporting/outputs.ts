import { parseJsonExact } from '@keelson/core/extend';
import { formatValue } from '../expressions/template.ts';
import type { OutputFormat } from '../plan/plan.ts';

/** The typed value of an output. An integer beyond 2^53 is a `JSON.rawJSON` value. */
export const parseOutput = (output: string, format: OutputFormat | undefined): unknown =>
  format ? parseJsonExact(output) : output;

export const toOutputJson = (output: string, format: OutputFormat | undefined): string =>
  format ? output : JSON.stringify(output);

/** The text of an output in a prompt: a step's string has no quotes. */
export const formatOutput = (output: string, format: OutputFormat | undefined): string =>
  format === 'value' && output.startsWith('"') ? JSON.parse(output) : output;

/** The text of an output as the result of a crew. That of a command is its stdout. */
export function formatFinalOutput(output: string, format: OutputFormat | undefined): string {
  if (format === 'command') return JSON.parse(output).stdout;
  return format === 'value' ? formatValue(parseJsonExact(output)) : output;
}

/** The nodes that determine the output of a crew: `outputId`, or those that no node depends on. */
export function selectOutputNodes<Node extends { readonly id: string; readonly depends: readonly string[] }>(
  nodes: readonly Node[],
  outputId: string | undefined,
): Node[] {
  if (outputId !== undefined) return nodes.filter(({ id }) => id === outputId);
  const dependencyIds = new Set<string>();
  for (const { depends } of nodes) for (const id of depends) dependencyIds.add(id);
  return nodes.filter(({ id }) => !dependencyIds.has(id));
}

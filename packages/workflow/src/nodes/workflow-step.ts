import type { JsonObject } from '@keelson/core';
import { isObject } from '@keelson/core/extend';
import { computeRevision } from '../checkpoints/fingerprint.ts';
import type { Config } from '../config/config.ts';
import { formatPath, type Path } from '../config/diagnostics.ts';
import { parseDurationMs } from '../config/duration.ts';
import { resolveInputs } from '../config/inputs.ts';
import type { StepSettings } from '../config/schema.ts';
import { renderValue } from '../expressions/template.ts';
import { selectOutputNodes, toOutputJson } from '../reporting/outputs.ts';
import type { AttemptStatus } from '../scheduler/types.ts';
import type { AttemptScope } from './attempt-scope.ts';

const getIncludedCrew = ({ resources, node }: AttemptScope) => resources.config.workflows.get(node.id) as Config;

export async function expandWorkflow(scope: AttemptScope, step: StepSettings): Promise<AttemptStatus> {
  const { workflow: enclosing, range } = scope.attempt;

  function renderInput(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, i) => renderInput(item, [...path, i]));
    if (isObject(value))
      return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, renderInput(field, [...path, key])]));
    const template = typeof value === 'string' && scope.node.templates?.get(formatPath(path));
    return template ? renderValue(template, scope.variables) : value;
  }

  const given = renderInput(step.with ?? {}, ['with']) as JsonObject;
  const timeoutMs = parseDurationMs(step.timeout);
  const deadlines = [enclosing?.deadline ?? [], timeoutMs ? Date.now() + timeoutMs : []].flat();
  const workflow = {
    inputs: await resolveInputs(getIncludedCrew(scope).settings.inputs, given),
    deadline: deadlines.length > 0 ? Math.min(...deadlines) : undefined,
    itemCount: (enclosing?.itemCount ?? 1) * (range?.itemCount ?? 1),
    rangeCount: (enclosing?.rangeCount ?? 1) * (range?.rangeCount ?? 1),
  };
  return { status: 'expanded', workflow, expandedAt: Date.now() };
}

/** The output is that of the file's `output`, or of its only last node. Of several last nodes, it is a map by id. */
export function collectWorkflow(scope: AttemptScope): AttemptStatus {
  const { nodes, settings } = getIncludedCrew(scope);
  const { results = [], revisions = [] } = scope.attempt;
  const rows = Array.from(nodes.values(), ({ id, depends, outputFormat }, i) => {
    const result = results[i];
    return { id, depends, json: typeof result === 'string' ? toOutputJson(result, outputFormat) : undefined };
  });
  const outputRows = selectOutputNodes(rows, settings.output);
  const fields = outputRows.flatMap(({ id, json }) => (json ? `${JSON.stringify(id)}:${json}` : []));
  const output = outputRows.length === 1 ? (outputRows[0]?.json ?? 'null') : `{${fields.join(',')}}`;
  return { status: 'done', output, revision: computeRevision(revisions, undefined) };
}

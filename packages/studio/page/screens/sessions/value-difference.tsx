import type { Json, ToolDefinition } from '@keelson/core';
import { isJsonEqual } from '@keelson/core/extend';
import { diffLines, diffWordsWithSpace } from 'diff';
import { useMemo } from 'react';
import { Disclosure } from '../../ui/disclosure.tsx';

const DIFF_OPTIONS = { timeout: 300 };
/** With less in common than this, interleaved changes are harder to read than the two versions. */
const MIN_COMMON_FRACTION = 0.5;
/** The length of unchanged text that is shown on each side of a change. */
const CONTEXT_CHARS = 200;

const formatValue = (value: unknown) =>
  typeof value === 'string' ? value : value === undefined ? '' : `${JSON.stringify(value, null, 2)}\n`;

function findChanges(before: unknown, after: unknown) {
  const [oldText, newText] = [formatValue(before), formatValue(after)];
  const changes =
    typeof (before ?? after) === 'string'
      ? diffWordsWithSpace(oldText, newText, DIFF_OPTIONS)
      : diffLines(oldText, newText, DIFF_OPTIONS);
  const commonLength =
    changes?.reduce((total, { added, removed, value }) => total + (added || removed ? 0 : value.length), 0) ?? 0;
  if (changes && commonLength >= MIN_COMMON_FRACTION * Math.min(oldText.length, newText.length)) return changes;
  return [
    { value: oldText.replace(/\n?$/, '\n'), added: false, removed: true },
    { value: newText, added: true, removed: false },
  ];
}

export function ValueDifference({ before, after }: { before?: unknown; after?: unknown }) {
  const changes = useMemo(() => findChanges(before, after), [before, after]);
  return (
    <pre className="code difference plain-text">
      {Array.from(changes.entries(), ([index, { value, added, removed }]) => {
        if (added) return <ins key={index}>{value}</ins>;
        if (removed) return <del key={index}>{value}</del>;
        if (value.length <= 3 * CONTEXT_CHARS) return value;
        return `${value.slice(0, CONTEXT_CHARS)}\n⋯\n${value.slice(-CONTEXT_CHARS)}`;
      })}
    </pre>
  );
}

const indexTools = (tools: Json = []) =>
  new Map((tools as unknown as ToolDefinition[]).map((tool) => [tool.name, tool]));

/** Compares two lists of tool definitions by name. If they have equal tools, their order is what differs. */
export function ToolsDifference({ before, after }: { before?: Json; after?: Json }) {
  const [oldTools, newTools] = [indexTools(before), indexTools(after)];
  const [oldNames, newNames] = [[...oldTools.keys()], [...newTools.keys()]];
  const changedNames = [...new Set([...oldNames, ...newNames])].filter(
    (name) => !isJsonEqual(oldTools.get(name), newTools.get(name)),
  );
  if (changedNames.length === 0) return <ValueDifference before={oldNames} after={newNames} />;
  return (
    <div>
      {changedNames.map((name) => (
        <Disclosure
          key={name}
          summary={
            <span className="truncate">
              {!newTools.has(name) ? 'Removed' : oldTools.has(name) ? 'Changed' : 'Added'}: <code>{name}</code>
            </span>
          }
        >
          <ValueDifference before={oldTools.get(name)} after={newTools.get(name)} />
        </Disclosure>
      ))}
    </div>
  );
}

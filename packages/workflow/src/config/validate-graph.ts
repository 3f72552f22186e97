import { findCycles } from '../plan/graph.ts';
import { analyzeLoops, type LoopStructure } from '../plan/loops.ts';
import { type Diagnostic, type Path, suggestName } from './diagnostics.ts';
import type { NodeDefinition } from './node-definition.ts';

const MAX_LOOP_DEPTH = 10;

/**
 * Checks the dependencies, loops and ids of the compiled nodes. `nodeIds` also has the nodes that could not be compiled.
 */
export function validateGraph(
  pathsByNode: ReadonlyMap<NodeDefinition, Path>,
  nodeIds: ReadonlySet<string>,
): { loops: LoopStructure; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  const nodes = new Map(Array.from(pathsByNode.keys(), (node) => [node.id, node]));
  const addDiagnostic = (id: string, key: Path, message: string) =>
    diagnostics.push({ path: [...(pathsByNode.get(nodes.get(id) as NodeDefinition) as Path), ...key], message });

  const graph = Array.from(nodes.values(), ({ id, depends }) => ({
    id,
    depends: depends.filter((other) => nodes.has(other)),
  }));
  for (const cycle of findCycles(graph)) {
    const [id, next = id] = cycle as [string, string?];
    const index = nodes.get(id)?.settings.depends?.indexOf(next) ?? -1;
    const hint = cycle.every((member, i) => nodes.get(member)?.settings.depends?.includes(cycle[i + 1] ?? id))
      ? ''
      : ' A reference to outputs adds one. In a loop, read the previous iteration from feedback.';
    const message = `Dependency cycle: ${[...cycle, id].join(' -> ')}. Remove one of these dependencies.${hint}`;
    addDiagnostic(id, index < 0 ? ['id'] : ['depends', index], message);
  }
  const canAnalyzeLoops = diagnostics.length === 0 && nodes.size === nodeIds.size;

  const firstNodes = new Map<string, string>();
  for (const { id, kind, settings } of nodes.values()) {
    const { repeat, for_each: list, concurrency } = settings;
    if (concurrency !== undefined && !list) addDiagnostic(id, ['concurrency'], 'concurrency needs for_each.');
    if (!repeat) continue;
    const { from = id, until } = repeat;
    if (until === undefined && (kind !== 'approval' || list)) addDiagnostic(id, ['repeat'], 'repeat needs "until".');
    if (nodeIds.has(from)) firstNodes.set(id, from);
    else addDiagnostic(id, ['repeat', 'from'], `Unknown node "${from}". ${suggestName(from, [...nodeIds], 'nodes')}`);
  }
  const loops = analyzeLoops(graph, canAnalyzeLoops ? firstNodes : new Map());
  for (const { id, message } of loops.errors) addDiagnostic(id, ['repeat', 'from'], message);
  const deepestLoop = loops.enclosingLoops.values().find(({ length }) => length > MAX_LOOP_DEPTH);
  if (deepestLoop?.[0]) addDiagnostic(deepestLoop[0], ['repeat'], `Loops are nested over ${MAX_LOOP_DEPTH} deep.`);

  // The checkpoints of items, iterations and included nodes are stored under the id and a suffix.
  for (const id of nodes.keys()) {
    for (const { index } of id.matchAll(/[[#/]/g)) {
      const other = nodes.get(id.slice(0, index));
      if (other && (other.forEach || other.kind === 'workflow' || loops.enclosingLoops.has(other.id)))
        addDiagnostic(id, ['id'], `The id "${id}" could be confused with a part of "${other.id}". Rename it.`);
    }
  }
  return { loops, diagnostics };
}

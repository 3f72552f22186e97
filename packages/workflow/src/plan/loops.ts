import { findCycles, findReachable, type GraphNode } from './graph.ts';

/** The loops of a graph. A loop is identified by its last node. */
export interface LoopStructure {
  /** By loop, the nodes on a path from its first node to its last. The first node has index 0. */
  readonly bodies: ReadonlyMap<string, readonly string[]>;
  /** By node, the loops that contain it, innermost first. */
  readonly enclosingLoops: ReadonlyMap<string, readonly string[]>;
  /** By node, the loops that must end before it starts. */
  readonly awaitedLoops: ReadonlyMap<string, readonly string[]>;
  readonly errors: readonly { readonly id: string; readonly message: string }[];
}

const MAX_LOOPS = 100;

/** `nodes` must be acyclic. `firstNodes` maps the last node of each loop to its first. */
export function analyzeLoops(nodes: readonly GraphNode[], firstNodes: ReadonlyMap<string, string>): LoopStructure {
  const bodies = new Map<string, string[]>();
  const enclosingLoops = new Map<string, string[]>();
  const awaitedLoops = new Map<string, string[]>();
  const errors: { id: string; message: string }[] = [];
  const structure = { bodies, enclosingLoops, awaitedLoops, errors };
  if (firstNodes.size === 0) return structure;

  const dependencies = new Map(nodes.map(({ id, depends }) => [id, depends]));
  const dependents = new Map<string, string[]>();
  for (const { id, depends } of nodes) for (const other of depends) dependents.getOrInsert(other, []).push(id);
  for (const [id, from] of firstNodes) {
    if (bodies.size + errors.length === MAX_LOOPS) {
      errors.push({ id, message: `A file can have at most ${MAX_LOOPS} loops. Move some to a workflow step.` });
      break;
    }
    const ancestors = findReachable(id, (other) => dependencies.get(other) ?? []);
    if (!ancestors.has(from)) {
      errors.push({ id, message: `"${id}" does not depend on "${from}", so it cannot repeat from there.` });
      continue;
    }
    const descendants = findReachable(from, (other) => dependents.get(other) ?? []);
    bodies.set(id, [...descendants.values().filter((other) => ancestors.has(other))]);
  }

  for (const [loop, body] of [...bodies].sort(([, a], [, b]) => a.length - b.length)) {
    const members = new Set(body);
    const overlappingLoop = [...new Set(body.flatMap((id) => enclosingLoops.get(id) ?? []))].find(
      (other) => !bodies.get(other)?.every((id) => members.has(id)),
    );
    if (overlappingLoop !== undefined) {
      const message = `The loops of "${loop}" and "${overlappingLoop}" overlap. Loops that share a node must be nested: one must contain every node of the other.`;
      errors.push({ id: loop, message });
    }
    for (const id of body) enclosingLoops.getOrInsert(id, []).push(loop);
  }
  if (errors.length > 0) return structure;

  for (const { id, depends } of nodes) {
    const isOutside = (loop: string) => !enclosingLoops.get(id)?.includes(loop);
    const loops = new Set(depends.flatMap((other) => enclosingLoops.get(other)?.findLast(isOutside) ?? []));
    for (const other of depends) loops.delete(other);
    if (loops.size > 0) awaitedLoops.set(id, [...loops]);
  }
  const order = nodes.map(({ id, depends }) => ({ id, depends: [...depends, ...(awaitedLoops.get(id) ?? [])] }));
  for (const cycle of findCycles(order)) {
    const loops = cycle.filter((id) => bodies.has(id));
    const message = `The loops of "${loops.join('" and "')}" each wait for the last iteration of another. Merge them, or remove a dependency between them.`;
    errors.push({ id: loops[0] as string, message });
  }
  return structure;
}

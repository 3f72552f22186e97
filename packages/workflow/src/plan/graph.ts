export interface GraphNode {
  readonly id: string;
  readonly depends: readonly string[];
}

/** Groups ids by the length of their longest dependency chain. Omits nodes that are in a cycle or depend on one. */
export function groupByDepth(agents: readonly GraphNode[]): string[][] {
  const nodes = new Map(
    agents.map(({ id, depends }, index) => [
      id,
      { id, index, pendingDependencyCount: depends.length, dependents: [] as string[] },
    ]),
  );
  const getNode = (id: string) => nodes.get(id) as NonNullable<ReturnType<typeof nodes.get>>;
  for (const { id, depends } of agents) for (const dependency of depends) getNode(dependency).dependents.push(id);
  const groups: string[][] = [];
  let group = [...nodes.values()].filter((node) => node.pendingDependencyCount === 0);
  while (group.length > 0) {
    groups.push(group.map(({ id }) => id));
    group = group
      .flatMap(({ dependents }) => dependents.map(getNode).filter((node) => --node.pendingDependencyCount === 0))
      .sort((a, b) => a.index - b.index);
  }
  return groups;
}

/** Returns disjoint cycles. In each, every id depends on the next, and the last depends on the first. */
export function findCycles(agents: readonly GraphNode[]): string[][] {
  const acyclicIds = new Set(groupByDepth(agents).flat());
  const blockedNodes = new Map(agents.filter(({ id }) => !acyclicIds.has(id)).map(({ id, depends }) => [id, depends]));
  const visited = new Set<string>();
  const cycles: string[][] = [];
  for (let id of blockedNodes.keys()) {
    // Every blocked node depends on another one, so the traversal must reach a node that was already visited.
    const path: string[] = [];
    while (!visited.has(id)) {
      visited.add(id);
      path.push(id);
      id = blockedNodes.get(id)?.find((next) => blockedNodes.has(next)) as string;
    }
    if (path.includes(id)) cycles.push(path.slice(path.indexOf(id)));
  }
  return cycles;
}

/** Returns `start` and the ids that `getNeighbors` leads to, nearest first, up to `maxCount` of them. */
export function findReachable(
  start: string,
  getNeighbors: (id: string) => readonly string[],
  maxCount = Number.POSITIVE_INFINITY,
): Set<string> {
  const ids = new Set([start]);
  // A set's iterator visits later additions.
  for (const id of ids) {
    for (const neighbor of getNeighbors(id)) {
      if (ids.size >= maxCount) return ids;
      ids.add(neighbor);
    }
  }
  return ids;
}

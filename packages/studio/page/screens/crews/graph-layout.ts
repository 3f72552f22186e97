import { Graph, layout, type Point } from '@dagrejs/dagre';
import type { NodeSummary } from '@keelson/workflow';

export const NODE_SIZE = { width: 176, height: 84 };
const LOOP_SPACING = 20;

export interface EdgeLayout {
  readonly source: string;
  readonly target: string;
  /** An SVG path. */
  readonly path: string;
  /** Set on the edge that returns to the first node of a loop. */
  readonly loop?: Point & { readonly maxIterations: number };
}

/** Connects the points with curves that are horizontal at each of them. */
const toPath = (points: readonly Point[]): string =>
  points
    .map(({ x, y }, index) => {
      const previous = points[index - 1];
      if (!previous) return `M${x},${y}`;
      const middle = (previous.x + x) / 2;
      return `C${middle},${previous.y} ${middle},${y} ${x},${y}`;
    })
    .join('');

/** Places the nodes from left to right. A position is that of a node's top left corner. */
export function layOutGraph(nodes: readonly NodeSummary[]): {
  positions: Point[];
  edges: EdgeLayout[];
  height: number;
} {
  const graph = new Graph({ multigraph: true }).setGraph({ rankdir: 'LR', nodesep: 20, ranksep: 44 });
  // Dagre keys objects by node name, so an id such as `constructor` is replaced by its index.
  const indexes = new Map(nodes.map(({ id }, index) => [id, String(index)]));
  const getName = (id: string) => indexes.get(id) as string;
  for (const name of indexes.values()) graph.setNode(name, { ...NODE_SIZE });
  for (const { id, depends } of nodes) for (const source of depends) graph.setEdge(getName(source), getName(id), {});
  layout(graph);

  const { width, height } = NODE_SIZE;
  const getCenter = (id: string) => graph.node(getName(id)) as Point;
  const top = Math.min(...nodes.map(({ id }) => getCenter(id).y)) - height / 2;
  let loopCount = 0;
  const edges = nodes.flatMap(({ id, depends, repeat }): EdgeLayout[] => {
    const end = getCenter(id);
    const dependencyEdges = depends.map((source) => {
      const start = getCenter(source);
      const route: Point[] = graph.edge(getName(source), getName(id)).points.slice(2, -2);
      // An edge that spans several ranks passes beside their nodes.
      const waypoints = route
        .filter((_, index) => index % 2 === 0)
        .flatMap(({ x, y }) => [-1, 1].map((side) => ({ x: x + (side * width) / 2, y })));
      const points = [{ x: start.x + width / 2, y: start.y }, ...waypoints, { x: end.x - width / 2, y: end.y }];
      return { source, target: id, path: toPath(points) };
    });
    if (!repeat) return dependencyEdges;
    // A loop returns above the graph, each one higher than the last.
    const first = getCenter(repeat.from);
    const [fromX, toX, y] = [end.x + 40, first.x - 40, top - LOOP_SPACING * ++loopCount - 8];
    const path = `M${fromX},${end.y - height / 2} V${y + 10} q0,-10 -10,-10 H${toX + 10} q-10,0 -10,10 V${first.y - height / 2}`;
    const loop = { x: (fromX + toX) / 2, y, maxIterations: repeat.maxIterations };
    return [...dependencyEdges, { source: id, target: repeat.from, path, loop }];
  });
  const positions = nodes.map(({ id }) => getCenter(id)).map(({ x, y }) => ({ x: x - width / 2, y: y - height / 2 }));
  return { positions, edges, height: (graph.graph().height ?? 0) + 2 * Math.max(0, loopCount - 1) * LOOP_SPACING };
}

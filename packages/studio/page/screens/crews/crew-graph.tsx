import '@xyflow/react/base.css';
import type { NodeSummary } from '@keelson/workflow';
import {
  Background,
  BaseEdge,
  type Edge,
  type EdgeProps,
  Handle,
  MarkerType,
  type Node,
  type NodeProps,
  Panel,
  Position,
  ReactFlow,
  type ReactFlowInstance,
  useReactFlow,
} from '@xyflow/react';
import { Maximize, ZoomIn, ZoomOut } from 'lucide-react';
import { type FocusEvent, useEffect, useMemo, useRef, useState } from 'react';
import { Link, type To } from 'react-router';
import type { NodeView } from '../../../src/protocol/crews.ts';
import { IconButton } from '../../ui/button.tsx';
import { formatCount } from '../../ui/format.ts';
import { Meter } from '../../ui/meter.tsx';
import { type EdgeLayout, layOutGraph, NODE_SIZE } from './graph-layout.ts';
import { NODE_KINDS, STATUS_STYLES, StatusBadge } from './status.tsx';

export type GraphNode = NodeSummary & Partial<NodeView>;

type FlowNode = Node<{ node: GraphNode; to?: To; isSelected: boolean }>;
type FlowEdge = Edge<{ layout: EdgeLayout }>;

const FIT_OPTIONS = { maxZoom: 1, minZoom: 0.5, padding: 0.06 };

function formatProgress({ itemCount, doneItemCount, executionCount = 0 }: GraphNode): string {
  if (itemCount !== undefined) return `${formatCount(doneItemCount)}/${formatCount(itemCount)}`;
  return executionCount > 1 ? `×${formatCount(executionCount)}` : '';
}

const describeControlFlow = ({ forEach, when }: GraphNode) =>
  [forEach === undefined ? [] : 'For each item', when ? 'Conditional' : []].flat().join(', ');

function NodeCard({ data: { node, to, isSelected } }: NodeProps<FlowNode>) {
  const { id, kind, label, status, itemCount, doneItemCount = 0, forEach } = node;
  const { icon: Icon, label: kindLabel } = NODE_KINDS[kind];
  const tone = status ? STATUS_STYLES[status].tone : 'neutral';
  const attributes = {
    className: 'graph-node',
    'data-tone': tone,
    'data-status': status,
    'data-map': forEach !== undefined,
  };
  const content = (
    <>
      <span className="graph-node-title">
        <Icon />
        <span className="truncate">{id}</span>
      </span>
      <span className="graph-node-detail muted small">
        {status === 'running' && itemCount ? (
          <Meter ratio={doneItemCount / itemCount} />
        ) : (
          <span className="truncate">{label && label !== id ? label : kindLabel}</span>
        )}
        <span className="graph-node-count">{formatProgress(node)}</span>
      </span>
      <span className="graph-node-footer">
        {status ? (
          <StatusBadge status={status} />
        ) : (
          <span className="muted small truncate">{describeControlFlow(node)}</span>
        )}
      </span>
    </>
  );
  return (
    <>
      <Handle type="target" position={Position.Left} />
      {to ? (
        <Link {...attributes} to={to} aria-current={isSelected || undefined} title={id} draggable={false}>
          {content}
        </Link>
      ) : (
        <div {...attributes} title={id}>
          {content}
        </div>
      )}
      <Handle type="source" position={Position.Right} />
    </>
  );
}

function RoutedEdge({ data, markerEnd }: EdgeProps<FlowEdge>) {
  const { path = '', loop } = data?.layout ?? {};
  const label = loop && { label: `up to ${formatCount(loop.maxIterations)}×`, labelX: loop.x, labelY: loop.y };
  return <BaseEdge {...{ path, markerEnd, ...label }} className={loop && 'graph-loop'} interactionWidth={0} />;
}

const NODE_TYPES = { default: NodeCard };
const EDGE_TYPES = { default: RoutedEdge };

function ZoomControls() {
  const flow = useReactFlow();
  return (
    <Panel position="bottom-right" className="graph-controls card">
      <IconButton size="small" label="Zoom out" icon={ZoomOut} onClick={() => flow.zoomOut()} />
      <IconButton size="small" label="Zoom in" icon={ZoomIn} onClick={() => flow.zoomIn()} />
      <IconButton
        size="small"
        label="Fit the graph"
        icon={Maximize}
        onClick={() => flow.fitView({ ...FIT_OPTIONS, minZoom: 0.1 })}
      />
    </Panel>
  );
}

export interface CrewGraphProps {
  nodes: readonly GraphNode[];
  selectedId?: string;
  /** Makes each node a link. */
  getLink?: (id: string) => To;
}

export default function CrewGraph({ nodes, selectedId, getLink }: CrewGraphProps) {
  // Polling replaces `nodes` whenever a status changes, which must not repeat the layout.
  const structure = JSON.stringify(nodes.map(({ id, kind, depends, repeat }) => ({ id, kind, depends, repeat })));
  const { positions, edges, height } = useMemo(() => layOutGraph(JSON.parse(structure)), [structure]);
  const flowEdges = useMemo(
    () =>
      edges.map((layout, index): FlowEdge => {
        const { source, target, loop } = layout;
        const markerEnd = { type: MarkerType.ArrowClosed, color: 'var(--color-muted)' };
        const ariaLabel = loop ? `${source} repeats from ${target}` : `${target} depends on ${source}`;
        return { id: String(index), source, target, data: { layout }, markerEnd, ariaLabel };
      }),
    [edges],
  );
  const flowNodes = nodes.map(
    (node, index): FlowNode => ({
      id: node.id,
      position: positions[index] as FlowNode['position'],
      data: { node, to: getLink?.(node.id), isSelected: node.id === selectedId },
      ...NODE_SIZE,
      measured: NODE_SIZE,
    }),
  );
  const containerRef = useRef<HTMLDivElement>(null);
  const [flow, setFlow] = useState<ReactFlowInstance<FlowNode, FlowEdge>>();
  useEffect(() => {
    // The graph measures its new size in the same frame.
    const observer = new ResizeObserver(() => requestAnimationFrame(() => flow?.fitView(FIT_OPTIONS)));
    observer.observe(containerRef.current as Element);
    return () => observer.disconnect();
  }, [flow]);

  /** Pans to a node that the keyboard has reached outside the visible area. */
  function revealNode({ target, currentTarget }: FocusEvent): void {
    const id = target.closest<HTMLElement>('.react-flow__node')?.dataset.id;
    if (id === undefined || !target.matches(':focus-visible')) return;
    // The browser has scrolled the node into view, which the graph would undo.
    currentTarget.scrollTo(0, 0);
    const zoom = flow?.getZoom();
    const [node, area] = [target, containerRef.current as Element].map((element) =>
      element.getBoundingClientRect(),
    ) as [DOMRect, DOMRect];
    const isVisible =
      node.left >= area.left && node.right <= area.right && node.top >= area.top && node.bottom <= area.bottom;
    if (!isVisible) void flow?.fitView({ nodes: [{ id }], minZoom: zoom, maxZoom: zoom });
  }

  return (
    <div ref={containerRef} className="graph" style={{ height: Math.min(480, height + 100) }}>
      <ReactFlow
        key={structure}
        aria-label="Graph of the crew"
        nodes={flowNodes}
        edges={flowEdges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onInit={setFlow}
        onFocus={revealNode}
        fitView
        fitViewOptions={FIT_OPTIONS}
        minZoom={0.1}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        zoomOnScroll={false}
        preventScrolling={false}
        panActivationKeyCode={null}
        proOptions={{ hideAttribution: true }}
      >
        <Background />
        <ZoomControls />
      </ReactFlow>
    </div>
  );
}

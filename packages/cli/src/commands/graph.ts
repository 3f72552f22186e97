import type { NodeDefinition } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { describeControlFlow } from '../node-labels.ts';
import { loadProject, type ProjectFlags } from '../project.ts';
import { printStdout } from '../terminal/output.ts';

const MERMAID_IDENTIFIER = /^[a-z]\w*(-\w+)*$/i;
const MERMAID_KEYWORD =
  /^(end|graph|subgraph|flowchart|style|class|classDef|linkStyle|click|call|href|default|direction|interpolate)\b/i;
const SHAPES: Record<NodeDefinition['kind'], readonly [string, string]> = {
  agent: ['[', ']'],
  run: ['[/', '/]'],
  approval: ['{{', '}}'],
  function: ['(', ')'],
  workflow: ['[[', ']]'],
};

const escapeLabel = (text: string) =>
  text.replace(/[^\p{L}\p{N} _.-]/gu, (character) => `#${character.codePointAt(0)};`);

function describeKind({ kind, settings }: NodeDefinition): string {
  if (kind === 'agent') return settings.role ?? kind;
  return [kind, settings.function ?? settings.workflow ?? []].flat().join(' ');
}

export async function runGraphCommand(file: string | undefined, flags: ProjectFlags): Promise<number> {
  const { config } = await loadProject(file, { ...flags, allowMissingModel: true });
  const nodes = [...config.nodes.values()];
  const nodeIds = new Map(
    nodes.map(({ id }, i) => [id, MERMAID_IDENTIFIER.test(id) && !MERMAID_KEYWORD.test(id) ? id : `_${i + 1}`]),
  );
  const nodeLines = nodes.map((node) => {
    const [opening, closing] = SHAPES[node.kind];
    const title = `${escapeLabel(node.id)} (${escapeLabel(describeKind(node))})`;
    const label = [title, ...describeControlFlow(node).map(escapeLabel)].join('<br>');
    return `  ${nodeIds.get(node.id)}${opening}"${label}"${closing}\n`;
  });
  const edgeLines = nodes.flatMap(({ id, depends }) =>
    depends.map((dependency) => `  ${nodeIds.get(dependency)} --> ${nodeIds.get(id)}\n`),
  );
  const loopLines = nodes.flatMap(({ id, until, settings: { repeat } }) => {
    if (!repeat) return [];
    const label = `repeat until ${escapeLabel(until?.source ?? 'approved')}, at most ${repeat.max_iterations} times`;
    return `  ${nodeIds.get(id)} -.->|"${label}"| ${nodeIds.get(repeat.from ?? id)}\n`;
  });
  printStdout(`flowchart TD\n${[...nodeLines, ...edgeLines, ...loopLines].join('')}`);
  return EXIT.ok;
}

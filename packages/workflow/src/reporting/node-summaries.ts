import type { Config } from '../config/config.ts';
import type { NodeDefinition } from '../config/node-definition.ts';

/** What a drawing of a crew needs of one node. It is plain JSON, and has no prompt, command or key. */
export interface NodeSummary {
  readonly id: string;
  readonly kind: NodeDefinition['kind'];
  readonly depends: readonly string[];
  /** An agent's role, or the name of a step's function or file. */
  readonly label?: string;
  /** An expression, or the length of a literal list. */
  readonly forEach?: string | number;
  readonly when?: string;
  readonly repeat?: { readonly from: string; readonly until?: string; readonly maxIterations: number };
}

const MAX_LABEL_CHARS = 120;

export const summarizeNodes = (config: Config): NodeSummary[] =>
  Array.from(config.nodes.values(), ({ id, kind, depends, settings, forEach, when, until }) => {
    const label = kind === 'agent' ? settings.role : (settings.function ?? settings.workflow);
    const { repeat } = settings;
    return {
      id,
      kind,
      depends,
      label: label && config.asWritten(label).slice(0, MAX_LABEL_CHARS).toWellFormed(),
      forEach: forEach && ('source' in forEach ? forEach.source : forEach.length),
      when: when?.source,
      repeat: repeat && { from: repeat.from ?? id, until: until?.source, maxIterations: repeat.max_iterations },
    };
  });

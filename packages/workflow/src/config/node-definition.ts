import type { Expression } from '../expressions/expression.ts';
import type { Template } from '../expressions/template.ts';
import type { OutputFormat } from '../plan/plan.ts';
import type { AgentSettings, StepSettings } from './schema.ts';

export const STEP_KINDS = ['run', 'approval', 'function', 'workflow'] as const;

/** An agent or a step, with its expressions compiled. */
export type NodeDefinition = {
  readonly id: string;
  /** Those in `depends`, then those that its expressions refer to. */
  readonly depends: readonly string[];
  readonly outputFormat?: OutputFormat;
  readonly when?: Expression;
  readonly forEach?: Expression | readonly unknown[];
  readonly failIf?: Expression;
  readonly until?: Expression;
  /** By the path of a setting, as in `goal` or `env.TITLE`. Absent if no setting has an expression. */
  readonly templates?: ReadonlyMap<string, Template>;
} & (
  | { readonly kind: 'agent'; readonly settings: AgentSettings }
  | { readonly kind: (typeof STEP_KINDS)[number]; readonly settings: StepSettings }
);

/** In a map, such a condition applies to each item, and any other to the node as a whole. */
export const isItemExpression = (expression: Expression): boolean =>
  expression.readsVariable('item') || expression.readsVariable('index');

/** The format of one execution. A map's output is a JSON list of these. */
export function getOutputFormat(
  kind: NodeDefinition['kind'] | undefined,
  settings: AgentSettings,
): OutputFormat | undefined {
  if (kind === 'agent') return settings.output_schema && 'json';
  return kind === 'run' ? 'command' : 'value';
}

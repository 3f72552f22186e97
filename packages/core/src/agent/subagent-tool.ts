import { validateOptionNames } from '../common/options.ts';
import { getMessagesAfterResponse } from '../messages/history.ts';
import { textOf } from '../messages/message.ts';
import { SUBAGENT_WAITING_RESULT } from '../messages/tool-messages.ts';
import type { RunOptions } from '../run/run.ts';
import type { Infer, Schema } from '../schema/schema.ts';
import { getValidator } from '../schema/validator.ts';
import { IS_SUBAGENT, type Tool, type ToolContext, validateTool } from '../tools/tool.ts';
import { toToolResult } from '../tools/tool-result.ts';
import type { AgentResult } from '../types/result.ts';

const TASK_SCHEMA = {
  type: 'object',
  properties: { prompt: { type: 'string', description: 'The whole task. The agent sees nothing else.' } },
  required: ['prompt'],
} as const;

const TOOL_OPTIONS = ['name', 'description', 'needsApproval', 'idempotent', 'timeoutMs'] as const;

export type SubagentInput<S> = [S] extends [never] ? { prompt: string } : Infer<S>;
export type SubagentOutput<S> = [S] extends [never] ? string : Infer<S>;

export interface SubagentOptions<In extends Schema = never, Out extends Schema = never, Context = unknown>
  extends Pick<Tool<NoInfer<SubagentInput<In>>, Context>, (typeof TOOL_OPTIONS)[number]> {
  /** Replaces `{ prompt }`. The agent receives the input as JSON. */
  readonly inputSchema?: In;
  /** The agent must produce a value of this schema, which is the result of the call. */
  readonly outputSchema?: Out;
}

/** Returns the final response and, if the agent stopped at a tool, the results that follow it. */
export const getAnswerText = ({ finalResponse, messages }: AgentResult): string =>
  [finalResponse, ...getMessagesAfterResponse(messages).map(textOf)].filter(Boolean).join('\n\n');

export function createSubagentTool(
  options: SubagentOptions<Schema, Schema>,
  startRun: (prompt: string, options: RunOptions) => Promise<AgentResult>,
): Tool {
  validateOptionNames('asTool()', options ?? null, [...TOOL_OPTIONS, 'inputSchema', 'outputSchema']);
  const { inputSchema, outputSchema: schema, ...fields } = options;
  if (schema !== undefined) getValidator(schema, `The outputSchema of the tool "${fields.name}"`);

  async function execute(input: { prompt: string }, parent: ToolContext): Promise<unknown> {
    const result = await startRun(inputSchema ? toToolResult(input).content : input.prompt, { parent, schema });
    if (result.status !== 'done') return SUBAGENT_WAITING_RESULT;
    return schema === undefined ? getAnswerText(result) : result.output;
  }
  const tool = {
    ...fields,
    inputSchema: inputSchema ?? TASK_SCHEMA,
    execute: Object.assign(execute, { [IS_SUBAGENT]: true }),
  };
  validateTool(tool);
  return tool;
}

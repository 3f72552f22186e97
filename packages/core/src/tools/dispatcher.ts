import { findClosestName } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { toolCall } from '../messages/message.ts';
import type { ToolCall } from '../types/message.ts';
import { isUsable, registerTool, type ToolRegistry } from './registry.ts';
import { type AnyTool, DISPATCH_TARGETS, getDispatchTargets, type Tool } from './tool.ts';

export interface DispatcherOptions {
  readonly name: string;
  readonly description: string;
  /** An invalid one throws. */
  readonly tools: readonly AnyTool<never>[];
  /** Those of a tool source. An invalid one is logged and omitted. */
  readonly sourceTools?: readonly AnyTool<never>[];
}

const INPUT_SCHEMA = seal({
  type: 'object',
  properties: { name: { type: 'string' }, arguments: { type: 'object', additionalProperties: true } },
  required: ['name', 'arguments'],
  additionalProperties: false,
});

/**
 * Creates a tool with the input `{ name, arguments }`, through which the model calls tools that are not declared. The
 * loop replaces each call to it with a call to the named tool, before anything checks or stores that call.
 */
export function createDispatcher({ name, description, tools, sourceTools = [] }: DispatcherOptions): Tool {
  const targets = [
    ...(tools as readonly AnyTool[]).map((tool) => registerTool(tool).tool),
    ...(sourceTools as readonly AnyTool[]).filter(isUsable),
  ];
  // Runs only for a call that `unwrapCall` has left unchanged.
  function execute(input: { name: string }): never {
    const names = targets.map((target) => target.name).filter((candidate) => candidate !== input.name);
    const suggestion = input.name.length <= 200 ? findClosestName(input.name, names) : undefined;
    throw new Error(`Unknown tool ${JSON.stringify(input.name)}.${suggestion ? ` Did you mean "${suggestion}"?` : ''}`);
  }
  const dispatcher = { name, description, inputSchema: INPUT_SCHEMA, idempotent: true, execute };
  return Object.assign(dispatcher, { [DISPATCH_TARGETS]: targets });
}

/** Returns the call that a call to a dispatcher stands for. Returns any other call, and a malformed one, unchanged. */
export function unwrapCall(registry: ToolRegistry, call: ToolCall): ToolCall {
  const via = registry.dispatcherName;
  if (via === undefined || registry.findName(call.name) !== via) return call;
  const { name, arguments: input, ...otherFields } = call.arguments;
  const target = typeof name === 'string' ? registry.get(name)?.tool : undefined;
  // Other fields are misplaced arguments, without which the tool must not run.
  if (!target || getDispatchTargets(target) || Object.keys(otherFields).length > 0) return call;
  return seal({ ...toolCall(call.id, target.name, input), via });
}

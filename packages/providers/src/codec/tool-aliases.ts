import { type Message, oncePerSealed, type ToolCall, type ToolDefinition } from '@keelson/core';
import { seal } from '@keelson/core/extend';
import { type AliasedSchema, getAliasedSchema } from '../schema/property-aliases.ts';

/** Converts requests and responses for a tool list in which some property keys are replaced by aliases. */
export interface ToolAliases {
  readonly tools: readonly ToolDefinition[];
  /** Makes the calls in the history match `tools`. */
  applyAliases(message: Message): Message;
  restoreCall(call: ToolCall): ToolCall;
  hasAliases(toolName: string): boolean;
}

/** Returns `undefined` if no tool needs an alias. */
export const getToolAliases = oncePerSealed((tools: readonly ToolDefinition[]): ToolAliases | undefined => {
  const schemasByName = new Map<string, AliasedSchema>();
  const aliasedTools = tools.map((tool) => {
    const aliased = getAliasedSchema(tool.inputSchema);
    if (aliased) schemasByName.set(tool.name, aliased);
    return aliased ? { ...tool, inputSchema: aliased.schema } : tool;
  });
  if (schemasByName.size === 0) return undefined;

  const convertCall = (call: ToolCall, direction: 'applyAliases' | 'restoreKeys'): ToolCall => ({
    ...call,
    arguments: schemasByName.get(call.name)?.[direction](call.arguments) ?? call.arguments,
  });
  return {
    tools: seal(aliasedTools),
    applyAliases: oncePerSealed((message: Message) =>
      message.role === 'assistant' && message.toolCalls?.some(({ name }) => schemasByName.has(name))
        ? seal({ ...message, toolCalls: message.toolCalls.map((call) => convertCall(call, 'applyAliases')) })
        : message,
    ),
    restoreCall: (call) => convertCall(call, 'restoreKeys'),
    hasAliases: (toolName) => schemasByName.has(toolName),
  };
});

import {
  type CompletionRequest,
  type JsonObject,
  oncePerSealed,
  ProviderError,
  type ToolDefinition,
} from '@keelson/core';
import { getNonStrictToolSchema } from '../schema/wire-schema.ts';

const encodeFunctionTools = oncePerSealed((tools: readonly ToolDefinition[]): object[] =>
  tools.map(({ name, description, inputSchema }) => ({
    type: 'function',
    name,
    description,
    inputSchema: getNonStrictToolSchema(inputSchema),
  })),
);

function encodeProviderTool({ id, name, args = {} }: JsonObject, specificationVersion: string): object {
  if (typeof id !== 'string' || typeof name !== 'string') {
    throw new ProviderError(
      'invalid_request',
      "For an AI SDK model, providerTool() requires the SDK's id and a name, as in { id: 'anthropic.web_search_20250305', name: 'web_search', args: { maxUses: 3 } }.",
    );
  }
  return { type: specificationVersion === 'v2' ? 'provider-defined' : 'provider', id, name, args };
}

/** Returns the `tools` and `toolChoice` of an AI SDK call. */
export function encodeToolOptions(
  { tools, providerTools, toolChoice }: CompletionRequest,
  specificationVersion: string,
) {
  if (!tools && !providerTools) return undefined;
  return {
    tools: [
      ...(tools ? encodeFunctionTools(tools) : []),
      ...(providerTools ?? []).map((definition) => encodeProviderTool(definition, specificationVersion)),
    ],
    toolChoice:
      typeof toolChoice === 'object' ? { type: 'tool', toolName: toolChoice.name } : { type: toolChoice ?? 'auto' },
  };
}

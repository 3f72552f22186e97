import type { CompletionRequest, ToolChoice, ToolDefinition } from '@keelson/core';
import { sanitizeToolName } from '@keelson/core/extend';

/** For a model that rejects a forced choice. The agent enforces the choice by asking again. */
export const omitForcedChoice = (choice: ToolChoice | undefined) => (choice === 'none' ? choice : undefined);

/** Replaces the name of the only tool with the equivalent `required`, because llama-server ignores a named choice. */
export const simplifyToolChoice = ({ toolChoice, tools, providerTools }: CompletionRequest): ToolChoice | undefined =>
  typeof toolChoice === 'object' && tools?.length === 1 && !providerTools ? 'required' : toolChoice;

/**
 * Gateways for Claude reject a history with calls in a request without tools. For such a request, this declares the
 * tools that the history names, and disables them.
 */
export function declareHistoryTools<Request extends CompletionRequest>(request: Request): Request {
  if (request.tools || request.providerTools) return request;
  const names = new Set<string>();
  for (const message of request.messages) if (message.role === 'tool') names.add(sanitizeToolName(message.name));
  if (names.size === 0) return request;
  const tools = Array.from(
    names,
    (name): ToolDefinition => ({ name, description: 'No longer available.', inputSchema: { type: 'object' } }),
  );
  return { ...request, tools, toolChoice: 'none' };
}

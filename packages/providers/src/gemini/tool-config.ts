import type { FunctionCallingConfigMode, ToolConfig } from '@google/genai';
import type { CompletionRequest } from '@keelson/core';

/** Whether `model` is older than Gemini 3. */
export const isBeforeGemini3 = (model: string): boolean => /gemini-[12]\b/.test(model);

/** Returns the configuration for the function tools of a request. */
export function toToolConfig(
  model: string,
  { tools, providerTools, toolChoice }: Pick<CompletionRequest, 'tools' | 'providerTools' | 'toolChoice'>,
): ToolConfig | undefined {
  // Gemini 3 combines the two kinds of tools only with this flag, which does not support the default mode.
  const includeServerSideToolInvocations = (providerTools && !isBeforeGemini3(model)) || undefined;
  if (!tools || !(toolChoice || includeServerSideToolInvocations)) return undefined;
  const mode: `${FunctionCallingConfigMode}` = toolChoice === 'none' ? 'NONE' : toolChoice ? 'ANY' : 'VALIDATED';
  return {
    functionCallingConfig: {
      mode: mode as FunctionCallingConfigMode,
      allowedFunctionNames: typeof toolChoice === 'object' ? [toolChoice.name] : undefined,
    },
    includeServerSideToolInvocations,
  };
}

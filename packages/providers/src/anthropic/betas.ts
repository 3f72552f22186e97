import type { AnthropicBeta } from '@anthropic-ai/sdk/resources/beta/beta';
import type { CompletionRequest } from '@keelson/core';
import { hasCompactionEdit } from '../codec/provider-data.ts';

const BETAS_BY_TOOL_TYPE = new Map<unknown, AnthropicBeta>([
  ['advisor_20260301', 'advisor-tool-2026-03-01'],
  ['code_execution_20250522', 'code-execution-2025-05-22'],
  ['mcp_toolset', 'mcp-client-2025-11-20'],
]);

/** Returns the beta features that the hosted tools and the context management of a request need. */
export function listRequiredBetas({ providerTools, providerOptions }: CompletionRequest): AnthropicBeta[] {
  const betas = providerTools?.flatMap(({ type }) => BETAS_BY_TOOL_TYPE.get(type) ?? []) ?? [];
  if (providerOptions?.context_management) betas.push('context-management-2025-06-27');
  if (hasCompactionEdit(providerOptions)) betas.push('compact-2026-01-12');
  return betas;
}

const stripDate = (beta: string) => beta.replace(/-\d{4}-\d\d-\d\d$/, '');

/** Returns `headers` with `betas` added to `anthropic-beta`. A version of a feature that `headers` names is kept. */
export function addBetaHeader(
  headers: Readonly<Record<string, string | undefined>>,
  betas: readonly string[],
): Record<string, string | undefined> {
  const name = Object.keys(headers).findLast((key) => key.toLowerCase() === 'anthropic-beta') ?? 'anthropic-beta';
  const ownBetas = headers[name]?.match(/[^\s,]+/g) ?? [];
  const betasByFeature = new Map([...betas, ...ownBetas].map((beta) => [stripDate(beta), beta]));
  return { ...headers, [name]: [...betasByFeature.values()].join() };
}

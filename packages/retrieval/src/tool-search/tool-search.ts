import { type AnyTool, type Embedder, type RunCallback, type RunState, type ToolSource, tool } from '@keelson/core';
import {
  assertConfig,
  createDispatcher,
  isToolSource,
  listDispatchTargets,
  validateEmbedderOption,
  validateOptionNames,
} from '@keelson/core/extend';
import { ToolRanker } from './rank-tools.ts';

export interface ToolSearchOptions {
  /** Makes the search hybrid. Tools are embedded at the first search, and that run is charged for them. */
  readonly embedder?: Embedder;
}

export type ToolCatalog<Context = unknown> = ToolSource | readonly (AnyTool<Context> | ToolSource)[];

const RESULT_COUNT = 5;
const MAX_QUERY_CHARS = 2000;

const QUERY_SCHEMA = {
  type: 'object',
  properties: { query: { type: 'string', description: 'What the tool must do, in a few words, or its name' } },
  required: ['query'],
};

const createCallTool = (tools: readonly AnyTool<never>[], sourceTools?: readonly AnyTool[]) =>
  createDispatcher({
    name: 'call_tool',
    description: 'Calls a tool that search_tools returned. arguments must match its inputSchema.',
    tools,
    sourceTools,
  });

const createSearchTool = (ranker: ToolRanker) =>
  tool<object, { query: string }>({
    name: 'search_tools',
    description:
      'Finds tools for a task. Many tools are available only this way, so search before you conclude that you cannot do something. Run one with call_tool.',
    inputSchema: QUERY_SCHEMA,
    idempotent: true,
    // A truncated schema would be useless.
    maxResultChars: Number.MAX_SAFE_INTEGER,
    async execute({ query }, context) {
      const ranked = await ranker.rankTools(listDispatchTargets(context), query.slice(0, MAX_QUERY_CHARS), context);
      return ranked.slice(0, RESULT_COUNT);
    },
  });

function listCatalogItems<Context>(catalog: ToolCatalog<Context>): readonly (AnyTool<Context> | ToolSource)[] {
  assertConfig(
    Array.isArray(catalog) || isToolSource(catalog),
    'toolSearch() needs a list of tools, a source such as mcp(), or a function of the run that returns one.',
  );
  return isToolSource(catalog) ? [catalog] : catalog;
}

/**
 * Gives an agent any number of tools behind two that never change, `search_tools` and `call_tool`, so that prompt
 * caches stay valid. Validation, guards, approvals, events and traces see the real tool.
 *
 * @example Agent.builder().use(toolSearch([...localTools, mcpServers]))
 */
export function toolSearch<Context = unknown>(
  catalog: ToolCatalog<Context> | RunCallback<ToolCatalog<Context>, Context>,
  options: ToolSearchOptions = {},
): { readonly tools: readonly AnyTool<Context>[] | RunCallback<readonly AnyTool<Context>[], Context> } {
  validateOptionNames('toolSearch()', options, ['embedder']);
  validateEmbedderOption('toolSearch()', options.embedder);
  const searchTool = createSearchTool(new ToolRanker(options.embedder));
  if (typeof catalog !== 'function' && !listCatalogItems(catalog).some(isToolSource))
    return { tools: [searchTool, createCallTool(catalog as readonly AnyTool<Context>[])] };

  // The same objects are returned until the catalog changes, so that the agent reuses its registry.
  let last: { targets: readonly AnyTool<Context>[]; tools: readonly AnyTool<Context>[] } | undefined;
  async function resolveTools(run: RunState<Context>): Promise<readonly AnyTool<Context>[]> {
    const items = listCatalogItems(typeof catalog === 'function' ? await catalog(run) : catalog);
    const sourceTools = (await Promise.all(items.filter(isToolSource).map((source) => source.tools(run)))).flat();
    const ownTools = items.filter((item): item is AnyTool<Context> => !isToolSource(item));
    const targets = [...ownTools, ...sourceTools];
    if (last?.targets.length !== targets.length || last.targets.some((target, index) => target !== targets[index]))
      last = { targets, tools: [searchTool, createCallTool(ownTools, sourceTools)] };
    return last.tools;
  }
  return { tools: resolveTools };
}

import type { KnowledgeBase, SearchOptions } from '@keelson/retrieval';
import { HttpError } from '@keelson/server/extend';
import type { RouteInput, StudioRoute } from '../http/route.ts';
import type { Project } from '../project/project.ts';
import type { SearchResult } from '../protocol/tools.ts';

const isKnowledgeBase = (value: unknown): value is KnowledgeBase =>
  ['search', 'upsert', 'asTool'].every((method) => typeof Object(value)[method] === 'function');

const findKnowledgeBases = ({ exports }: Project) =>
  new Map(Object.entries(exports).filter((entry): entry is [string, KnowledgeBase] => isKnowledgeBase(entry[1])));

async function searchKnowledgeBase({ project, request, readBody }: RouteInput): Promise<SearchResult> {
  const { knowledgeBase: name, query, ...options } = await readBody();
  const knowledgeBase = findKnowledgeBases(project).get(name as string);
  if (!knowledgeBase)
    throw new HttpError(404, 'not_found', `The project exports no knowledge base ${JSON.stringify(name)}.`);
  const { formatCitation } = await import('@keelson/retrieval');
  const startedAt = performance.now();
  const hits = await knowledgeBase.search(query as string, { ...(options as SearchOptions), signal: request.signal });
  const durationMs = performance.now() - startedAt;
  return { hits: hits.map((hit) => ({ ...hit, citation: formatCitation(hit) })), durationMs };
}

export const KNOWLEDGE_ROUTES: readonly StudioRoute[] = [
  ['GET', /\/api\/knowledge$/, async ({ project }) => ({ knowledgeBases: [...findKnowledgeBases(project).keys()] })],
  ['POST', /\/api\/knowledge\/search$/, searchKnowledgeBase],
];

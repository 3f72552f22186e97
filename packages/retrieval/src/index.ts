export { inMemoryIndex } from './indexes/in-memory.ts';
export type * from './indexes/search-index.ts';
export {
  type KnowledgeBase,
  type KnowledgeBaseOptions,
  type KnowledgeDocument,
  knowledgeBase,
  type SearchOptions,
} from './knowledge/knowledge-base.ts';
export { formatCitation, type SearchToolOptions } from './knowledge/search-tool.ts';
export type * from './knowledge/sync-types.ts';
export {
  type LongTermMemory,
  type LongTermMemoryOptions,
  longTermMemory,
  type MemoryScope,
} from './long-term-memory/long-term-memory.ts';
export type { MemoryEntry } from './long-term-memory/memory-store.ts';
export type { Hit } from './search/collection.ts';
export { type SkillsOptions, skills } from './skills/skills.ts';
export { type ToolCatalog, type ToolSearchOptions, toolSearch } from './tool-search/tool-search.ts';

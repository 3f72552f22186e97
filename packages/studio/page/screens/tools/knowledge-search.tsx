import type { Json } from '@keelson/core';
import { Search, SearchX } from 'lucide-react';
import { useState } from 'react';
import type { SearchResult } from '../../../src/protocol/tools.ts';
import { requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { SchemaForm } from '../../schema-form/schema-form.tsx';
import { formatDuration, formatPlural } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { EmptyState, Notice } from '../../ui/states.tsx';
import { PassageList } from './passages.tsx';

const SEARCH_SCHEMA = {
  type: 'object',
  properties: {
    query: { type: 'string', title: 'Query' },
    limit: { type: 'integer', title: 'Limit', minimum: 1, maximum: 1000, default: 5 },
    filter: {
      type: 'object',
      title: 'Filter',
      description: 'Metadata that a document must have, as in { "tenant": "acme" }',
    },
  },
  required: ['query'],
  additionalProperties: false,
};

function SearchHits({ hits, durationMs }: SearchResult) {
  const passages = hits.map(({ citation, ...hit }) => ({ ...hit, title: citation, url: String(hit.metadata.url) }));
  const summary = (
    <span className="muted small" role="status">
      {formatPlural(hits.length, 'hit')} in {formatDuration(durationMs)}
    </span>
  );
  return (
    <Card title="Hits" actions={summary}>
      {hits.length > 0 ? (
        <PassageList passages={passages} />
      ) : (
        <EmptyState icon={SearchX} tone="neutral" title="No passage matches">
          Try other words, or remove the filter.
        </EmptyState>
      )}
    </Card>
  );
}

export function KnowledgeSearch({ name }: { name: string }) {
  const { isReadOnly } = useProject();
  const [result, setResult] = useState<SearchResult>();
  async function search(values: Json) {
    setResult(undefined);
    setResult(await requestJson('knowledge/search', { body: { ...(values as object), knowledgeBase: name } }));
  }
  return (
    <>
      <div className="stack-tight">
        <h2 className="tool-name">{name}</h2>
        <p className="muted">Searches the knowledge base directly, without an agent's filter or guards.</p>
      </div>
      {isReadOnly ? (
        <Notice>This studio is read-only, so it runs no search.</Notice>
      ) : (
        <div className="tool-columns">
          <Card title="Search">
            <SchemaForm
              schema={SEARCH_SCHEMA}
              label="Search"
              submitLabel="Search"
              submitIcon={Search}
              onSubmit={search}
            />
          </Card>
          {result && <SearchHits {...result} />}
        </div>
      )}
    </>
  );
}

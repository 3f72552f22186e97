import './tools.css';
import { useQuery } from '@tanstack/react-query';
import { Wrench } from 'lucide-react';
import { useState } from 'react';
import { Navigate, useMatch, useNavigate } from 'react-router';
import type { ToolList } from '../../../src/protocol/tools.ts';
import { encodePath, requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { useApiQuery } from '../../api/queries.ts';
import { SearchField, SelectField } from '../../ui/fields.tsx';
import { formatCount } from '../../ui/format.ts';
import { Card, ListLink, Screen, SplitView } from '../../ui/layout.tsx';
import { EmptyState, Notice, QueryView } from '../../ui/states.tsx';
import { KnowledgeSearch } from './knowledge-search.tsx';
import { ToolDetails } from './tool-details.tsx';
import { useToolContext } from './use-tool-context.tsx';

const MAX_LISTED_TOOLS = 200;
const MIN_TOOLS_FOR_SEARCH = 8;

/** A read-only studio runs none of the application's code, so it lists only the fixed tools. */
function useToolList(agent: string | undefined, context: unknown) {
  const { isReadOnly } = useProject();
  return useQuery<ToolList>({
    queryKey: ['tools', agent, context],
    queryFn: async ({ signal }) =>
      agent === undefined
        ? { tools: [] }
        : requestJson('tools', { query: { agent }, body: isReadOnly ? undefined : { context }, signal }),
    placeholderData: (previous, query) => (query?.queryKey[1] === agent ? previous : undefined),
    refetchOnWindowFocus: false,
  });
}

export default function ToolsScreen() {
  const { agents, isReadOnly } = useProject();
  const navigate = useNavigate();
  const params = useMatch('/tools/agents/:agent/:tool?')?.params;
  const knowledgeBase = useMatch('/tools/knowledge/:name')?.params.name;
  const agent = params?.agent ?? (agents.find(({ tools }) => tools.length > 0) ?? agents[0])?.name;
  const [search, setSearch] = useState('');
  const context = useToolContext();
  const query = useToolList(agent, context.committed);
  const knowledgeBases = useApiQuery<{ knowledgeBases: string[] }>('knowledge').data?.knowledgeBases ?? [];

  if (agent === undefined && knowledgeBases.length === 0) {
    return (
      <Screen title="Tools">
        <EmptyState icon={Wrench} title="No tools">
          Open a module that exports agents or knowledge bases, as in <code>keelson studio agents.ts</code>.
        </EmptyState>
      </Screen>
    );
  }
  const tools = query.data?.tools ?? [];
  const matches = tools.filter(({ name, description }) =>
    `${name} ${description}`.toLowerCase().includes(search.toLowerCase()),
  );
  const getToolPath = (name: string) => encodePath`/tools/agents/${agent ?? ''}/${name}`;

  function renderTool({ error }: ToolList) {
    const tool = tools.find(({ name }) => name === params?.tool);
    if (!params?.tool && tools[0]) return <Navigate to={getToolPath(tools[0].name)} replace />;
    const contextField = <Card>{context.field}</Card>;
    return (
      <>
        {error && (
          <Notice tone="warning">
            The tools that depend on a run are not listed. They may need a context. {error}
          </Notice>
        )}
        {tool && agent ? (
          <ToolDetails
            key={JSON.stringify([agent, tool.name, tool.inputSchema])}
            {...{ agent, tool, contextField }}
            getContext={context.getContext}
          />
        ) : (
          <EmptyState
            icon={Wrench}
            title={`${agent} has no ${params?.tool ? `tool ${params.tool}` : 'tools'}`}
            action={!isReadOnly && <div className="tool-context">{contextField}</div>}
          >
            {agents.length > 1 && 'Select another agent above. '}Tools that depend on a context are listed once you
            enter one.
          </EmptyState>
        )}
      </>
    );
  }

  const list = (
    <>
      {tools.length >= MIN_TOOLS_FOR_SEARCH && (
        <SearchField label="Search tools" value={search} onChange={({ target }) => setSearch(target.value)} />
      )}
      {agent && <p className="list-heading section-label truncate">Tools of {agent}</p>}
      {query.data && agent && matches.length === 0 && <p className="list-note muted small">None</p>}
      {matches.slice(0, MAX_LISTED_TOOLS).map(({ name, description }) => (
        <ListLink
          key={name}
          to={getToolPath(name)}
          isCurrent={name === params?.tool}
          title={name}
          detail={description}
        />
      ))}
      {matches.length > MAX_LISTED_TOOLS && (
        <p className="list-note muted small">
          Search to find the other {formatCount(matches.length - MAX_LISTED_TOOLS)}
        </p>
      )}
      {knowledgeBases.length > 0 && <p className="list-heading section-label">Knowledge bases</p>}
      {knowledgeBases.map((name) => (
        <ListLink
          key={name}
          to={encodePath`/tools/knowledge/${name}`}
          isCurrent={name === knowledgeBase}
          title={name}
        />
      ))}
    </>
  );
  const agentField = agents.length > 1 && (
    <SelectField
      label="Agent"
      isLabelHidden
      value={agent}
      onChange={({ target }) => navigate(encodePath`/tools/agents/${target.value}`)}
    >
      {agents.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </SelectField>
  );
  const searchedBase = knowledgeBase ?? (agent === undefined ? knowledgeBases[0] : undefined);
  return (
    <Screen
      title="Tools"
      description="Call a tool without a model, or try a knowledge search"
      actions={agentField}
      layout="fill"
    >
      <SplitView label="Tools and knowledge bases" list={list}>
        {searchedBase ? (
          <KnowledgeSearch key={searchedBase} name={searchedBase} />
        ) : (
          <QueryView query={query}>{renderTool}</QueryView>
        )}
      </SplitView>
    </Screen>
  );
}

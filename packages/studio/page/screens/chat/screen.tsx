import './chat.css';
import { ListTree, MessageSquare, Plus } from 'lucide-react';
import { useMemo } from 'react';
import { Navigate, Route, Routes, useLocation, useNavigate, useSearchParams } from 'react-router';
import { v4 as uuid } from 'uuid';
import type { AgentInfo, SessionPage, SessionQuery } from '../../../src/protocol/api.ts';
import { formatQuery } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { useApiQuery } from '../../api/queries.ts';
import { getChatPath, getSessionPath, isCrewSession, useRoutedSession, useStartedRuns } from '../../api/sessions.ts';
import { Transcript } from '../../conversation/transcript.tsx';
import type { TurnItem } from '../../conversation/turns.ts';
import { type LoadedSession, useLiveSession } from '../../conversation/use-live-session.ts';
import { Badge } from '../../ui/badge.tsx';
import { CopyButton, LinkButton } from '../../ui/button.tsx';
import { SelectField } from '../../ui/fields.tsx';
import { ListLink, Screen } from '../../ui/layout.tsx';
import { RelativeTime } from '../../ui/relative-time.tsx';
import { EmptyState, QueryView } from '../../ui/states.tsx';
import { Composer } from './composer.tsx';

const MAX_LISTED_TOOLS = 12;

const renderActions = ({ message }: TurnItem) =>
  message.role === 'assistant' && message.content && <CopyButton text={message.content} label="Copy the response" />;

function RecentChats({ current: { id: currentId, store } }: { current: SessionQuery }) {
  const { data } = useApiQuery<SessionPage>('sessions', { store, limit: 50 }, { refetchInterval: 5000 });
  const sessions = data?.sessions.filter((session) => !isCrewSession(session));
  return (
    <nav className="split-list recent-chats" aria-label="Recent sessions">
      <p className="section-label">Recent</p>
      {sessions?.length === 0 && <p className="muted small">No recent chats.</p>}
      {sessions?.map(({ id, title, agent, updatedAt, isRunning }) => (
        <ListLink
          key={id}
          to={getChatPath({ id, store })}
          isCurrent={id === currentId}
          title={title || id}
          detail={
            <>
              {agent && `${agent} · `}
              {isRunning ? 'running' : updatedAt > 0 && <RelativeTime time={updatedAt} />}
            </>
          }
        />
      ))}
    </nav>
  );
}

function AgentIntroduction({ agent: { name, system, tools } }: { agent: AgentInfo }) {
  const toolBadges = (
    <div className="row agent-tools">
      {tools.slice(0, MAX_LISTED_TOOLS).map((tool) => (
        <Badge key={tool.name}>{tool.name}</Badge>
      ))}
      {tools.length > MAX_LISTED_TOOLS && <Badge>{tools.length - MAX_LISTED_TOOLS} more</Badge>}
    </div>
  );
  return (
    <EmptyState icon={MessageSquare} title={`Chat with ${name}`} action={toolBadges}>
      {system && (system.length > 240 ? `${system.slice(0, 240)}…` : system)}
    </EmptyState>
  );
}

function Conversation({ session, agent }: { session: LoadedSession; agent: AgentInfo | undefined }) {
  const isEmpty = useStartedRuns(session.query).length === 0 && session.messageCount === 0;
  return (
    <>
      <Transcript label="Conversation" session={session} renderActions={renderActions}>
        {isEmpty && agent && <AgentIntroduction agent={agent} />}
      </Transcript>
      {session.details.canRun && agent && <Composer session={session} agent={agent.name} />}
    </>
  );
}

function Chat() {
  const { agents, stores } = useProject();
  const query = useRoutedSession();
  const live = useLiveSession(query);
  const navigate = useNavigate();
  const requestedAgent = useSearchParams()[0].get('agent');
  const hasMessages = Boolean(live.data?.messageCount);
  const storeAgents = agents.filter(({ store }) => store === (query.store ?? stores[0]?.id));
  const agent = storeAgents.find(({ name }) => name === (requestedAgent ?? live.data?.details.agent)) ?? storeAgents[0];

  function selectAgent(name: string) {
    const store = stores.length > 1 ? agents.find((each) => each.name === name)?.store : undefined;
    navigate(getChatPath({ id: query.id, store }, { agent: name }), { replace: true });
  }

  const actions = (
    <>
      <SelectField label="Agent" isLabelHidden value={agent?.name} onChange={({ target }) => selectAgent(target.value)}>
        {(hasMessages ? storeAgents : agents).map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </SelectField>
      {hasMessages && (
        <LinkButton icon={ListTree} to={getSessionPath(query)}>
          Inspect
        </LinkButton>
      )}
      <LinkButton icon={Plus} to={`/chat${formatQuery({ agent: agent?.name })}`}>
        New chat
      </LinkButton>
    </>
  );
  return (
    <Screen title={live.data?.details.title || 'Chat'} description={agent?.model} actions={actions} layout="fill">
      <div className="chat">
        <RecentChats current={query} />
        <div className="chat-main">
          <QueryView query={live}>
            {(session) => <Conversation key={query.id} session={session} agent={agent} />}
          </QueryView>
        </div>
      </div>
    </Screen>
  );
}

/** A chat has its address before its first message. The store has no trace of it until then. */
function NewChat() {
  const { agents, stores } = useProject();
  const requestedAgent = useSearchParams()[0].get('agent');
  const agent = agents.find(({ name }) => name === requestedAgent) ?? agents[0];
  const { key } = useLocation();
  const id = useMemo(() => uuid(), [key]);
  const store = stores.length > 1 ? agent?.store : undefined;
  return <Navigate to={getChatPath({ id, store }, { agent: agent?.name })} replace />;
}

export default function ChatScreen() {
  const { agents, isReadOnly } = useProject();
  if (isReadOnly || agents.length === 0)
    return (
      <Screen title="Chat">
        <EmptyState
          icon={MessageSquare}
          title={isReadOnly ? 'This studio is read-only' : 'This project has no agent'}
          action={<LinkButton to="/sessions">Browse sessions</LinkButton>}
        >
          To chat, start the studio with a module that exports an agent: <code>keelson studio agents.ts</code>
        </EmptyState>
      </Screen>
    );
  return (
    <Routes>
      <Route index element={<NewChat />} />
      <Route path=":id" element={<Chat />} />
    </Routes>
  );
}

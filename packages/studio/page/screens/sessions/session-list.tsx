import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { ChevronRight, ChevronsLeft, ListTree, SearchX } from 'lucide-react';
import { useEffect, useState } from 'react';
import { useNavigate } from 'react-router';
import type { SessionPage, SessionQuery, SessionSummary } from '../../../src/protocol/api.ts';
import { requestJson } from '../../api/client.ts';
import { useProject } from '../../api/project.ts';
import { isCrewSession } from '../../api/sessions.ts';
import { useInbox } from '../../decisions/inbox.ts';
import { Badge } from '../../ui/badge.tsx';
import { LinkButton, Spinner } from '../../ui/button.tsx';
import { SearchField, SelectField } from '../../ui/fields.tsx';
import { formatCount } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { RelativeTime } from '../../ui/relative-time.tsx';
import { EmptyState, ErrorNotice, QueryView } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { useSearchParameters } from './search-parameters.ts';

const PAGE_SIZE = 50;
const SEARCH_DELAY_MS = 200;

export const SessionStatus = ({ isRunning, isWaiting }: { isRunning: boolean; isWaiting: boolean }) =>
  isRunning ? <Badge tone="accent">Running</Badge> : isWaiting && <Badge tone="warning">Waiting</Badge>;

/** A search gets short pages from the server. They are requested until they fill one page of the list. */
function useSessionPage({ store, search, cursor }: Record<string, string | undefined>) {
  const query = useInfiniteQuery({
    queryKey: ['session-list', store, search, cursor],
    queryFn: ({ pageParam, signal }) =>
      requestJson<SessionPage>('sessions', { query: { store, search, cursor: pageParam, limit: PAGE_SIZE }, signal }),
    initialPageParam: cursor,
    getNextPageParam: (page) => page.cursor,
    select: ({ pages }) => ({ sessions: pages.flatMap((page) => page.sessions), nextCursor: pages.at(-1)?.cursor }),
    refetchInterval: search ? false : 2000,
    placeholderData: keepPreviousData,
  });
  const { data, error, isFetching, isPlaceholderData, fetchNextPage } = query;
  const isPartial = !error && data?.nextCursor !== undefined && data.sessions.length < PAGE_SIZE;
  const nextCursor = isPartial && !isFetching ? data.nextCursor : undefined;
  useEffect(() => {
    if (nextCursor !== undefined) void fetchNextPage();
  }, [nextCursor, fetchNextPage]);
  return { query, isSearching: isPartial || isPlaceholderData };
}

function SessionSearch() {
  const { parameters, getPathWith } = useSearchParameters();
  const navigate = useNavigate();
  // Set only between a keystroke and the update of the address.
  const [typedText, setTypedText] = useState<string>();
  useEffect(() => {
    if (typedText === undefined) return;
    const timer = setTimeout(() => {
      navigate(getPathWith({ search: typedText || undefined, cursor: undefined }), { replace: true });
      setTypedText(undefined);
    }, SEARCH_DELAY_MS);
    return () => clearTimeout(timer);
  }, [typedText, navigate, getPathWith]);
  return (
    <SearchField
      label="Search sessions"
      value={typedText ?? parameters.search ?? ''}
      onChange={({ target }) => setTypedText(target.value)}
    />
  );
}

export function SessionList({
  getLink,
  canSelectStore,
}: {
  getLink: (session: SessionQuery) => string;
  canSelectStore?: boolean;
}) {
  const { stores, agents, isReadOnly } = useProject();
  const { parameters, getPathWith } = useSearchParameters();
  const { store, search, cursor } = parameters;
  const { query, isSearching } = useSessionPage(parameters);
  const navigate = useNavigate();
  const storeId = store ?? stores[0]?.id;
  const waitingIds = new Set(
    useInbox(5000).data?.items.map(
      ({ source }) => source.type === 'session' && source.store === storeId && source.sessionId,
    ),
  );

  const columns: Column<SessionSummary>[] = [
    {
      header: 'Session',
      render: ({ id, title }) => (
        <span className="session-name">
          <span className="truncate">{title || 'Untitled'}</span>
          <span className="muted mono truncate">{id}</span>
        </span>
      ),
    },
    {
      header: 'Status',
      render: ({ id, isRunning }) => <SessionStatus isRunning={isRunning} isWaiting={waitingIds.has(id)} />,
    },
    {
      header: 'Agent',
      render: (session) => session.agent ?? (isCrewSession(session) ? <Badge tone="info">Crew</Badge> : '–'),
    },
    { header: 'Messages', isNumeric: true, render: ({ messageCount }) => formatCount(messageCount) },
    {
      header: 'Updated',
      isNumeric: true,
      render: ({ updatedAt }) => (updatedAt ? <RelativeTime time={updatedAt} /> : '–'),
    },
  ];
  const emptyState = search ? (
    <EmptyState icon={SearchX} title="No session matches">
      Nothing was found for “{search}”.
    </EmptyState>
  ) : (
    <EmptyState
      icon={ListTree}
      title={cursor ? 'No older sessions' : 'No sessions yet'}
      action={!isReadOnly && agents.length > 0 && <LinkButton to="/chat">Start a chat</LinkButton>}
    >
      Sessions appear here as soon as any process writes them to this store.
    </EmptyState>
  );
  return (
    <>
      <div className="row">
        <SessionSearch />
        {canSelectStore && stores.length > 1 && (
          <SelectField
            label="Store"
            isLabelHidden
            value={storeId}
            onChange={({ target }) => navigate(getPathWith({ store: target.value, cursor: undefined }))}
          >
            {stores.map(({ id }) => (
              <option key={id}>{id}</option>
            ))}
          </SelectField>
        )}
        <span className="row muted small" role="status">
          {isSearching && (
            <>
              <Spinner />
              {search ? 'Searching…' : 'Loading…'}
            </>
          )}
        </span>
        <nav className="row push-right" aria-label="Pages">
          {cursor && (
            <LinkButton icon={ChevronsLeft} to={getPathWith({ cursor: undefined })}>
              Newest
            </LinkButton>
          )}
          {!isSearching && query.data?.nextCursor && (
            <LinkButton to={getPathWith({ cursor: query.data.nextCursor })}>
              Older
              <ChevronRight />
            </LinkButton>
          )}
        </nav>
      </div>
      {query.data && <ErrorNotice error={query.error} />}
      <QueryView query={query}>
        {({ sessions }) =>
          sessions.length === 0 ? (
            !isSearching && emptyState
          ) : (
            <div className="session-table">
              <Card isFlush>
                <Table
                  label="Sessions"
                  columns={columns}
                  rows={sessions}
                  getKey={({ id }) => id}
                  getLink={({ id }) => getLink({ id, store })}
                />
              </Card>
            </div>
          )
        }
      </QueryView>
    </>
  );
}

import { SearchX } from 'lucide-react';
import { useCallback, useState } from 'react';
import { formatQuery } from '../../api/client.ts';
import { getSessionPath, useRoutedSession } from '../../api/sessions.ts';
import type { Turn, TurnItem } from '../../conversation/turns.ts';
import { type LoadedSession, useLiveSession } from '../../conversation/use-live-session.ts';
import { Screen } from '../../ui/layout.tsx';
import { EmptyState, QueryView } from '../../ui/states.tsx';
import { type MessageAction, MessageActionButtons, MessageActionDialog } from './message-actions.tsx';
import { parsePosition, useSearchParameters } from './search-parameters.ts';
import { SessionActions } from './session-actions.tsx';
import { SessionSummary } from './session-summary.tsx';
import { SpanInspector } from './span-inspector.tsx';
import { TracedTranscript } from './traced-transcript.tsx';
import { useLoadedTraces } from './traces.ts';

function SessionContent({ session, at }: { session: LoadedSession; at: number | undefined }) {
  const { query, details } = session;
  const { run: runId, ...parameters } = useSearchParameters().parameters;
  const [position = 0, spanIndex = 0] = [parsePosition(parameters.position), parsePosition(parameters.span)];
  const traces = useLoadedTraces(session);
  const [action, setAction] = useState<MessageAction>();
  const renderActions = useCallback(
    (item: TurnItem, turn: Turn) => <MessageActionButtons item={item} turn={turn} onSelect={setAction} />,
    [],
  );
  return (
    <div className="session" data-has-selection={runId !== undefined}>
      <TracedTranscript
        label="Conversation"
        session={session}
        at={at}
        runs={traces.runs}
        selectedRunId={runId}
        selectedSpanIndex={spanIndex}
        renderActions={details.canRun ? renderActions : undefined}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scroll container must be reachable by keyboard. */}
      <section key={`${runId}:${spanIndex}`} className="inspector stack" aria-label="Inspector" tabIndex={0}>
        {runId ? (
          <SpanInspector
            address={{ session: query, position, runId, spanIndex }}
            closePath={getSessionPath(query, { at })}
          />
        ) : (
          <SessionSummary session={session} traces={traces} />
        )}
      </section>
      {action && <MessageActionDialog session={session} action={action} onClose={() => setAction(undefined)} />}
    </div>
  );
}

export function SessionView() {
  const query = useRoutedSession();
  const at = parsePosition(useSearchParameters().parameters.at);
  const live = useLiveSession(query, at);
  const session = live.data?.messageCount ? live.data : undefined;
  return (
    <Screen
      title={live.data?.details.title || query.id}
      parent={{ label: 'Sessions', to: `/sessions${formatQuery({ store: query.store })}` }}
      actions={session && <SessionActions session={session} />}
      layout="fill"
    >
      <QueryView query={live}>
        {() =>
          session ? (
            <SessionContent session={session} at={at} />
          ) : (
            <EmptyState icon={SearchX} title="This session has no messages">
              It was deleted, has not started yet, or is in another store.
            </EmptyState>
          )
        }
      </QueryView>
    </Screen>
  );
}

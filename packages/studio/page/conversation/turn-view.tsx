import { collectTurnSources } from '@keelson/core/extend';
import { memo, type ReactNode, useEffect } from 'react';
import { Link } from 'react-router';
import type { InboxItem, MessagePage, SessionQuery } from '../../src/protocol/api.ts';
import { useApiQuery } from '../api/queries.ts';
import { getSessionPath } from '../api/sessions.ts';
import { getSuspension } from '../decisions/inbox.ts';
import { QueryView } from '../ui/states.tsx';
import { SourceList } from './attachments.tsx';
import { MessageView } from './message.tsx';
import type { Draft } from './session-state.ts';
import type { CallState } from './tool-call.tsx';
import { groupTurns, type Turn, type TurnItem } from './turns.ts';

export interface TurnRenderers {
  /** These must be memoized, or every turn is rendered again for each delta. */
  renderActions?: (item: TurnItem, turn: Turn) => ReactNode;
  renderFooter?: (turn: Turn) => ReactNode;
}

interface TurnViewProps extends TurnRenderers {
  turn: Turn;
  store: string | undefined;
  pendingItems?: readonly InboxItem[];
  /** The state of the calls that have no result and do not wait. */
  openCallState?: CallState;
  draft?: Draft;
}

/** The draft takes the position and so the key of the message that will replace it, which keeps its rendered chunks. */
function getDraftItems({ text, reasoning, toolInputs }: Draft, position: number): TurnItem[] {
  if (!text && !reasoning && toolInputs.size === 0) return [];
  const toolCalls = Array.from(toolInputs, ([id, { name, arguments: values }]) => ({ id, name, arguments: values }));
  return [{ position, message: { role: 'assistant', content: text, reasoning, toolCalls }, results: new Map() }];
}

export const TurnView = memo((props: TurnViewProps) => {
  const { turn, store, pendingItems = [], openCallState = 'interrupted', draft, renderActions, renderFooter } = props;
  const suspensions = pendingItems.map(getSuspension);
  const sources = collectTurnSources(turn.items.flatMap(({ message, results }) => [message, ...results.values()]));
  return (
    <div className="turn">
      {[...turn.items, ...(draft ? getDraftItems(draft, turn.end) : [])].map((item) => {
        const { position, message } = item;
        const isStreaming = position === turn.end;
        const isWaiting = (index: number) =>
          suspensions.some((each) => each.position === position && each.index === index);
        return (
          <div key={position} className="message stack-tight" data-role={message.role} data-position={position}>
            <MessageView
              item={item}
              isStreaming={isStreaming}
              getCallState={(index) => (isWaiting(index) ? 'waiting' : openCallState)}
              activities={draft?.activities}
              renderSubagentLog={(id, isRunning) => <SubagentLog session={{ id, store }} isRunning={isRunning} />}
            />
            {!isStreaming && renderActions && <div className="message-actions">{renderActions(item, turn)}</div>}
          </div>
        );
      })}
      <SourceList sources={sources} />
      {renderFooter?.(turn)}
    </div>
  );
});

function SubagentLog({ session, isRunning }: { session: SessionQuery; isRunning: boolean }) {
  const query = useApiQuery<MessagePage>('session/messages', { ...session }, { refetchInterval: isRunning && 1000 });
  const { refetch } = query;
  useEffect(() => {
    if (!isRunning) void refetch({ cancelRefetch: false });
  }, [isRunning, refetch]);
  return (
    <>
      <p className="section-label row">
        Conversation of the sub-agent
        <Link className="push-right" to={getSessionPath(session)}>
          Open its session
        </Link>
      </p>
      <div className="subagent-log">
        <QueryView query={query}>
          {({ entries }) =>
            groupTurns(entries).map((turn) => (
              <TurnView
                key={turn.start}
                turn={turn}
                store={session.store}
                openCallState={isRunning ? 'running' : 'interrupted'}
              />
            ))
          }
        </QueryView>
      </div>
    </>
  );
}

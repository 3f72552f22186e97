import './conversation.css';
import { useMutation } from '@tanstack/react-query';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { useStickToBottom } from 'use-stick-to-bottom';
import { PendingItemList } from '../decisions/pending-item.tsx';
import { Button } from '../ui/button.tsx';
import { formatCount } from '../ui/format.ts';
import { ErrorNotice } from '../ui/states.tsx';
import { RunStatus } from './run-status.tsx';
import { type TurnRenderers, TurnView } from './turn-view.tsx';
import { groupTurns } from './turns.ts';
import type { LoadedSession } from './use-live-session.ts';

function LoadPageButton(props: {
  direction: 'earlier' | 'later';
  remainingCount: number;
  onLoad: () => Promise<void>;
}) {
  const { direction, remainingCount, onLoad } = props;
  const load = useMutation({ mutationFn: onLoad });
  if (remainingCount <= 0) return null;
  return (
    <div className="page-loader stack-tight">
      <Button
        size="small"
        icon={direction === 'earlier' ? ArrowUp : ArrowDown}
        isPending={load.isPending}
        onClick={() => load.mutate()}
      >
        Load {direction} messages ({formatCount(remainingCount)})
      </Button>
      <ErrorNotice error={load.error} />
    </div>
  );
}

interface TranscriptProps extends TurnRenderers {
  label: string;
  session: LoadedSession;
  /** Whether it opens at its first loaded message instead of its last. */
  startsAtTop?: boolean;
  /** Shown above the messages. */
  children?: ReactNode;
}

/** The loaded messages of a session, what is being streamed, and what waits for a decision. */
export function Transcript({ label, session, startsAtTop, children, ...renderers }: TranscriptProps) {
  const { query, details, entries, end, messageCount, isRunning, draft, loadPage } = session;
  const turns = useMemo(() => groupTurns(entries), [entries]);
  const scroller = useStickToBottom({ initial: startsAtTop ? false : 'instant', resize: 'instant' });
  const hasLastMessage = end >= messageCount;
  const openCallState = hasLastMessage ? (isRunning ? 'running' : 'interrupted') : 'unloaded';

  /** Keeps the visible messages where they are. Browsers do not anchor the scroll position at the very top. */
  async function loadEarlierPage() {
    scroller.stopScroll();
    const viewport = scroller.scrollRef.current as HTMLElement;
    const distanceToEnd = viewport.scrollHeight - viewport.scrollTop;
    await loadPage('earlier');
    requestAnimationFrame(() => viewport.scrollTo({ top: viewport.scrollHeight - distanceToEnd }));
  }

  function loadLaterPage() {
    scroller.stopScroll();
    return loadPage('later');
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a scroll container must be reachable by keyboard.
    <section className="transcript" ref={scroller.scrollRef} aria-label={label} aria-busy={isRunning} tabIndex={0}>
      <div
        className="transcript-content"
        ref={scroller.contentRef}
        // Expanding a call must not scroll it out of view.
        onClickCapture={({ target }) => (target as Element).closest('summary') && !isRunning && scroller.stopScroll()}
      >
        {children}
        <LoadPageButton direction="earlier" remainingCount={entries[0]?.position ?? end} onLoad={loadEarlierPage} />
        {turns.map((turn) => (
          <TurnView
            key={turn.start}
            turn={turn}
            store={query.store}
            pendingItems={details.pendingItems}
            {...(turn.end === end && { openCallState, draft: hasLastMessage ? draft : undefined })}
            {...renderers}
          />
        ))}
        <LoadPageButton direction="later" remainingCount={messageCount - end} onLoad={loadLaterPage} />
        {hasLastMessage && <PendingItemList items={details.pendingItems} />}
        {hasLastMessage && <RunStatus session={session} onStart={scroller.scrollToBottom} />}
      </div>
    </section>
  );
}

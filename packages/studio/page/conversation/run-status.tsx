import { Play } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { SendMessageBody } from '../../src/protocol/api.ts';
import type { ApiError } from '../api/client.ts';
import { useStartedRuns, useStartRun } from '../api/sessions.ts';
import { useRunOptions } from '../decisions/run-options.tsx';
import { Button, Spinner } from '../ui/button.tsx';
import { ErrorNotice, Notice } from '../ui/states.tsx';
import { UserMessageView } from './message.tsx';
import type { LoadedSession } from './use-live-session.ts';

/** The last message is stored a moment before the events say that the turn runs, or that it waits. */
const UNFINISHED_NOTICE_DELAY_MS = 500;

function UnfinishedNotice({ session: { query, details, messageCount } }: { session: LoadedSession }) {
  const [isVisible, setIsVisible] = useState(false);
  const startRun = useStartRun();
  const runOptions = useRunOptions(details);
  useEffect(() => {
    const timer = setTimeout(() => setIsVisible(true), UNFINISHED_NOTICE_DELAY_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!isVisible) return null;
  const action = details.canRun && (
    <Button
      size="small"
      icon={Play}
      disabled={!runOptions.isValid}
      onClick={() => startRun.mutate({ session: query, body: runOptions.body, messageCount })}
    >
      Resume
    </Button>
  );
  return (
    <div className="stack-tight">
      <Notice action={action}>This turn has no final response.</Notice>
      {details.canRun && runOptions.fields}
    </div>
  );
}

/** The end of a transcript: inputs that are not stored yet, and whether the turn runs, failed or is unfinished. */
export function RunStatus({ session, onStart }: { session: LoadedSession; onStart: () => unknown }) {
  const { query, details, entries, messageCount, isRunning, draft, turnError, streamError } = session;
  const runs = useStartedRuns(query);
  // A run's response can arrive before the events that deliver its messages.
  const pendingRuns = runs.filter(
    (run) =>
      run.status === 'pending' ||
      (run.status === 'success' && 'input' in run.body && run.messageCount === messageCount),
  );
  useEffect(() => {
    if (pendingRuns.length > 0) onStart();
  }, [pendingRuns.length, onStart]);

  const unstoredInputs = pendingRuns
    .flatMap(({ body }) => ('input' in body ? (body as SendMessageBody) : []))
    .filter(({ messageId }) => !entries.findLast(({ message }) => message.role === 'user' && message.id === messageId));
  const isBusy = isRunning || pendingRuns.length > 0;
  const lastMessage = entries.at(-1)?.message;
  const isFinished = !lastMessage || (lastMessage.role === 'assistant' && !lastMessage.toolCalls?.length);
  const lastRun = runs.at(-1);
  const isSuperseded = (isFinished || details.pendingItems.length > 0) && lastRun?.messageCount !== messageCount;
  const requestError = isSuperseded ? undefined : (lastRun?.error as ApiError | null);
  const error = isBusy ? undefined : (requestError ?? turnError);
  return (
    <>
      {unstoredInputs.map(({ messageId, input }) => (
        <div key={messageId} className="message stack-tight" data-role="user">
          <UserMessageView message={{ role: 'user', content: input }} />
        </div>
      ))}
      {streamError && <Notice tone="warning">Live updates are interrupted. {streamError.message}</Notice>}
      {isBusy && (
        <p className="row muted small" role="status">
          <Spinner />
          {draft.retryError ? `Retrying after an error: ${draft.retryError.message}` : 'Running…'}
        </p>
      )}
      {error?.code === 'aborted' ? <p className="divider">Stopped</p> : <ErrorNotice error={error} />}
      {!isBusy && !isFinished && details.pendingItems.length === 0 && <UnfinishedNotice session={session} />}
    </>
  );
}

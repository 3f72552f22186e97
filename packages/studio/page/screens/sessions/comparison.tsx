import { Link } from 'react-router';
import type { SessionQuery } from '../../../src/protocol/api.ts';
import { getComparisonPath, getSessionPath, useRoutedSession } from '../../api/sessions.ts';
import { type LoadedSession, useLiveSession } from '../../conversation/use-live-session.ts';
import { Badge } from '../../ui/badge.tsx';
import { Screen } from '../../ui/layout.tsx';
import { QueryView } from '../../ui/states.tsx';
import { parsePosition, useSearchParameters } from './search-parameters.ts';
import { SessionList } from './session-list.tsx';
import { formatTotals } from './session-summary.tsx';
import { TracedTranscript } from './traced-transcript.tsx';
import { useLoadedTraces } from './traces.ts';

interface ColumnProps {
  label: 'Baseline' | 'Candidate';
  at: number;
}

function ColumnContent({ label, at, session }: ColumnProps & { session: LoadedSession }) {
  const { runs } = useLoadedTraces(session);
  const { query, details } = session;
  return (
    <>
      <div className="comparison-header stack-tight">
        <h2 className="inspector-title">
          <Link className="truncate" to={getSessionPath(query)}>
            {details.title || query.id}
          </Link>
          <Badge tone={label === 'Candidate' ? 'info' : 'neutral'}>{label}</Badge>
        </h2>
        <dl className="comparison-totals">
          {Object.entries(formatTotals(runs)).map(([name, value]) => (
            <div key={name}>
              <dt className="muted small">{name}</dt>
              <dd>{runs.length > 0 ? value : '–'}</dd>
            </div>
          ))}
        </dl>
      </div>
      <TracedTranscript label={label} session={session} at={at} runs={runs} />
    </>
  );
}

function Column({ query, ...props }: ColumnProps & { query: SessionQuery }) {
  return (
    <div className="comparison-column">
      <QueryView query={useLiveSession(query, props.at)}>
        {(session) => <ColumnContent {...props} session={session} />}
      </QueryView>
    </div>
  );
}

export function ComparisonView() {
  const baseline = useRoutedSession();
  const { parameters } = useSearchParameters();
  const at = parsePosition(parameters.at) ?? 0;
  const parent = { label: 'Session', to: getSessionPath(baseline) };
  if (parameters.with === undefined)
    return (
      <Screen title="Compare" parent={parent} description={`Select the session to compare with ${baseline.id}`}>
        <SessionList getLink={({ id }) => getComparisonPath(baseline, id)} />
      </Screen>
    );
  return (
    <Screen
      title="Compare"
      parent={parent}
      description={`From message ${at}. The totals cover the loaded turns.`}
      layout="fill"
    >
      <div className="comparison">
        <Column label="Baseline" query={baseline} at={at} />
        <Column label="Candidate" query={{ ...baseline, id: parameters.with }} at={at} />
      </div>
    </Screen>
  );
}

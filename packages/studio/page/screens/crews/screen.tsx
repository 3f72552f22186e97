import './crews.css';
import { Workflow } from 'lucide-react';
import { Navigate, useMatch } from 'react-router';
import type { CrewInfo } from '../../../src/protocol/crews.ts';
import { encodePath } from '../../api/client.ts';
import { useApiQuery } from '../../api/queries.ts';
import { LinkButton } from '../../ui/button.tsx';
import { Screen } from '../../ui/layout.tsx';
import { EmptyState, QueryView } from '../../ui/states.tsx';
import { CrewScreen } from './crew-screen.tsx';
import { RunScreen } from './run-screen.tsx';

export default function CrewsScreen() {
  const query = useApiQuery<{ crews: CrewInfo[] }>('crews', undefined, { refetchInterval: 5000 });
  const name = useMatch('/crews/:name/*')?.params.name;
  const runId = useMatch('/crews/:name/runs/:runId')?.params.runId;
  const crews = query.data?.crews ?? [];
  const crew = crews.find((candidate) => candidate.name === name);
  if (crew)
    return runId ? <RunScreen key={runId} {...{ crew, runId }} /> : <CrewScreen key={name} {...{ crew, crews }} />;
  if (crews[0] && name === undefined) return <Navigate to={encodePath`/crews/${crews[0].name}`} replace />;
  return (
    <Screen title="Crews">
      <QueryView query={query}>
        {() =>
          crews.length > 0 ? (
            <EmptyState
              icon={Workflow}
              title="No crew has this name"
              action={<LinkButton to="/crews">Show the crews</LinkButton>}
            />
          ) : (
            <EmptyState icon={Workflow} title="No crews">
              Open an <code>agents.yaml</code> with <code>keelson studio</code>, or export a <code>Runtime</code> from
              your module.
            </EmptyState>
          )
        }
      </QueryView>
    </Screen>
  );
}

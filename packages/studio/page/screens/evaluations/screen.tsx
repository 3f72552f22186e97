import './evaluations.css';
import { FlaskConical } from 'lucide-react';
import { Navigate, useMatch } from 'react-router';
import { useApiQuery } from '../../api/queries.ts';
import { Screen } from '../../ui/layout.tsx';
import { EmptyState, QueryView } from '../../ui/states.tsx';
import { ComparisonScreen } from './comparison-screen.tsx';
import { EvaluationScreen } from './evaluation-screen.tsx';
import { ReportScreen } from './report-screen.tsx';
import { getEvaluationPath } from './scores.tsx';

export default function EvaluationsScreen() {
  const query = useApiQuery<{ files: string[] | null }>('evaluations');
  const { file, view, id } = useMatch('/evaluations/:file/:view?/:id?')?.params ?? {};
  const files = query.data?.files ?? [];
  if (file && view === 'compare') return <ComparisonScreen file={file} />;
  if (file && id) return <ReportScreen key={id} {...{ file, id }} />;
  if (file && query.data) return <EvaluationScreen key={file} {...{ file, files }} />;
  if (files[0]) return <Navigate to={getEvaluationPath(files[0])} replace />;
  return (
    <Screen title="Evaluations">
      <QueryView query={query}>
        {(data) => (
          <EmptyState icon={FlaskConical} title="No evaluations">
            {data.files === null ? (
              'This studio has no project directory in which to find them.'
            ) : (
              <>
                Add a file such as <code>support.eval.ts</code>, whose default export is{' '}
                <code>{'defineEvaluation({ agent, cases, scorers })'}</code>.
              </>
            )}
          </EmptyState>
        )}
      </QueryView>
    </Screen>
  );
}

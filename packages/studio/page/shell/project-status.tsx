import { useEffect, useRef } from 'react';
import type { ProjectInfo } from '../../src/protocol/api.ts';
import { queryClient, useApiQuery } from '../api/queries.ts';
import { Notice } from '../ui/states.tsx';

/** Polls the project, and refetches every view when the server has reloaded it. */
export function usePolledProject() {
  const query = useApiQuery<ProjectInfo>('project', undefined, { refetchInterval: 2000 });
  const revision = query.data?.revision;
  const previousRevision = useRef(revision);
  useEffect(() => {
    if (previousRevision.current !== undefined) void queryClient.invalidateQueries();
    previousRevision.current = revision;
  }, [revision]);
  return query;
}

export function ProjectBanner({ project, error }: { project: ProjectInfo; error: Error | null }) {
  if (!error && !project.loadError) return null;
  return (
    <div className="banner">
      <Notice tone="danger">
        {error?.message ?? `The project failed to load, so its last working version is shown.\n${project.loadError}`}
      </Notice>
    </div>
  );
}

import type { ProjectInfo } from '../../src/protocol/api.ts';
import { useApiQuery } from './queries.ts';

/** The shell renders a screen only once the project has loaded, and keeps it up to date. */
export const useProject = () =>
  useApiQuery<ProjectInfo>('project', undefined, { staleTime: Number.POSITIVE_INFINITY }).data as ProjectInfo;

import { type LaunchOptions, summarizeNodes } from '@keelson/workflow';
import { selectPage } from '../http/paging.ts';
import { RequestDeduplicator } from '../http/request-deduplicator.ts';
import type { RouteInput, StudioRoute } from '../http/route.ts';
import { getStoreId } from '../project/project-info.ts';
import type { CrewInfo, CrewRunView } from '../protocol/crews.ts';
import type { CrewService } from './crew-service.ts';
import { findCrew, listCrews } from './find-crews.ts';
import { createFormSchema } from './form-schema.ts';
import { buildNodeViews } from './run-view.ts';

const MAX_LISTED_APPROVALS = 5;

const getCrew = ({ project, url }: RouteInput) => findCrew(project, url.searchParams.get('crew'));
const getRunId = ({ url }: RouteInput) => url.searchParams.get('id') ?? '';

async function describeCrews({ project }: RouteInput): Promise<{ crews: CrewInfo[] }> {
  const crews = (await listCrews(project)).map(({ name, memory, loaded }) => ({
    name,
    store: getStoreId(project, memory),
    definition: loaded && {
      nodes: summarizeNodes(loaded.config),
      formSchema: createFormSchema(loaded.config, project.redact),
    },
  }));
  return { crews };
}

export function createCrewRoutes(service: CrewService): StudioRoute[] {
  const starts = new RequestDeduplicator<string>();

  async function startRun(route: RouteInput) {
    const crew = await getCrew(route);
    const { requestId, input, inputs } = await route.readBody();
    return { runId: await starts.run(requestId, () => service.start(crew, { input, inputs } as LaunchOptions)) };
  }

  async function getRunView(route: RouteInput): Promise<CrewRunView> {
    const crew = await getCrew(route);
    const run = await crew.runs.getState(getRunId(route));
    const { approvals, ...control } = service.getControlState(route.project, crew, run);
    return {
      ...run,
      ...control,
      ...buildNodeViews(run.nodes, route.url, route.project.redact),
      approvals: approvals.slice(0, MAX_LISTED_APPROVALS),
      approvalCount: approvals.length,
    };
  }

  return [
    ['GET', /\/api\/crews$/, describeCrews],
    ['GET', /\/api\/crews\/runs$/, async (route) => selectPage(await (await getCrew(route)).runs.list(), route.url)],
    ['POST', /\/api\/crews\/runs$/, startRun],
    ['GET', /\/api\/crews\/run$/, getRunView],
    [
      'POST',
      /\/api\/crews\/run\/resume$/,
      async (route) => ({ runId: await service.resume(await getCrew(route), getRunId(route)) }),
    ],
    [
      'POST',
      /\/api\/crews\/run\/stop$/,
      async (route) => ({ stopped: await service.stop(await getCrew(route), getRunId(route)) }),
    ],
  ];
}

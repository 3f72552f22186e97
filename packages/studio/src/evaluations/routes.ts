import type { RouteInput, StudioRoute } from '../http/route.ts';
import { EvaluationService } from './evaluation-service.ts';
import { buildComparisonView, buildReportView } from './report-views.ts';

const getFile = ({ url }: RouteInput) => url.searchParams.get('file') ?? '';

export function createEvaluationRoutes(resources: AsyncDisposableStack): StudioRoute[] {
  const service = resources.adopt(new EvaluationService(), (adopted) => adopted.close());
  const loadFile = (route: RouteInput) => service.load(route.project, getFile(route));
  const readReport = async (route: RouteInput, parameter: string) =>
    service.readReport(await loadFile(route), route.url.searchParams.get(parameter));

  async function startRun(route: RouteInput) {
    service.start(await loadFile(route));
    return {};
  }

  async function stopRun(route: RouteInput) {
    await service.stop(getFile(route));
    return {};
  }

  const compareRuns = async (route: RouteInput) =>
    buildComparisonView(await readReport(route, 'baseline'), await readReport(route, 'candidate'), route.url);

  return [
    ['GET', /\/api\/evaluations$/, async ({ project }) => ({ files: await service.findFiles(project) })],
    ['GET', /\/api\/evaluation$/, async (route) => service.getView(await loadFile(route), route.url)],
    ['POST', /\/api\/evaluation\/run$/, startRun],
    ['POST', /\/api\/evaluation\/stop$/, stopRun],
    ['GET', /\/api\/evaluation\/report$/, async (route) => buildReportView(await readReport(route, 'id'), route.url)],
    ['GET', /\/api\/evaluation\/comparison$/, compareRuns],
  ];
}

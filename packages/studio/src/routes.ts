import { CrewService } from './crews/crew-service.ts';
import { createCrewRoutes } from './crews/routes.ts';
import { createEvaluationRoutes } from './evaluations/routes.ts';
import type { StudioRoute } from './http/route.ts';
import { createInboxRoutes } from './inbox/routes.ts';
import { getProjectInfo } from './project/project-info.ts';
import { createSessionRoutes } from './sessions/routes.ts';
import { RunService } from './sessions/run-service.ts';
import { SPENDING_ROUTES } from './spending/routes.ts';
import { KNOWLEDGE_ROUTES } from './tools/knowledge-routes.ts';
import { createToolRoutes } from './tools/routes.ts';

/** Called once for each handler, so a service outlives reloads. `resources` is disposed when the handler is closed. */
export function createRoutes(resources: AsyncDisposableStack): readonly StudioRoute[] {
  const crews = resources.adopt(new CrewService(), (service) => service.close());
  const runs = resources.adopt(new RunService(), (service) => service.close());
  return [
    ['GET', /\/api\/project$/, async (input) => getProjectInfo(input)],
    ...createSessionRoutes(runs),
    ...createInboxRoutes(runs, crews),
    ...createCrewRoutes(crews),
    ...createEvaluationRoutes(resources),
    ...SPENDING_ROUTES,
    ...createToolRoutes(resources),
    ...KNOWLEDGE_ROUTES,
  ];
}

// For the `keelson studio` command, which reloads its project. The `keelson` package does not export it.
export { createProject, type ProjectParts } from './project/create-project.ts';
export type { Project, ProjectState } from './project/project.ts';
export { StorePool } from './project/store-pool.ts';
export { createRequestHandler } from './request-handler.ts';
export { createEnvironmentRedactor } from './secrets/redaction.ts';

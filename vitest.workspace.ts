import { readdirSync } from 'node:fs';

const PAGE = 'packages/studio/page';

/** The sweeps, and the tests that start many processes, a browser or Temporal. `test:slow` runs these and the page's. */
const SLOW_TESTS = [
  'packages/*/{src/run,test}/combinations.test.ts',
  'packages/cli/src/{cli,control-flow,temporal,mcp-login,chat/chat,commands/eval,studio/studio}.test.ts',
  'packages/memory/test/*.test.ts',
  'packages/temporal/src/{client,worker}/*.test.ts',
  'packages/tools/src/bundling.test.ts',
  'examples/support-desk/test/{browser,real-model}.test.ts',
  'test/{types,stored-formats/temporal,docs/examples,docs/tutorial}.test.ts',
];

const createProject = (name: string, include: string[], options = {}) => ({
  extends: true as const,
  test: { name, include, ...options },
});

const createQuickProject = (name: string, directory: string) =>
  createProject(name, [`${directory}/**/*.test.ts`], { exclude: ['**/node_modules', `${PAGE}/**`, ...SLOW_TESTS] });

export default [
  ...readdirSync(new URL('packages', import.meta.url)).map((name) => createQuickProject(name, `packages/${name}`)),
  createQuickProject('examples', 'examples'),
  createQuickProject('repository', 'test'),
  createProject('slow', SLOW_TESTS),
  // A project of its own, so that the page is built only for the tests that open it.
  createProject('slow-page', [`${PAGE}/**/*.test.ts`], {
    globalSetup: `${PAGE}/test/global-setup.ts`,
    testTimeout: 180_000,
  }),
];

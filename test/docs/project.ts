import { mkdirSync, mkdtempDisposableSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { ROOT } from './markdown.ts';

/** The libraries that examples import, each with a directory of the workspace that has it installed. */
const DIRECTORY_BY_LIBRARY = {
  '@ag-ui/client': 'packages/server',
  '@ai-sdk/anthropic': 'packages/providers',
  '@ai-sdk/react': 'examples/support-desk',
  '@hono/node-server': '.',
  '@modelcontextprotocol/server': 'packages/tools',
  '@modelcontextprotocol/server-filesystem': 'packages/tools',
  '@opentelemetry/api': '.',
  '@types/pg': '.',
  ai: 'examples/support-desk',
  hono: 'examples/support-desk',
  pg: '.',
  redis: '.',
  zod: '.',
};

const CONNECTION_GUARD = join(import.meta.dirname, 'restrict-connections.cjs');

/** Runs the two programs that examples start with `npx`, from the workspace, so that no registry is contacted. */
const NPX_SCRIPT = `#!/bin/sh
[ "$1" = -y ] && shift
case "$1" in
  keelson) program="${ROOT}/packages/cli/src/cli.ts" ;;
  @modelcontextprotocol/server-filesystem) program="$(dirname "$0")/../$1/dist/index.js" ;;
  *) echo "The examples' npx has no program $1." >&2; exit 1 ;;
esac
shift
exec "${process.execPath}" --require "${CONNECTION_GUARD}" "$program" "$@"
`;

export function writeFiles(directory, contentByPath) {
  for (const [path, content] of Object.entries(contentByPath)) {
    mkdirSync(dirname(join(directory, path)), { recursive: true });
    writeFileSync(join(directory, path), content);
  }
}

/** Creates a disposable directory in which `keelson` resolves to this checkout, and the examples' libraries resolve. */
export function createProject() {
  const project = mkdtempDisposableSync(join(realpathSync(tmpdir()), 'keelson-docs-'));
  const modules = join(project.path, 'node_modules');
  mkdirSync(join(modules, '.bin'), { recursive: true });
  writeFileSync(join(modules, '.bin/npx'), NPX_SCRIPT, { mode: 0o755 });
  symlinkSync(ROOT, join(modules, 'keelson'));
  for (const [library, directory] of Object.entries(DIRECTORY_BY_LIBRARY)) {
    mkdirSync(dirname(join(modules, library)), { recursive: true });
    symlinkSync(join(ROOT, directory, 'node_modules', library), join(modules, library));
  }
  return project;
}

/** Returns the variables that make a process in `projectPath` run Keelson's source and the project's `npx`. */
export const getSourceEnvironment = (projectPath) => ({
  PATH: [join(projectPath, 'node_modules/.bin'), dirname(process.execPath), process.env.PATH].join(delimiter),
  NODE_OPTIONS: '--conditions=keelson-source',
  NODE_COMPILE_CACHE: join(projectPath, 'node_modules/.cache'),
});

/** Returns an environment with no real key, in which providers use `modelUrl` and only its port and `ports` are reachable. */
export function createIsolatedEnvironment(modelUrl, ports, variables = {}) {
  return {
    PATH: process.env.PATH,
    HOME: process.env.HOME,
    ...variables,
    NODE_OPTIONS: `--require "${CONNECTION_GUARD}" ${variables.NODE_OPTIONS ?? ''}`,
    ALLOWED_PORTS: [new URL(modelUrl).port, ...ports].join(),
    OPENAI_BASE_URL: modelUrl,
    OPENAI_API_KEY: 'test-key',
    ANTHROPIC_BASE_URL: modelUrl,
    ANTHROPIC_API_KEY: 'test-key',
  };
}

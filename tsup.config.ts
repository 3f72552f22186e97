import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import { defineConfig, type Options } from 'tsup';
import { buildPage } from './packages/studio/page/build.ts';

// One configuration builds the root package and each of packages/*: it reads the manifest where it is run.
const resolveFromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const paths: Record<string, [string]> = JSON.parse(readFileSync(resolveFromRoot('tsconfig.json'), 'utf8'))
  .compilerOptions.paths;

const getSourcePath = (specifier: string) => resolveFromRoot(paths[specifier][0]);

function getLibraryEntries(getPath: (specifier: string) => string): Record<string, string> {
  const subpaths = Object.keys(manifest.exports ?? {}).filter((subpath) => !subpath.endsWith('.json'));
  return Object.fromEntries(
    subpaths.map((subpath) => [subpath.slice(2) || 'index', getPath(manifest.name + subpath.slice(1))]),
  );
}

const commandEntry = manifest.bin && { cli: resolveFromRoot('packages/cli/src/cli.ts') };
// Temporal bundles this file for its sandbox. The worker finds it by name, beside its own code.
const sandboxEntry = ['keelson', '@keelson/temporal'].includes(manifest.name) && {
  'temporal-workflows': resolveFromRoot('packages/temporal/src/sandbox/workflows.ts'),
};
// The shell's sandbox starts this file as a process, and finds it in the same way.
const shellHostEntry = ['keelson', '@keelson/tools'].includes(manifest.name) && {
  'sandbox-host': resolveFromRoot('packages/tools/src/sandbox/sandbox-host.ts'),
};

/** tsup would compile the source once per entry. One run of tsc is ten times faster, and tsup bundles its output. */
function emitDeclarations(): Options['dts'] {
  // Not in tmpdir(): pnpm can point that into node_modules, whose files the bundler leaves as unresolved imports.
  const directory = mkdtempSync(resolveFromRoot('.declarations-'));
  process.on('exit', () => rmSync(directory, { recursive: true }));
  const flags = '--noEmit false --noCheck --declaration --emitDeclarationOnly --rootDir . --outDir'.split(' ');
  execFileSync(process.execPath, ['node_modules/@typescript/native/bin/tsc', ...flags, directory], {
    cwd: resolveFromRoot('.'),
    stdio: 'inherit',
  });
  const getTypesPath = (specifier: string) =>
    join(directory, relative(resolveFromRoot('.'), getSourcePath(specifier)).replace(/\.ts$/, '.d.ts'));
  const siblings = Object.fromEntries(Object.keys(paths).map((specifier) => [specifier, [getTypesPath(specifier)]]));
  return { entry: getLibraryEntries(getTypesPath), compilerOptions: { paths: siblings } };
}

/** Ships the license of each library whose code ends up in the bundle. */
const licensePlugin: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'licenses',
  setup: ({ onEnd, initialOptions: { outdir = 'dist' } }) =>
    onEnd(({ metafile }) => {
      const inputs = Object.keys(metafile?.inputs ?? {});
      const directories = new Set(
        inputs.flatMap((input) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(input)?.[0] ?? []),
      );
      const texts = Array.from(directories, (directory) => {
        const license = readdirSync(directory).find((name) => /^licen[cs]e/i.test(name));
        if (!license) throw new Error(`${directory} is bundled, and has no license file to ship.`);
        return `# ${directory.split('node_modules/').at(-1)}\n\n${readFileSync(join(directory, license), 'utf8')}`;
      });
      mkdirSync(outdir, { recursive: true });
      if (texts.length > 0) writeFileSync(join(outdir, 'THIRD-PARTY-LICENSES.md'), texts.join('\n'));
    }),
};

/**
 * Node's builds of these libraries call `require` in ways that fail once an application is bundled. Their ES module
 * builds are bundled here instead.
 */
const MODULE_BUILDS = {
  'jsonc-parser': resolveFromRoot('node_modules/jsonc-parser/lib/esm/main.js'),
  yaml: resolveFromRoot('node_modules/yaml/browser/index.js'),
};

/** An application's bundler fails on the import of a peer that is not installed, unless the import has a `catch`. */
const optionalPeerPlugin: NonNullable<Options['plugins']>[number] = {
  name: 'optional-peers',
  renderChunk: (code) => ({
    code: code.replace(/\bimport\("([^"]+)"\)/g, (call, specifier) =>
      manifest.peerDependenciesMeta?.[specifier]?.optional ? `${call}.catch((error) => Promise.reject(error))` : call,
    ),
  }),
};

/** The entries of core, and the modules of it that are imported lazily. */
const CORE_ENTRY =
  /core[\\/]src[\\/]((extend[\\/]|testing[\\/])?index|.*[\\/](ajv|interpreter|bounded-match|partial-json|fork|turn-control|event-relay))\.ts$/;

/**
 * esbuild creates one chunk for each set of entries that share a module, and Node spends more on loading a small file
 * than on parsing it. If every entry of core reaches the two main ones, their modules form one chunk.
 */
const coreChunkPlugin: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'core-chunk',
  setup: ({ onLoad }) =>
    onLoad({ filter: CORE_ENTRY }, ({ path }) => {
      const exports = ['@keelson/core', '@keelson/core/extend'].map(
        (entry) => `export {} from ${JSON.stringify(getSourcePath(entry))};`,
      );
      return { contents: [readFileSync(path, 'utf8'), ...exports].join('\n'), loader: 'ts' };
    }),
};

/** The SDK chooses these by runtime. This validator generates no code, so one bundle serves Node and edge runtimes. */
const createMcpShims = (sdk: string) => `
  export { CfWorkerJsonSchemaValidator as DefaultJsonSchemaValidator } from '${sdk}/validators/cf-worker';
  export const CORS_IS_POSSIBLE = false;
  export const { process } = globalThis;`;

/** The MCP SDK and its dependencies install 27 MB, of which the bundle needs about one. */
const mcpSdkPlugin: NonNullable<Options['esbuildPlugins']>[number] = {
  name: 'mcp-sdk',
  setup: ({ onLoad }) =>
    onLoad({ filter: /@modelcontextprotocol[\\/](client|server)[\\/]dist[\\/].*\.mjs$/ }, ({ path }) => {
      const side = /(client|server)[\\/]dist[\\/]shimsNode/.exec(path)?.[1];
      if (side) return { contents: createMcpShims(`@modelcontextprotocol/${side}`) };
      // As an optional peer, this import would stay external. Copies of the API share their state.
      const telemetryPath = JSON.stringify(resolveFromRoot('node_modules/@opentelemetry/api/build/esm/index.js'));
      return { contents: readFileSync(path, 'utf8').replace('from "@opentelemetry/api"', `from ${telemetryPath}`) };
    }),
};

/** The server finds the page beside its own code. A build of the root package also updates the page of the checkout. */
async function buildStudioPage(outputDirectory = 'dist'): Promise<void> {
  if (!['keelson', '@keelson/studio'].includes(manifest.name)) return;
  await buildPage(join(outputDirectory, 'page'));
  if (manifest.name === 'keelson' && outputDirectory === 'dist') await buildPage();
}

export default defineConfig((options) => ({
  entry: { ...getLibraryEntries(getSourcePath), ...commandEntry, ...sandboxEntry, ...shellHostEntry },
  tsconfig: resolveFromRoot('tsconfig.json'),
  format: 'esm',
  target: 'node26',
  splitting: true,
  clean: true,
  removeNodeProtocol: false,
  dts: options.dts !== false && manifest.exports && emitDeclarations(),
  onSuccess: () => buildStudioPage(options.outDir),
  plugins: [optionalPeerPlugin],
  esbuildPlugins: [licensePlugin, coreChunkPlugin, mcpSdkPlugin],
  esbuildOptions(buildOptions) {
    buildOptions.alias = MODULE_BUILDS;
    // Parsing is a third of a cold start. Identifiers and short lines are kept, so that stack traces stay readable.
    Object.assign(buildOptions, { minifyWhitespace: true, minifySyntax: true, lineLimit: 120 });
  },
  // A devDependency is bundled too. These two are dependencies because the declarations import their types.
  noExternal: [/^(typebox|eventemitter3)(\/|$)/],
}));

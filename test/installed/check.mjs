// Installs Keelson outside the checkout in each way that users can, and runs it there. The git install takes HEAD.
// This needs the npm registry, so it is not part of the test suite.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { runInNewContext } from 'node:vm';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { build as buildWithVite } from 'vite';
import { followTutorial } from '../docs/follow-tutorial.ts';
import { clearExternalSettings } from '../support/environment.mjs';
import { startModelServer } from './model-server.mjs';

const root = resolve(import.meta.dirname, '../..');
const tempDirectory = mkdtempSync(join(tmpdir(), 'keelson-installed-'));
process.on('exit', () => rmSync(tempDirectory, { recursive: true }));
const baseURL = await startModelServer();
// Only the package managers keep the proxy settings.
const installerEnv = { ...process.env };
clearExternalSettings();

const runCommand = async (cwd, [program, ...args], env) =>
  (await promisify(execFile)(program, args, { cwd, env })).stdout;
const getBinPath = (name) => join(root, 'node_modules/.bin', name);

async function packTarballs(name, ...filter) {
  const directory = join(tempDirectory, name);
  await runCommand(root, [process.env.npm_execpath, ...filter, 'pack', '--pack-destination', directory], installerEnv);
  const tarballs = readdirSync(directory).map((file) => join(directory, file));
  for (const tarball of tarballs) {
    await runCommand(root, [getBinPath('publint'), 'run', '--strict', tarball]);
    // With the default format, attw 0.18.6 does not finish drawing its table.
    if (!tarball.includes('keelson-cli-'))
      await runCommand(root, [getBinPath('attw'), '--format', 'ascii', '--profile', 'esm-only', tarball]);
  }
  console.log(`ok: publint and attw on ${tarballs.length} of ${name}`);
  return tarballs;
}

/** Installs `specs` alone, and checks the size of their files and that none has an install script. */
async function installWithinLimit(directory, specs, maxMegabytes) {
  writeFileSync(join(directory, 'package.json'), '{ "type": "module" }');
  await runCommand(directory, ['npm', 'install', ...specs], installerEnv);
  const megabytes = readdirSync(join(directory, 'node_modules'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .reduce((sum, entry) => sum + statSync(join(entry.parentPath, entry.name)).size / 1e6, 0);
  console.log(`${basename(directory)}: ${megabytes.toFixed(1)} MB`);
  assert.ok(megabytes <= maxMegabytes, `The install is over ${maxMegabytes} MB.`);
  const { packages } = JSON.parse(readFileSync(join(directory, 'package-lock.json'), 'utf8'));
  assert.deepEqual(
    Object.keys(packages).filter((path) => packages[path].hasInstallScript),
    [],
  );
}

async function checkInstall(name, specs, maxMegabytes, mapImports = (text) => text) {
  const directory = join(tempDirectory, name);
  mkdirSync(directory);
  const writeFile = (file, text) => writeFileSync(join(directory, file), mapImports(text));
  await installWithinLimit(directory, specs, maxMegabytes);
  const extras = ['@types/node@26', '@opentelemetry/api', '@hono/node-server'];
  await runCommand(directory, ['npm', 'install', ...extras], installerEnv);

  const subpaths = Object.keys(JSON.parse(readFileSync(join(root, 'package.json'), 'utf8')).exports);
  const entries = subpaths
    .filter((subpath) => !subpath.endsWith('.json'))
    .map((subpath) => `import 'keelson${subpath.slice(1)}';`);
  writeFile('job.ts', `${entries.join('\n')}\n${readFileSync(new URL('job.ts', import.meta.url), 'utf8')}`);
  await runCommand(directory, [
    getBinPath('tsc'),
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2022',
    '--types',
    'node',
    'job.ts',
  ]);
  writeFile(
    'agents.yaml',
    `runtime: { llm_provider: openai, model: test, base_url: "${baseURL}" }\ntask: { input: Hello }\nagents: [{ id: a, role: writer }]`,
  );

  const node = process.execPath;
  assert.match(await runCommand(directory, [node, 'job.js', baseURL]), /^Said: Rain in OSLO\n.*npm install pg/);
  assert.equal((await runCommand(directory, [node, 'node_modules/.bin/keelson', 'run'])).trim(), 'Said: Hello');

  writeFile('agent.mjs', /^```ts\n(.*?)^```/ms.exec(readFileSync(join(root, 'README.md'), 'utf8'))[1]);
  const env = { ...process.env, OPENAI_API_KEY: 'test-key', OPENAI_BASE_URL: baseURL };
  assert.match(await runCommand(directory, [node, 'agent.mjs'], env), /^Said: \d+\/\d+\/\d{4}, /);
  console.log(`ok: ${name}, the library, the command and the README's program`);
  writeFile('studio-page.mjs', readFileSync(new URL('studio-page.mjs', import.meta.url), 'utf8'));
  console.log(`ok: the studio serves its page, ${(await runCommand(directory, [node, 'studio-page.mjs'])).trim()}`);
  writeFile('application.mjs', readFileSync(new URL('application.mjs', import.meta.url), 'utf8'));
  await checkNodeBundles(directory);
  await checkBrowserBundle(directory, mapImports);
}

async function checkNodeBundles(directory) {
  const entry = join(directory, 'application.mjs');
  const outDir = mkdtempSync(join(tempDirectory, 'bundles-'));
  await buildWithVite({ root: directory, logLevel: 'error', ssr: { noExternal: true }, build: { ssr: entry, outDir } });
  for (const [format, name] of Object.entries({ esm: 'esbuild.mjs', cjs: 'esbuild.cjs' }))
    await build({
      entryPoints: [entry],
      bundle: true,
      platform: 'node',
      format,
      outfile: join(outDir, name),
      logLevel: 'error',
    });
  for (const name of ['application.js', 'esbuild.mjs', 'esbuild.cjs'])
    assert.equal(await runCommand(outDir, [process.execPath, name, baseURL]), 'Said: Rain in Oslo\n1\n', name);
  console.log('ok: bundles of Vite and esbuild run without node_modules');
}

async function checkBrowserBundle(resolveDir, mapImports) {
  const bundleSource = async (source, options) =>
    build({
      stdin: { contents: mapImports(source), resolveDir },
      bundle: true,
      write: false,
      metafile: true,
      ...options,
    });
  const { metafile } = await bundleSource(`export * from 'keelson';`, { platform: 'neutral' });
  assert.deepEqual(
    Object.keys(metafile.inputs).filter((input) => !/keelson(\/core)?\/dist|stdin/.test(input)),
    [],
    'core loads a library',
  );

  // This fails if either entry imports a module of Node.
  await bundleSource(`export * from 'keelson/server'; export { createMcpHandler } from 'keelson/server/mcp';`, {
    platform: 'browser',
  });

  const page = `import { Agent, Type, tool } from 'keelson';
    import { openai } from 'keelson/providers';
    const weather = tool({ name: 'weather', description: '', inputSchema: Type.Object({ city: Type.String() }), execute: ({ city }) => city });
    done(Agent.builder().provider(openai('test', { baseURL })).tool(weather).build().run('Hello'));`;
  const [{ text }] = (await bundleSource(page, { platform: 'browser', minify: true })).outputFiles;
  const webGlobals = {
    fetch,
    crypto,
    performance,
    URL,
    TextEncoder,
    TextDecoder,
    TextDecoderStream,
    AbortController,
    queueMicrotask,
  };
  const timers = { setTimeout, clearTimeout, setInterval, clearInterval };
  const result = await new Promise((done) => runInNewContext(text, { ...webGlobals, ...timers, baseURL, done }));
  assert.equal(result.finalResponse, 'Said: Oslo');

  const split = await bundleSource(page, {
    platform: 'browser',
    minify: true,
    format: 'esm',
    splitting: true,
    outdir: '.',
  });
  const outputs = Object.values(split.metafile.outputs);
  const isLazyChunk = (_, index) => outputs[index].entryPoint && outputs[index].entryPoint !== '<stdin>';
  const formatSize = (files) => `${Math.round(gzipSync(files.map((file) => file.text).join('')).length / 1000)} kB`;
  const [initialChunks, lazyChunks] = [
    split.outputFiles.filter((...each) => !isLazyChunk(...each)),
    split.outputFiles.filter(isLazyChunk),
  ];
  console.log(
    `ok: a browser bundle runs with no Node globals. Gzipped: ${formatSize(initialChunks)} at first, ${lazyChunks.map((file) => `${basename(file.path)} ${formatSize([file])}`).join(', ')} on demand`,
  );
}

const toScopedImports = (text) =>
  text.replace(/'keelson(\/testing|\/extend)?'/g, `'@keelson/core$1'`).replaceAll(`'keelson/`, `'@keelson/`);

await checkInstall('from a git URL', [`git+${pathToFileURL(root)}`], 30);
await checkInstall('from the root tarball', await packTarballs('the root package'), 30);
for (const name of ['from a git URL', 'from the root tarball']) {
  await followTutorial(join(tempDirectory, name), { npm_config_offline: 'true', npm_config_update_notifier: 'false' });
  console.log(`ok: the tutorial, ${name}`);
}
const scopedTarballs = await packTarballs('the scoped packages', '--filter', '@keelson/*');
await checkInstall('from the scoped tarballs', scopedTarballs, 30, toScopedImports);
const minimalDirectory = join(tempDirectory, 'core and providers');
mkdirSync(minimalDirectory);
const minimalTarballs = scopedTarballs.filter((path) => /^keelson-(core|providers)-/.test(basename(path)));
await installWithinLimit(minimalDirectory, minimalTarballs, 8);

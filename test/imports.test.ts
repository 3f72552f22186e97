import { globSync, readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { dirname, join, relative, resolve } from 'node:path';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';

const ROOT = resolve(import.meta.dirname, '..');
const PACKAGES = readdirSync(join(ROOT, 'packages'));

const ALLOWED_SIBLINGS = {
  core: [],
  providers: ['core'],
  memory: ['core'],
  tools: ['core'],
  steering: ['core'],
  retrieval: ['core', 'memory', 'tools'],
  platform: ['core', 'providers', 'tools'],
  workflow: ['core', 'providers', 'memory', 'tools', 'retrieval'],
  server: ['core'],
  otel: ['core'],
  temporal: ['core', 'workflow'],
  evals: ['core'],
  studio: PACKAGES.filter((name) => name !== 'cli'),
  cli: PACKAGES,
};

/** The directories of `src`, lowest layer first. A directory imports only from lower layers. `.` is `src` itself. */
const LAYERS = {
  core: [
    'types',
    'common',
    'messages schema storage middleware',
    'session model tools',
    'guards budget context-window suspension',
    'step',
    'run',
    'agent',
    'extend testing .',
  ],
  providers: [
    'common',
    'http',
    'schema',
    'codec',
    'catalog',
    'openai-chat openai-responses anthropic gemini ai-sdk',
    'routing embedding',
    '.',
  ],
  workflow: [
    'plan expressions',
    'scheduler',
    'config',
    'resources',
    'checkpoints',
    'reporting',
    'nodes',
    'execution',
    '.',
  ],
  retrieval: [
    'text',
    'indexes',
    'sqlite postgres testing search documents',
    'knowledge skills tool-search long-term-memory',
    '.',
  ],
  evals: [
    'types',
    'cases statistics differences redaction',
    'scorers reports recording cassettes prefix',
    'evaluation replay',
    '.',
  ],
  temporal: ['protocol', 'connection', 'payloads', 'sandbox', 'client worker', '.'],
  server: ['http', 'ui-stream', 'chats', 'runs', 'approvals', 'ag-ui mcp', '.'],
};

/** `Agent.builder()` returns a builder whose `build()` returns an `Agent`. The import is type-only. */
const ALLOWED_CYCLE_EDGE = ['core/src/agent/builder.ts', 'core/src/agent/agent.ts'].map((path) =>
  join(ROOT, 'packages', path),
);

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

/** Maps each source file to its imports, including type-only and dynamic ones. Relative specifiers become paths. */
function readImportGraph(name) {
  const files = globSync(join(ROOT, 'packages', name, 'src/**/*.ts')).filter((path) => !/\.test(-d)?\.ts$/.test(path));
  return new Map(
    files.map((path) => [
      path,
      ts
        .preProcessFile(readFileSync(path, 'utf8'))
        .importedFiles.map(({ fileName }) => (fileName.startsWith('.') ? resolve(dirname(path), fileName) : fileName)),
    ]),
  );
}

function findCycles(graph) {
  const cycles = [];
  const visited = new Set();
  function visit(path, ancestors) {
    if (ancestors.includes(path))
      cycles.push([...ancestors.slice(ancestors.indexOf(path)), path].map((file) => relative(ROOT, file)).join(' -> '));
    if (visited.has(path)) return;
    visited.add(path);
    for (const target of graph.get(path) ?? []) {
      if (path !== ALLOWED_CYCLE_EDGE[0] || target !== ALLOWED_CYCLE_EDGE[1]) visit(target, [...ancestors, path]);
    }
  }
  for (const path of graph.keys()) visit(path, []);
  return cycles;
}

describe.each(PACKAGES)('%s', (name) => {
  const directory = join(ROOT, 'packages', name);
  const graph = readImportGraph(name);
  const imports = [...graph.values()].flat();
  const manifest = readJson(join(directory, 'package.json'));

  test('imports only the allowed siblings, through their public entries', () => {
    const siblings = imports.flatMap((specifier) => /^@keelson\/(\w+)/.exec(specifier)?.[1] ?? []);
    expect(siblings.filter((sibling) => !ALLOWED_SIBLINGS[name].includes(sibling))).toEqual([]);
    expect(imports.filter((specifier) => specifier.startsWith('/') && !specifier.startsWith(`${directory}/`))).toEqual(
      [],
    );
  });

  test('has no import cycle', () => {
    expect(findCycles(graph)).toEqual([]);
  });

  test('declares what it imports', () => {
    const declared = { ...manifest.dependencies, ...manifest.peerDependencies, ...manifest.devDependencies };
    const libraries = imports.filter((specifier) => !specifier.startsWith('/') && !isBuiltin(specifier));
    expect(libraries.filter((specifier) => !(/^(@[^/]+\/)?[^/]+/.exec(specifier)[0] in declared))).toEqual([]);
  });

  test('has its dependencies listed in the root package, which bundles its source', () => {
    const { devDependencies: bundled } = readJson(join(ROOT, 'package.json'));
    const importedNames = imports.map((specifier) => /^(@[^/]+\/)?[^/]*/.exec(specifier)[0]);
    for (const library of importedNames.filter((name) => name in (manifest.devDependencies ?? {})))
      expect(bundled[library], library).toBe(manifest.devDependencies[library]);
    for (const field of ['dependencies', 'peerDependencies']) {
      const libraries = Object.entries(manifest[field] ?? {}).filter(([library]) => !library.startsWith('@keelson/'));
      expect(readJson(join(ROOT, 'package.json'))[field]).toMatchObject(Object.fromEntries(libraries));
    }
  });
});

test.each(Object.entries(LAYERS))('the directories of %s import only from lower layers', (name, layers) => {
  const source = join(ROOT, 'packages', name, 'src');
  const getDirectory = (path) => dirname(relative(source, path)).split('/')[0];
  const getLayer = (path) => layers.findIndex((layer) => layer.split(' ').includes(getDirectory(path)));
  const graph = readImportGraph(name);
  expect([...graph.keys()].filter((path) => getLayer(path) === -1)).toEqual([]);
  const violations = [...graph].flatMap(([path, targets]) =>
    targets
      .filter(
        (target) =>
          graph.has(target) && getDirectory(target) !== getDirectory(path) && getLayer(target) >= getLayer(path),
      )
      .map((target) => `${relative(source, path)} -> ${relative(source, target)}`),
  );
  expect(violations).toEqual([]);
});

test('keelson/studio/traces imports no sibling but core', () => {
  const graph = readImportGraph('studio');
  const reachable = new Set([join(ROOT, 'packages/studio/src/traces/index.ts')]);
  for (const path of reachable) for (const target of graph.get(path) ?? []) reachable.add(target);
  const libraries = [...reachable].filter((specifier) => !graph.has(specifier));
  expect(libraries.sort()).toEqual(['@keelson/core', '@keelson/core/extend', 'node:crypto']);
});

test('core imports nothing from Node', () => {
  expect([...readImportGraph('core').values()].flat().filter((specifier) => isBuiltin(specifier))).toEqual([]);
});

test('the keelson-source export conditions equal the paths in tsconfig.json', () => {
  const entries = ['.', ...PACKAGES.map((name) => `packages/${name}`)].flatMap((directory) => {
    const { name, exports = {} } = readJson(join(ROOT, directory, 'package.json'));
    return Object.entries(exports)
      .filter(([subpath]) => !subpath.endsWith('.json'))
      .map(([subpath, conditions]) => [
        name + subpath.slice(1),
        [`./${join(directory, conditions['keelson-source'])}`],
      ]);
  });
  expect(Object.fromEntries(entries)).toEqual(readJson(join(ROOT, 'tsconfig.json')).compilerOptions.paths);
});

import { execFileSync, spawnSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { listCodeBlocks, PAGES, readPage } from './docs/markdown.ts';
import { createProject, writeFiles } from './docs/project.ts';

const ROOT = resolve(import.meta.dirname, '..');
const RELEASED_COMMIT = 'cf6b7ad';
const TIMEOUT_MS = 180_000;
const { options } = ts.parseJsonConfigFileContent(
  JSON.parse(readFileSync(`${ROOT}/tsconfig.json`, 'utf8')),
  ts.sys,
  ROOT,
);

/** Returns the compile errors in `files` and in `virtualFiles`, a map from path to text. */
function getTypeErrors(files, virtualFiles = new Map()) {
  const host = ts.createCompilerHost(options);
  const { readFile } = host;
  host.readFile = (path) => virtualFiles.get(path) ?? readFile(path);
  const paths = [...files, ...virtualFiles.keys()];
  const program = ts.createProgram(paths, options, host);
  const errors = paths.flatMap((path) => {
    const file = program.getSourceFile(path);
    return [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)];
  });
  return ts.formatDiagnostics(errors, host);
}

function expectCodeBlocksToCompile(pages, readText) {
  using project = createProject();
  const files = pages.flatMap((page) =>
    listCodeBlocks(readText(page))
      .filter(({ language }) => /^tsx?$/.test(language))
      .map(({ line, language, code, fileName }) => [
        `${page}/${fileName ?? `${line}.${language}`}`,
        `${code}export {};`,
      ]),
  );
  expect(files.length).toBeGreaterThan(0);
  writeFiles(project.path, Object.fromEntries(files));
  expect(getTypeErrors(files.map(([path]) => join(project.path, path)))).toBe('');
}

test('inputs and outputs are inferred from their schemas, and a context reaches every callback', {
  timeout: TIMEOUT_MS,
}, () => {
  expect(getTypeErrors(globSync(`${ROOT}/packages/*/src/**/*.test-d.ts`))).toBe('');
});

test('a crew and its functions are typed', { timeout: TIMEOUT_MS }, () => {
  expect(getTypeErrors([`${ROOT}/packages/workflow/src/config/types.test-d.ts`])).toBe('');
});

test('the compile error of a mistyped tool names the mistake', { timeout: TIMEOUT_MS }, () => {
  const code = `import { tool, Type } from 'keelson';
    const inputSchema = Type.Object({ count: Type.Number() });
    tool({ name: 'a', description: '', inputSchema, execute: ({ count }: { count: string }) => count });
    tool({ name: 'a', inputSchema, execute: () => 1 });`;
  const errors = getTypeErrors([], new Map([[resolve(ROOT, 'docs/mistyped-tool.ts'), code]]));
  expect(errors).toContain("Type 'number' is not assignable to type 'string'");
  expect(errors).toContain("Property 'description' is missing");
});

test('every TypeScript block in the docs compiles', { timeout: TIMEOUT_MS }, () => {
  expectCodeBlocksToCompile(PAGES, readPage);
});

// A shallow clone or a source archive does not have the commit.
const skip = spawnSync('git', ['cat-file', '-e', RELEASED_COMMIT], { cwd: ROOT }).status !== 0;

test('every TypeScript block in the released docs still compiles', { skip, timeout: TIMEOUT_MS }, () => {
  const runGit = (...args) => execFileSync('git', args, { cwd: ROOT, encoding: 'utf8' });
  const pages = runGit('ls-tree', '--name-only', RELEASED_COMMIT, 'README.md', 'docs/').trim().split('\n');
  expectCodeBlocksToCompile(pages, (page) => runGit('show', `${RELEASED_COMMIT}:${page}`));
});

import { readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'vite';

const SOURCE_DIRECTORY = fileURLToPath(new URL('.', import.meta.url));

/** Where the server finds the page when it runs from source. */
const CHECKOUT_PAGE_DIRECTORY = resolve(SOURCE_DIRECTORY, '../dist/page');

const LICENSES_FILE = 'THIRD-PARTY-LICENSES.md';

/** Vite omits the font, which is an asset. `react-compiler-runtime` has React's license, and no file with its text. */
function completeLicenses(path: string): void {
  const readPackageFile = (file: string) =>
    readFileSync(resolve(SOURCE_DIRECTORY, '../../../node_modules', file), 'utf8');
  const { name, version, license } = JSON.parse(readPackageFile('@fontsource-variable/inter/package.json'));
  const text = readFileSync(path, 'utf8').replace(
    /^## react-compiler-runtime .*\n/m,
    (heading) => `${heading}\n${readPackageFile('react/LICENSE')}`,
  );
  writeFileSync(path, `${text}\n## ${name} - ${version} (${license})\n\n${readPackageFile(`${name}/LICENSE`)}`);
}

/** Builds the static page. Its URLs are relative, so it can be served under any path that ends with a slash. */
export async function buildPage(outputDirectory = CHECKOUT_PAGE_DIRECTORY): Promise<void> {
  // Vite bundles React's development build under any other NODE_ENV, such as that of a test runner.
  const previousEnvironment = process.env.NODE_ENV;
  process.env.NODE_ENV = 'production';
  try {
    await build({
      root: SOURCE_DIRECTORY,
      configFile: false,
      envDir: false,
      base: './',
      logLevel: 'warn',
      resolve: { tsconfigPaths: true },
      build: {
        outDir: resolve(outputDirectory),
        emptyOutDir: true,
        target: 'esnext',
        // These versions have `light-dark()` and nesting.
        cssTarget: ['chrome123', 'firefox120', 'safari17.5'],
        // The Content-Security-Policy allows no `data:` fonts.
        assetsInlineLimit: 0,
        modulePreload: { polyfill: false },
        reportCompressedSize: false,
        // The libraries' `use client` directives concern only server rendering.
        rolldownOptions: { checks: { moduleLevelDirective: false, pluginTimings: false } },
        license: { fileName: LICENSES_FILE },
      },
    });
    completeLicenses(resolve(outputDirectory, LICENSES_FILE));
  } finally {
    if (previousEnvironment === undefined) delete process.env.NODE_ENV;
    else process.env.NODE_ENV = previousEnvironment;
  }
}

if (import.meta.main) await buildPage(process.argv[2]);

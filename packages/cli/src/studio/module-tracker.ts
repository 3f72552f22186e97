import { readFileSync, statSync } from 'node:fs';
import { createRequire, type ResolveHookSync, registerHooks } from 'node:module';
import { isAbsolute, sep } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';

const GENERATION_PARAMETER = 'keelson-load';
const MODULE_SYNTAX = /^(import|export)\s/m;
const KEELSON_SPECIFIER = /^(keelson|@keelson\/\w+)(\/|$)/;

function readSignature(path: string): string {
  try {
    const { ino, size, mtimeMs } = statSync(path);
    return `${ino} ${size} ${mtimeMs}`;
  } catch {
    return 'missing';
  }
}

/** The files that a bundler or `tsc` would find for a relative import, which Node does not try. */
function listCandidates(specifier: string): string[] {
  if (/\.[cm]?js$/.test(specifier)) return [specifier.replace(/js$/, 'ts')];
  return ['.ts', '.js', '/index.ts', '/index.js'].map((suffix) => specifier.replace(/\/$/, '') + suffix);
}

/**
 * Finds the project's own modules as they are imported, and makes the next load evaluate them again. Packages in
 * `node_modules`, and Keelson itself, are loaded once. Files are polled, which also works for editors that replace a file,
 * for files that do not exist yet, and on mounted volumes.
 */
export class ModuleTracker implements Disposable {
  readonly #signatures = new Map<string, string>();
  readonly #modulePaths = new Set<string>();
  /** By URL: the source of a module that has no file. */
  readonly #facades = new Map<string, string>();
  readonly #hooks = registerHooks({
    resolve: (...args) => this.#resolve(...args),
    load: (url, context, nextLoad) => {
      const source = this.#facades.get(url);
      return source === undefined ? nextLoad(url, context) : { format: 'module', source, shortCircuit: true };
    },
  });
  #generation = 0;

  /** Files of earlier loads stay tracked, because a load that fails does not reach them all. */
  startLoad(): void {
    this.#generation++;
    const { cache } = createRequire(import.meta.url);
    for (const path of this.#modulePaths) delete cache[path];
    for (const path of this.#signatures.keys()) this.#signatures.set(path, readSignature(path));
  }

  trackFile(path: string): void {
    this.#signatures.getOrInsertComputed(path, readSignature);
  }

  hasChanges(): boolean {
    return this.#signatures.entries().some(([path, signature]) => readSignature(path) !== signature);
  }

  [Symbol.dispose](): void {
    this.#hooks.deregister();
  }

  #resolve(...[specifier, context, nextResolve]: Parameters<ResolveHookSync>): ReturnType<ResolveHookSync> {
    const { parentURL } = context;
    const isFromProject = parentURL?.startsWith('file:') && this.#modulePaths.has(fileURLToPath(parentURL));
    // Keelson imports an entry, a plugin or an evaluation by its absolute path.
    const isEntry = specifier.startsWith('file:') || isAbsolute(specifier);
    if (!(isFromProject || isEntry) || KEELSON_SPECIFIER.test(specifier)) return nextResolve(specifier, context);

    if (context.conditions.includes('require') && isAbsolute(specifier) && pathToFileURL(specifier).href === parentURL)
      return this.#resolveFacade(parentURL);
    const isRelative = specifier.startsWith('.');
    let firstError: unknown;
    for (const candidate of isRelative ? [specifier, ...listCandidates(specifier)] : [specifier]) {
      try {
        return this.#trackModule(nextResolve(candidate, context));
      } catch (error) {
        firstError ??= error;
        if (isRelative) this.trackFile(fileURLToPath(new URL(candidate, parentURL)));
      }
    }
    throw firstError;
  }

  /**
   * A crew loads its plugin as `createRequire(path)(path)`. `require` caches an ES module by its file name, without the
   * query, so it gets a module with a new name that imports the plugin.
   */
  #resolveFacade(pluginUrl: string): ReturnType<ResolveHookSync> {
    const url = `${pluginUrl}.${GENERATION_PARAMETER}-${this.#generation}.mjs`;
    this.#facades.set(
      url,
      `import * as plugin from ${JSON.stringify(pluginUrl)}; export { plugin as 'module.exports' };`,
    );
    this.#modulePaths.add(fileURLToPath(url));
    return { url, format: 'module', shortCircuit: true };
  }

  #trackModule(resolution: ReturnType<ResolveHookSync>): ReturnType<ResolveHookSync> {
    const url = new URL(resolution.url);
    const path = url.protocol === 'file:' && fileURLToPath(url);
    if (!path || path.split(sep).includes('node_modules')) return resolution;
    this.#modulePaths.add(path);
    this.trackFile(path);
    url.searchParams.set(GENERATION_PARAMETER, `${this.#generation}`);
    // `tsc` and bundlers accept `import` in a CommonJS package, and Node does not.
    const isModule = path.endsWith('.ts') && MODULE_SYNTAX.test(readFileSync(path, 'utf8'));
    return { ...resolution, url: url.href, ...(isModule && { format: 'module-typescript' }) };
  }
}

/** Removes what the tracker adds to URLs from a stack trace. */
export const removeGenerations = (text: string): string =>
  text.replace(new RegExp(String.raw`[?&]${GENERATION_PARAMETER}=\d+`, 'g'), '');

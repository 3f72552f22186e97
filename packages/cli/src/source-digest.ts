import { createHash } from 'node:crypto';
import { readFileSync, realpathSync, statSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { pathToFileURL } from 'node:url';

/** Until it is disposed, records the modules outside `node_modules` that are imported, other than `excludedPaths`. */
export class SourceDigest implements Disposable {
  readonly #urls = new Set<string>();
  readonly #hooks: ReturnType<typeof registerHooks>;

  constructor(excludedPaths: readonly string[]) {
    const excludedUrls = excludedPaths.map((path) => pathToFileURL(realpathSync(path)).href);
    this.#hooks = registerHooks({
      resolve: (specifier, context, resolveNext) => {
        const resolved = resolveNext(specifier, context);
        const { url } = resolved;
        if (url.startsWith('file:') && !url.includes('/node_modules/') && !excludedUrls.includes(url))
          this.#urls.add(url);
        return resolved;
      },
    });
  }

  /** Returns a digest of the contents of the modules so far. */
  compute(): string {
    const hash = createHash('sha256');
    // `import.meta.resolve` also resolves a path that is not a file.
    const files = [...this.#urls].sort().map((url) => new URL(url));
    for (const file of files) if (statSync(file, { throwIfNoEntry: false })?.isFile()) hash.update(readFileSync(file));
    return hash.digest('hex');
  }

  [Symbol.dispose](): void {
    this.#hooks.deregister();
  }
}

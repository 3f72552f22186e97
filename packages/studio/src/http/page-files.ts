import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { HttpError } from '@keelson/server/extend';

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.woff2': 'font/woff2',
};

/** The name of an asset has no path separator, and does not start with a dot. */
const ASSET_PATH = /\/(assets\/[\w-][\w.-]*)$/;

/** Returns the file of the page that `pathname` names, relative to the page's directory. */
export const findPageFile = (pathname: string): string | undefined =>
  pathname.endsWith('/') ? 'index.html' : ASSET_PATH.exec(pathname)?.[1];

/** In a build, the page is beside this chunk. In a checkout, it is in the package's `dist`. */
function findPageDirectory(): string {
  const candidates = ['page', '../../dist/page'].map((path) => join(import.meta.dirname, path));
  const directory = candidates.find((candidate) => existsSync(join(candidate, 'index.html')));
  if (directory) return directory;
  const hint = 'Keep the keelson package out of your bundle, or in a checkout run: node packages/studio/page/build.ts';
  throw new HttpError(500, 'page_missing', `The studio's page is not at ${candidates[0]}. ${hint}`);
}

export async function servePageFile(request: Request, path: string): Promise<Response> {
  const mediaType = MEDIA_TYPES[extname(path)];
  const filePath = join(findPageDirectory(), path);
  if (!mediaType || !existsSync(filePath)) throw new HttpError(404, 'not_found', `The page has no file ${path}.`);
  const bytes = await readFile(filePath);
  const isCompressed = mediaType.startsWith('text/') && /\bgzip\b/.test(request.headers.get('accept-encoding') ?? '');
  const headers = {
    'content-type': mediaType,
    // The name of an asset contains its hash.
    'cache-control': path === 'index.html' ? 'no-store' : 'private, max-age=31536000, immutable',
    vary: 'accept-encoding',
    ...(isCompressed && { 'content-encoding': 'gzip' }),
  };
  return new Response(isCompressed ? await promisify(gzip)(bytes) : bytes, { headers });
}

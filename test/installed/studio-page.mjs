// Runs in a project where Keelson is installed: the package has the prebuilt page, and the handler finds all of it.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { inMemory } from 'keelson';
import { createStudioHandler } from 'keelson/studio';

const pageDirectory = new URL('page/', import.meta.resolve('keelson/studio'));
const handler = createStudioHandler({ memory: inMemory(), authenticate: () => 'check' });
const requestFile = (path) => handler(new Request(`http://127.0.0.1/admin/${path}`));

assert.match(await (await requestFile('')).text(), /src="\.\/assets\/index-[\w-]+\.js"/);
const assets = readdirSync(new URL('assets', pageDirectory));
for (const name of assets) assert.equal((await requestFile(`assets/${name}`)).status, 200, name);
assert.match(readFileSync(new URL('THIRD-PARTY-LICENSES.md', pageDirectory), 'utf8'), /^## react - /m);
await handler.close();
console.log(`with ${assets.length} assets`);

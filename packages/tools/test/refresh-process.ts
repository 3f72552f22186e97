// Lists the tools of the server at argv[2] as the user "ada", with the token store at argv[3].
import { sqlite } from '../../memory/src/sqlite.ts';
import { mcp } from '../src/mcp/index.ts';

const [url, path] = process.argv.slice(2);
const store = sqlite(path);
const source = mcp({ web: { url } }, { oauth: { store, user: 'ada' } });
console.log((await source.tools()).at(-1).name);
await source.close();
await store.close();

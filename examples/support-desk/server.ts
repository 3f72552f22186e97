import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { serve } from '@hono/node-server';
import { build } from 'esbuild';
import { Hono } from 'hono';
import type { Provider } from 'keelson';
import { sqlite } from 'keelson/memory/sqlite';
import { provider } from 'keelson/providers';
import { createHandler, type User } from 'keelson/server';
import { createSupportAgent, type UserContext } from './desk.ts';
import { createScriptedModel } from './scripted-model.ts';
import { Shop } from './shop.ts';

const resolvePath = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const { values: options } = parseArgs({
  options: {
    model: { type: 'string' },
    price: { type: 'string' },
    port: { type: 'string', default: '3000' },
    db: { type: 'string', default: resolvePath('.keelson/desk.db') },
    cap: { type: 'string', default: '0.50' },
  },
});

const limitUsd = Number(options.cap);
const memory = sqlite(options.db);
const [input = Number.NaN, output = Number.NaN] = options.price?.split(',').map(Number) ?? [];
const price = options.price === undefined ? undefined : { input, output };
const model: Provider = options.model ? provider(options.model, { price }) : createScriptedModel(price);
// The page hides the cause of a failed run, so configuration errors are reported at startup.
model.check?.();
if (!((await model.describe?.()) ?? model.model).price) {
  throw new Error(`--cap needs the price of ${options.model}. Pass --price IN,OUT, in dollars per million tokens.`);
}
const agent = createSupportAgent(model, memory, limitUsd);

/** DEMO AUTHENTICATION: it trusts a request header. A real application verifies a session cookie or a token here. */
function authenticate(request: Request): Required<User<UserContext>> | undefined {
  const [id, role, shop] = /^(customer|manager)@(north|south)$/.exec(request.headers.get('x-demo-user') ?? '') ?? [];
  return id ? { id, context: { role, shop } as UserContext } : undefined;
}

const handler = createHandler(agent, {
  authenticate,
  getApprovalGroup: ({ context }) => context?.shop,
  canApprove: ({ context }) => context?.role === 'manager',
});

const { outputFiles } = await build({
  entryPoints: [resolvePath('page/app.tsx')],
  bundle: true,
  minify: true,
  write: false,
});

const app = new Hono()
  // Rejects other host names, because DNS rebinding would expose the demo authentication to any site.
  .use(async (c, next) => (/^(127\.0\.0\.1|localhost)$/.test(new URL(c.req.url).hostname) ? next() : c.body(null, 403)))
  .get('/', async (c) => c.html(await readFile(resolvePath('page/index.html'), 'utf8')))
  .get('/style.css', async (c) =>
    c.body(await readFile(resolvePath('page/style.css')), 200, { 'content-type': 'text/css' }),
  )
  .get('/app.js', (c) => c.body(outputFiles[0]?.text ?? '', 200, { 'content-type': 'text/javascript' }))
  .get('/api/model', (c) => c.json({ model: options.model }))
  .get('/api/summary', async (c) => {
    const userContext = authenticate(c.req.raw)?.context;
    if (userContext?.role !== 'manager') return c.json({ error: 'Only a manager may see the summary.' }, 403);
    const shop = new Shop(memory, userContext.shop);
    const { usd: spentUsd = 0, tokens } = await agent.spending(userContext.shop);
    return c.json({ spentUsd, tokens, limitUsd, orders: await shop.listOrders(), refunds: await shop.listRefunds() });
  })
  .all('/api/*', (c) => handler(c.req.raw));

serve({ fetch: app.fetch, hostname: '127.0.0.1', port: Number(options.port) }, ({ port }) => {
  console.log(`Support desk on http://127.0.0.1:${port} (${options.model ?? 'scripted model'}, demo log-in)`);
});

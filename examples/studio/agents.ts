// A shop's agents, knowledge base and crew, on scripted models.
import { join } from 'node:path';
import { Agent } from 'keelson';
import { sqlite } from 'keelson/memory/sqlite';
import { knowledgeBase } from 'keelson/retrieval';
import { recordTraces } from 'keelson/studio/traces';
import { askUser } from 'keelson/tools';
import { Runtime } from 'keelson/workflow';
import { billingModel, crewModel, specialistModel, supportModel } from './scripted-models.ts';
import { getOrder, listProducts, refund } from './shop.ts';

type Context = { readonly customer?: string } | undefined;

const memory = sqlite(process.env.SHOP_DATABASE ?? join(import.meta.dirname, '.keelson/shop.db'));
/** The studio traces what it runs. This also traces the runs of other processes. */
const tracing = { middleware: [recordTraces()] };

export const handbook = knowledgeBase({ name: 'handbook' });
await handbook.sync(join(import.meta.dirname, 'handbook'));

const specialist = Agent.builder()
  .name('specialist')
  .provider(specialistModel)
  .system('You compare products from the catalog.')
  .tool(listProducts)
  .build();

export const billing = Agent.builder()
  .name('billing')
  .provider(billingModel)
  .system('You handle refunds. Look up the order first.')
  .tools([getOrder, refund])
  .memory(memory)
  .build();

export const support = Agent.builder<Context>()
  .name('support')
  .provider(supportModel)
  .system("You answer the customers of an outdoor shop. Use your tools, and cite the shop's handbook.")
  .tools([getOrder, askUser()])
  .tool(handbook.asTool({ name: 'search_handbook', description: "Searches the shop's policies" }))
  .tool(specialist.asTool({ name: 'ask_specialist', description: 'Recommends products' }))
  .handoff(billing, { description: 'Refunds and invoices' })
  .budget({ usd: 1, per: ({ context }) => `customer:${context?.customer ?? 'guest'}` })
  .memory(memory)
  .use(tracing)
  .build();

export const newsletter = Runtime.fromFile(join(import.meta.dirname, 'agents.yaml'), {
  providers: { scripted: crewModel },
  memory,
  use: [tracing],
  quiet: true,
});

export default support;

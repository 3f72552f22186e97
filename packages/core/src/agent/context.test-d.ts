import { Agent, type Guard, type Hint, hasToolCall, type Middleware, type ToolContext, Type, tool } from 'keelson';
import { wrapUp } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { askUser } from 'keelson/tools';
import { expectTypeOf } from 'vitest';

type Context = { userId: string; plan: 'free' | 'pro' };
type Tenant = { tenant: string };

const fields = { name: 'a', description: '', inputSchema: Type.Object({ id: Type.String() }) };
const provider = scripted([]);
const plain = tool({ ...fields, execute: async ({ id }) => id.length });
const forUser = tool({ ...fields, execute: (_, { context }: ToolContext<{ userId: string }>) => context.userId });
const forTenant = tool({ ...fields, execute: (_, { context }: ToolContext<Tenant>) => context.tenant });
const external = tool({ ...fields, outputSchema: Type.String(), needsApproval: ({ id }) => id === '' });
expectTypeOf(plain.execute).returns.toEqualTypeOf<Promise<number>>();

const untyped = Agent.builder().name('untyped').provider(provider).build();
const tenantAgent = Agent.builder<Tenant>().name('tenant').provider(provider).build();
const base = Agent.builder<Context>().provider(({ context }) => (context.plan === 'pro' ? provider : provider));
const agent = base
  .system(async ({ context }) => context.plan)
  .workingDirectory(({ context }) => context.userId)
  .tools([plain, forUser, external, askUser(), untyped.asTool({ name: 'a', description: '' })])
  .tools(({ context }) => (context.plan === 'pro' ? [plain, forUser] : []))
  .tool(
    tool({
      ...fields,
      needsApproval: (_, { context }) => context.plan === 'free',
      execute: (_, { context }) => expectTypeOf(context).toEqualTypeOf<Context>(),
    }),
  )
  .guard({ name: 'g', on: ['input'], check: (_, { context }) => ({ type: context.plan === 'pro' ? 'allow' : 'deny' }) })
  .hint({ name: 'h', advise: ({ context }) => context.userId })
  .budget({ usd: 1, per: ({ context }) => context.userId })
  .use({ middleware: [{ name: 'm', wrapRun: ({ run }, next) => (run.context.plan ? next() : next()) }] })
  .onApproval((_, { context }) => context.plan === 'pro')
  .prepareStep(({ step, context }) => (step === 0 ? { system: context.plan, toolChoice: 'required' } : undefined))
  .stopWhen(hasToolCall('a'))
  .handoff(untyped)
  .handoff(() => base.build())
  .build();

declare const tenantGuard: Guard<'input', Tenant>;
declare const tenantMiddleware: Middleware<Tenant>;
// @ts-expect-error the tool needs another context
base.tool(forTenant);
// @ts-expect-error the same holds for a function's list
base.tools(() => [forTenant]);
// @ts-expect-error an agent without a context type has none to give
Agent.builder().tool(forUser);
// @ts-expect-error the guard needs another context
base.guard(tenantGuard);
// @ts-expect-error the middleware needs another context
base.use({ middleware: [tenantMiddleware] });
// @ts-expect-error the target needs another context
base.handoff(tenantAgent);
// @ts-expect-error the sub-agent needs another context
base.tool(tenantAgent.asTool({ name: 'a', description: '' }));

const context: Context = { userId: 'u', plan: 'pro' };
const session = agent.session('s');
// @ts-expect-error the context is required
session.say('');
// @ts-expect-error the same holds with other options
session.say('', { signal: AbortSignal.abort() });
// @ts-expect-error the context lacks a field
agent.execute('', { context: { userId: 'u' } });
// @ts-expect-error a decision runs tools too
session.approve('id');
session.submitResult('id', 1, { context });
session.resume({ context });
declare const parent: ToolContext<Context>;
agent.execute({ messages: [] }, { parent });

const Review = Type.Object({ stars: Type.Integer(), tags: Type.Array(Type.Object({ name: Type.String() })) });
expectTypeOf((await session.sayStructured('', Review, { context })).stars).toEqualTypeOf<number>();
for await (const partial of session.say('', { context, schema: Review }).partials())
  expectTypeOf(partial).toEqualTypeOf<{ stars?: number; tags?: { name?: string }[] }>();

const reviewer = agent.asTool({ ...fields, outputSchema: Review, needsApproval: ({ id }) => id === '' });
expectTypeOf((await reviewer.execute({ id: '' }, parent)).stars).toEqualTypeOf<number>();

// A hint receives its helpers, and one that does not use them can be called without.
const hint: Hint = { name: 'h', advise: (_, { applyResultGuards }) => applyResultGuards('search', 'text') };
base.hint({ name: 'wrapper', advise: (run, helpers) => hint.advise(run, helpers) });
base.hint({ name: 'wrapper', advise: (run) => wrapUp().advise(run) });

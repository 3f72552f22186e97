import { Agent, type Provider } from 'keelson';
import { createHandler, type User } from 'keelson/server';
import { expectTypeOf } from 'vitest';

type Context = { tenant: string };
declare const model: Provider;
declare const user: User<Context> | string;
const agent = Agent.builder<Context>().provider(model).build();

createHandler(agent, {
  authenticate: () => ({ id: 'u', context: { tenant: 'north' } }),
  canApprove: ({ context }, approval) => {
    expectTypeOf(approval.context?.tenant).toEqualTypeOf<string | undefined>();
    return context?.tenant === approval.context?.tenant;
  },
});

// @ts-expect-error The agent requires a context.
createHandler(agent, { authenticate: () => 'u' });
// @ts-expect-error The context lacks `tenant`.
createHandler(agent, { authenticate: () => ({ id: 'u', context: { plan: 'pro' } }) });

// Without a context type on the agent, that of `authenticate` is used.
createHandler(Agent.builder().provider(model).build(), {
  authenticate: () => user,
  canApprove: ({ context }) => context?.tenant === 'north',
});

import { Agent, type Memory, type Provider, type RunState, type ToolContext, Type, tool } from 'keelson';
import { type Order, Shop } from './shop.ts';

/** The authenticated user's context. It is passed to tools and to the budget, never to the model. */
export interface UserContext {
  readonly shop: string;
  readonly role: 'customer' | 'manager';
}

export interface RefundInput {
  readonly orderId: string;
  readonly amount: number;
  readonly reason: string;
}

/** The handler hides the text of an error, so a refusal that the customer must read is returned as a result. */
export type RefundOutput = { readonly refunded: number } | { readonly refusal: string };

function explainRefusal(order: Order | undefined): string {
  if (!order) return 'You have no order with that number.';
  if (order.refundable === 0) return `Order ${order.id} has already been refunded in full.`;
  return `At most $${order.refundable.toFixed(2)} of order ${order.id} can be refunded.`;
}

export function createSupportAgent(model: Provider, memory: Memory, limitUsd: number): Agent<UserContext> {
  const getShop = ({ context }: { context: UserContext }) => new Shop(memory, context.shop);

  const orders = tool({
    name: 'orders',
    description: 'Lists the customer’s orders, with amounts in dollars',
    inputSchema: Type.Object({}),
    idempotent: true,
    execute: (_input, run: ToolContext<UserContext>) => getShop(run).listOrders(),
  });

  const refund = tool({
    name: 'refund',
    description: 'Refunds an order, wholly or in part. A manager must approve it.',
    inputSchema: Type.Object({
      orderId: Type.String(),
      amount: Type.Number({ minimum: 0.01, description: 'In dollars' }),
      reason: Type.String(),
    }),
    // A refund that cannot be paid is refused without a manager. This is safe only because `refundable` never increases.
    needsApproval: async ({ orderId, amount }, run: RunState<UserContext>) =>
      amount <= ((await getShop(run).findOrder(orderId))?.refundable ?? 0),
    idempotent: true,
    async execute({ orderId, amount }, run: ToolContext<UserContext>): Promise<RefundOutput> {
      const shop = getShop(run);
      const isPaid = await shop.payRefund({ orderId, amount, key: run.idempotencyKey });
      return isPaid ? { refunded: amount } : { refusal: explainRefusal(await shop.findOrder(orderId)) };
    },
  });

  const base = Agent.builder<UserContext>().provider(model).tool(orders);
  const specialist = base
    .name('refunds')
    .system('You are a shop’s refund specialist. Look orders up before you refund them. Be brief, in plain text.')
    .tool(refund)
    .build();

  // The root agent's store and budget also apply after the handoff.
  return base
    .system('You are a shop’s support desk. Transfer requests for a refund. Be brief, in plain text.')
    .handoff(specialist, { description: 'Handles requests for a refund' })
    .memory(memory)
    .budget({ usd: limitUsd, per: ({ context }) => context.shop })
    .build();
}

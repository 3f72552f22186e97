import { Type, tool } from 'keelson';

const ORDERS = [
  { id: '1001', item: 'Ridge tent', totalUsd: 248, status: 'in transit' },
  { id: '1002', item: 'Camp stove', totalUsd: 48, status: 'delivered' },
  { id: '1003', item: 'Trail backpack', totalUsd: 129, status: 'delivered' },
];

const PRODUCTS = [
  { name: 'Ridge tent', category: 'tents', priceUsd: 248, weightKg: 1.4 },
  { name: 'Basecamp tent', category: 'tents', priceUsd: 189, weightKg: 3.2 },
  { name: 'Trail backpack', category: 'backpacks', priceUsd: 129, weightKg: 1.1 },
];

export const getOrder = tool({
  name: 'get_order',
  description: 'Returns the item, total and status of an order',
  inputSchema: Type.Object({ id: Type.String({ description: 'The order number, such as 1001' }) }),
  idempotent: true,
  execute({ id }) {
    const order = ORDERS.find((candidate) => candidate.id === id);
    if (!order) throw new Error(`There is no order ${id}.`);
    return order;
  },
});

export const listProducts = tool({
  name: 'list_products',
  description: 'Lists the products of a category',
  inputSchema: Type.Object({ category: Type.Enum(['tents', 'backpacks']) }),
  idempotent: true,
  execute: ({ category }) => PRODUCTS.filter((product) => product.category === category),
});

export const refund = tool({
  name: 'refund',
  description: 'Refunds an order to its original payment method',
  inputSchema: Type.Object({ orderId: Type.String(), amountUsd: Type.Number({ exclusiveMinimum: 0 }) }),
  needsApproval: true,
  execute: ({ orderId, amountUsd }) => `Refunded $${amountUsd} for order ${orderId}.`,
});

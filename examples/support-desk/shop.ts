import type { Memory } from 'keelson';
import { updateValue } from 'keelson/extend';

export interface Refund {
  readonly orderId: string;
  readonly amount: number;
  /** The idempotency key, which deduplicates a second execution after a crash. */
  readonly key: string;
}

/** Sample data: each shop's one customer has these orders. */
const ORDERS = [
  { id: '1001', item: 'Enamel kettle', total: 48, status: 'delivered' },
  { id: '1002', item: 'Wool blanket', total: 120, status: 'on its way' },
];

function getRefundableAmount(refunds: readonly Refund[], orderId: string): number {
  const total = ORDERS.find(({ id }) => id === orderId)?.total ?? 0;
  const refunded = refunds.reduce((sum, refund) => sum + (refund.orderId === orderId ? refund.amount : 0), 0);
  return Math.round((total - refunded) * 100) / 100;
}

/** One shop's orders and payments. Replace it with your own services. */
export class Shop {
  readonly #memory: Memory;
  readonly #id: string;

  constructor(memory: Memory, id: string) {
    this.#memory = memory;
    this.#id = id;
  }

  async listRefunds(): Promise<Refund[]> {
    return ((await this.#memory.get('refunds', this.#id)) ?? []) as unknown as Refund[];
  }

  async listOrders() {
    const refunds = await this.listRefunds();
    return ORDERS.map((order) => ({ ...order, refundable: getRefundableAmount(refunds, order.id) }));
  }

  /** Records `refund` atomically. Returns false if it exceeds the refundable amount of its order. */
  async payRefund(refund: Refund): Promise<boolean> {
    let isPaid = false;
    await updateValue<Refund[]>(this.#memory, 'refunds', this.#id, (refunds = []) => {
      const isRecorded = refunds.some(({ key }) => key === refund.key);
      isPaid = isRecorded || refund.amount <= getRefundableAmount(refunds, refund.orderId);
      return isPaid && !isRecorded ? [...refunds, refund] : refunds;
    });
    return isPaid;
  }

  async findOrder(orderId: string) {
    return (await this.listOrders()).find(({ id }) => id === orderId);
  }
}

export type Order = Awaited<ReturnType<Shop['listOrders']>>[number];

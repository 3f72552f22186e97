import { type CompletionRequest, type Message, startsTurn, textOf } from 'keelson';
import { type ScriptedReply, scripted } from 'keelson/testing';
import type { Order } from './shop.ts';

const POLICY =
  'You can return anything within 30 days of delivery, used or not. Ask for a refund here and name the order. ' +
  'A manager looks at every request, and the answer appears in this chat, even if you close the page meanwhile. ' +
  'The money goes back the way that you paid. This reply is long so that you can reload the page while it is ' +
  'being written: it will carry on to its last word.';

function describeRefund(resultText: string): string {
  if (resultText.includes('"refunded"')) return 'Good news: your refund is on its way.';
  return 'I am sorry, that refund was not made.';
}

function createResponse({ messages, tools }: CompletionRequest): ScriptedReply {
  const last = messages.at(-1) as Message;
  if (last.role === 'tool' && last.outcome === 'waiting') return { text: 'That refund is waiting for a manager.' };
  if (last.role === 'tool' ? last.name === 'refund' : !startsTurn(last)) return { text: describeRefund(textOf(last)) };

  const userText = textOf(messages.findLast(startsTurn) as Message);
  if (/policy|return/i.test(userText)) return { text: POLICY };
  if (!/refund|order/i.test(userText)) {
    return {
      text: `You wrote “${userText}”. I follow a script: ask me about an order, a refund or the returns policy.`,
    };
  }
  const isRefundRequest = /refund/i.test(userText);
  const canRefund = tools?.some(({ name }) => name === 'refund');
  if (isRefundRequest && !canRefund) return { toolCalls: [{ name: 'transfer_to_refunds' }] };
  if (last.role !== 'tool' || last.name !== 'orders') return { toolCalls: [{ name: 'orders' }] };

  const orders: Order[] = JSON.parse(textOf(last));
  const order = orders.find(({ id }) => userText.includes(id));
  if (!order) return { text: `Which order do you mean? You have ${orders.map(({ id }) => id).join(' and ')}.` };
  if (!isRefundRequest) return { text: `Order ${order.id} (${order.item}) is ${order.status}.` };
  const amount = Number(/\$(\d+(\.\d\d?)?)/.exec(userText)?.[1] ?? order.total);
  return {
    text: `I found it: ${order.item}. I will request the refund.`,
    toolCalls: [{ name: 'refund', arguments: { orderId: order.id, amount, reason: userText } }],
  };
}

/** A keyword matcher, not a language model. It has a fictitious price, so that the budget applies to it. */
export const createScriptedModel = (price = { input: 3, output: 15 }, delayMs = 40) =>
  scripted((request) => ({ ...createResponse(request), delayMs }), { price });

// Models whose responses are templates, filled with real tool results. They report a price and cached tokens.
import { type CompletionRequest, type Message, startsTurn, textOf } from 'keelson';
import { sumTokens } from 'keelson/extend';
import { type ScriptedReply, scripted } from 'keelson/testing';

interface Turn {
  readonly question: string;
  /** The last message, if it is the result of a call. */
  readonly result: Extract<Message, { role: 'tool' }> | undefined;
  readonly request: CompletionRequest;
}

const WORD_DELAY_MS = 15;
const PROMPT_TOKENS = 1200;

/** The delay between words. It is 0 while the sample sessions are created. */
export const streaming = { delayMs: WORD_DELAY_MS };

function createModel(id: string, input: number, respond: (turn: Turn) => ScriptedReply) {
  function handleRequest(request: CompletionRequest): ScriptedReply {
    const { messages } = request;
    const last = messages.at(-1);
    const question = textOf(messages.findLast(startsTurn) ?? { content: '' });
    const previousLength = messages.findLastIndex(({ role }) => role === 'assistant');
    const usage = {
      inputTokens: PROMPT_TOKENS + sumTokens(messages),
      cachedInputTokens: previousLength === -1 ? 0 : PROMPT_TOKENS + sumTokens(messages.slice(0, previousLength)),
    };
    return { ...respond({ question, result: last?.role === 'tool' ? last : undefined, request }), usage, ...streaming };
  }
  return scripted(handleRequest, {
    id,
    price: { input, cachedInput: input / 10, output: input * 5 },
    maxOutputTokens: 2000,
  });
}

const callTool = (name: string, input: object, reasoning?: string) => ({
  reasoning,
  toolCalls: [{ name, arguments: input }],
});
const findOrderId = (text: string) => /\d{4}/.exec(text)?.[0];

const HELP = `I am a **scripted** model, so I know only these requests:

| Say | To see |
|---|---|
| Where is order 1001? | reasoning and a tool call |
| Where is my order? | a question to you |
| What is the returns policy? | a knowledge search, with citations |
| Which tent do you recommend? | a sub-agent |
| Refund order 1002 | a handoff and an approval |`;

function formatOrder(content: string): string {
  const { id, item, totalUsd, status } = JSON.parse(content);
  return `Order **${id}** is _${status}_.\n\n| Item | Total |\n|---|---|\n| ${item} | $${totalUsd} |`;
}

export const supportModel = createModel('large', 3, ({ question, result }) => {
  if (result?.isError) return { text: `That did not work: ${result.content}` };
  if (result?.name === 'ask_user') return callTool('get_order', { id: findOrderId(result.content) ?? result.content });
  if (result?.name === 'get_order') return { text: formatOrder(result.content) };
  if (result?.name === 'search_handbook') {
    const passage = result.sources?.[0]?.text?.replace(/^#.*\n+/, '').replaceAll('\n', '\n> ');
    return { text: passage ? `The handbook says:\n\n> ${passage}` : 'The handbook has nothing on that.' };
  }
  if (result) return { text: `Our product specialist says:\n\n${result.content}` };
  const id = findOrderId(question);
  if (/refund/i.test(question)) return callTool('transfer_to_billing', {}, 'Refunds belong to the billing agent.');
  if (id) return callTool('get_order', { id }, `The customer gave the order number ${id}, so I can look it up.`);
  if (/order/i.test(question))
    return callTool('ask_user', { question: 'What is the order number?', options: ['1001', '1002', '1003'] });
  if (/return|ship|warranty|policy/i.test(question)) return callTool('search_handbook', { query: question });
  return /tent|recommend/i.test(question) ? callTool('ask_specialist', { prompt: question }) : { text: HELP };
});

export const billingModel = createModel('large', 3, ({ question, result }) => {
  if (result?.isError) return { text: `I have not refunded anything. ${result.content}` };
  if (result?.name === 'refund') return { text: `${result.content} It takes up to **five business days**.` };
  if (result?.name === 'get_order') {
    const { id, totalUsd } = JSON.parse(result.content);
    return callTool('refund', { orderId: id, amountUsd: totalUsd }, 'The order exists, so I can refund its total.');
  }
  const id = findOrderId(question);
  return id ? callTool('get_order', { id }) : { text: 'Which order should I refund? Try `1002`.' };
});

export const specialistModel = createModel('small', 0.5, ({ result }) => {
  if (!result) return callTool('list_products', { category: 'tents' });
  const tents: { name: string; priceUsd: number; weightKg: number }[] = JSON.parse(result.content);
  const lines = tents.map(({ name, priceUsd, weightKg }) => `- **${name}**: $${priceUsd}, ${weightKg} kg`);
  return { text: `${lines.join('\n')}\n\nFor hiking, take the lighter one.` };
});

/** The first draft has no closing line, so that the critic sends it back. */
export const crewModel = createModel('small', 0.5, ({ request: { system = '', messages } }) => {
  const prompt = messages.map(textOf).join('\n');
  const product = /Describe the product (.*) in one line/.exec(system)?.[1];
  if (product) return { text: `**${product}** is back in stock, with a warranty of two years.` };
  if (system.includes('Review the newsletter')) {
    const approved = prompt.includes('Shipping is free');
    return { text: JSON.stringify({ approved, comment: approved ? 'Ready.' : 'Mention free shipping.' }) };
  }
  const lines: string[] = JSON.parse(/^\[.*\]$/m.exec(prompt)?.[0] ?? '[]');
  const closing = prompt.includes('Feedback from') ? '\nShipping is free above $50.\n' : '';
  return { text: `# New this month\n\n${lines.map((line) => `- ${line}\n`).join('')}${closing}` };
});

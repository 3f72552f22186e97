import { inMemory } from 'keelson';
import { contains, defineEvaluation, maxCost, type Scorer, toolOrder } from 'keelson/evals';
import { createSupportAgent, type UserContext } from './desk.ts';
import { createScriptedModel } from './scripted-model.ts';
import { Shop } from './shop.ts';

/** The data of the shops, which the tools change. Sessions and budgets are in each trial's own store. */
const shopData = inMemory();

/** Checks the effect of a conversation, whatever the model said about it. */
const paid: Scorer<unknown, UserContext> = {
  name: 'paid',
  async score({ context, metadata }) {
    const refunds = await new Shop(shopData, context.shop).listRefunds();
    const total = refunds.reduce((sum, { amount }) => sum + amount, 0);
    return total === metadata.paid || { score: 0, reason: `The shop paid $${total}, expected $${metadata.paid}.` };
  },
};

export default defineEvaluation({
  name: 'support-desk',
  agent: createSupportAgent(createScriptedModel(undefined, 0), shopData, 0.5),
  // Each trial has a new shop, so that no refund affects another trial.
  context: (): UserContext => ({ shop: crypto.randomUUID(), role: 'customer' }),
  cases: new URL('support.cases.yaml', import.meta.url),
  scorers: [paid, contains(), toolOrder(({ metadata }) => metadata.tools, { exact: true }), maxCost(0.02)],
  budget: { usd: 1 },
});

// The last case fails: the scripted model does not know that "parcel" means an order.
import { contains, defineEvaluation, toolCalled } from 'keelson/evals';
import { support } from './agents.ts';

export default defineEvaluation({
  agent: support,
  cases: [
    { name: 'order status', input: 'Where is order 1001?', expected: '1001', scorers: [toolCalled('get_order')] },
    { name: 'order without a number', input: 'Where is my order?', expected: '1002', answers: { ask_user: '1002' } },
    { name: 'warranty', input: 'What is the warranty on tents?', expected: 'handbook' },
    { name: 'returns', input: 'What is the returns policy?', expected: 'handbook' },
    { name: 'advice', input: 'Which tent do you recommend?', expected: 'tent' },
    { name: 'refund rejected', input: 'Refund order 1003.', expected: 'not refunded', approvals: false },
    { name: 'parcel', input: 'Has my parcel left yet?', expected: 'order number', scorers: [toolCalled('get_order')] },
  ],
  scorers: [contains()],
  thresholds: { contains: 0.8 },
});

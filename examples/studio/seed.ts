// Fills an empty store with sample sessions and a run of the crew, so that every screen has something to show.
import { flushTraces } from 'keelson/studio/traces';
import { newsletter, support } from './agents.ts';
import { streaming } from './scripted-models.ts';

const CONVERSATIONS = [
  ['c-2041', 'What is the warranty on tents?'],
  ['c-1877', 'Where is my order?'],
  ['c-2041', 'Please refund order 1003, the zipper broke.'],
  ['c-3310', 'Where is order 1001?', 'What is the returns policy?', 'Which tent do you recommend?'],
];

if ((await support.sessions({ limit: 1 })).sessions.length === 0) {
  streaming.delayMs = 0;
  await newsletter.run();
  for (const [customer, ...questions] of CONVERSATIONS) {
    const session = support.sessionAuto();
    for (const question of questions) await session.say(question, { context: { customer } });
  }
  await flushTraces(support.memory);
}

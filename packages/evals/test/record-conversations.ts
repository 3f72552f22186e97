// Usage: record-conversations.ts CASSETTE NAME MODE. Each conversation has a first turn that every process shares.
import { Agent } from '@keelson/core';
import { scripted } from '@keelson/core/testing';
import { recorded } from '../src/index.ts';

const [path, name, mode] = process.argv.slice(2);
const model = scripted(() => ({ text: crypto.randomUUID(), delayMs: 20 }));
const agent = Agent.builder().provider(recorded(model, { path, mode })).build();
for (let index = 0; index < 20; index++) {
  const session = agent.sessionAuto();
  for (const input of [`Shared question ${index}`, `Question of ${name}`])
    console.log((await session.say(input)).finalResponse);
}

import { appendFileSync } from 'node:fs';
import { sqlite } from 'keelson/memory/sqlite';
import { buildAgent, createPlan, driveToCompletion } from '../../../core/test/random-agents.ts';

// Runs a random agent on SQLite, and sends itself SIGKILL once write number `killAt` has been applied.

const { path, journalPath, sessionId, seed, killAt } = JSON.parse(process.argv[2]);

// An old heartbeat shortens the wait of the process that takes over.
const getTime = Date.now;
Date.now = () => getTime() - 60_000;

const store = sqlite(path);
let writeCount = 0;
const wrapWrite =
  (method) =>
  async (...args) => {
    const result = await store[method](...args);
    if (writeCount++ === killAt) process.kill(process.pid, 'SIGKILL');
    return result;
  };
const memory = { ...store, append: wrapWrite('append'), swap: wrapWrite('swap') };
const record = (entry) => entry.type === 'event' || appendFileSync(journalPath, `${JSON.stringify(entry)}\n`);
const plan = createPlan(seed);
await driveToCompletion(buildAgent(plan.root, memory, record).session(sessionId), plan, record);
await store.close();
process.disconnect();

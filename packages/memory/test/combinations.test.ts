import { mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sqlite } from 'keelson/memory/sqlite';
import { expect, test } from 'vitest';
import { expectPromisesToHold } from '../../core/test/random-agent-checks.ts';
import { buildAgent, createPlan, driveToCompletion } from '../../core/test/random-agents.ts';
import { useProgram } from './child.ts';

const startAgent = useProgram('random-agent');
/** Its plan has sub-agents three deep, a handoff, approvals and questions. */
const seed = 43;
const WRITES_PER_KILL = Number(process.env.KEELSON_WRITES_PER_KILL ?? 5);

test('a random agent on SQLite keeps every promise after a SIGKILL', { timeout: 600_000 }, async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'keelson-combinations-'));
  const path = join(directory.path, 'agent.db');
  const plan = createPlan(seed);
  const crashes = [];
  for (let killAt = 0; ; killAt += WRITES_PER_KILL) {
    const [sessionId, journalPath] = [`killed-at-${killAt}`, join(directory.path, `${killAt}.jsonl`)];
    writeFileSync(journalPath, '');
    const exited = await startAgent({ path, journalPath, sessionId, seed, killAt }).exited;
    if (exited === 0) break;
    expect(exited).toBe('SIGKILL');
    crashes.push({ sessionId, journalPath });
  }
  expect(crashes.length).toBeGreaterThan(100 / WRITES_PER_KILL);

  const memory = sqlite(path);
  const resumed = crashes.map(async ({ sessionId, journalPath }) => {
    const records = readFileSync(journalPath, 'utf8')
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line));
    const record = (entry) => records.push(entry);
    const agent = buildAgent(plan.root, memory, record);
    const result = await driveToCompletion(agent.session(sessionId), plan, record);
    await expectPromisesToHold({ plan, agent, sessionId, result, records, wasKilled: true });
  });
  await Promise.all(resumed);
  await memory.close();
});

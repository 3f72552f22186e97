import { readFileSync } from 'node:fs';
import { Agent } from 'keelson';
import { exportSession, replaySession } from 'keelson/evals';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';
import { createRecordingTool } from './scenarios/scenario.ts';
import { loadDump, type StoreDump } from './store-dump.ts';

const FIXTURES = [
  'messages',
  'approvals',
  'crashes',
  'summaries',
  'chats',
  'provider-data',
  'rate-limits',
  'crew-finished',
  'crew-unfinished',
];

test.each(FIXTURES)('format 1: each session of %s is exported and replayed', async (name) => {
  const path = new URL(`format-1/stores/${name}.json`, import.meta.url);
  const store: StoreDump = JSON.parse(readFileSync(path, 'utf8')).store;
  const memory = await loadDump(store);
  const selectResponses = (log) => log.flatMap(({ role, content }) => (role === 'assistant' ? content : []));
  for (const [id, log] of Object.entries(store.logs)) {
    const recording = await exportSession({ id, memory });
    const toolNames = new Set(log.flatMap(({ toolCalls = [] }) => toolCalls.map((call) => call.name)));
    const needsApproval = log.some((message) => message.needsApproval);
    const tools = [...toolNames].map((toolName) => createRecordingTool(toolName, { needsApproval }).tool);
    const builder = Agent.builder().provider(scripted([]));
    const { messages } = await replaySession(builder.tools(tools).build(), recording);
    expect(selectResponses(messages)).toEqual(selectResponses(log));
    if (log.some(({ role, needsApproval }) => role === 'tool' || needsApproval))
      await expect(replaySession(builder.build(), recording)).rejects.toMatchObject({ code: 'replay_diverged' });
  }
});

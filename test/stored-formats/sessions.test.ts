import { readFileSync } from 'node:fs';
import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
import { expect, test } from 'vitest';
import { expectValidHistory } from '../../packages/core/test/support.ts';
import { createRecordingTool } from './scenarios/scenario.ts';
import { loadDump, type StoreDump } from './store-dump.ts';

test.each(['messages', 'approvals', 'crashes', 'spending', 'summaries', 'chats'])(
  'format 1: the sessions of %s are listed, and a fork at any message continues without running a call',
  async (name) => {
    const path = new URL(`format-1/stores/${name}.json`, import.meta.url);
    const store: StoreDump = JSON.parse(readFileSync(path, 'utf8')).store;
    const recorders = ['charge', 'refund', 'read'].map((name) => createRecordingTool(name, { idempotent: true }));
    const provider = scripted(() => 'Continued.');
    const agent = Agent.builder()
      .provider(provider)
      .memory(await loadDump(store))
      .tools(recorders.map(({ tool }) => tool))
      .build();

    const { sessions } = await agent.sessions();
    expect(sessions.map(({ id }) => id)).toEqual(Object.keys(store.logs).sort());
    for (const { id, metadata } of sessions) {
      const [session, log] = [agent.session(id), store.logs[id]];
      expect(metadata).toEqual({});
      for (let at = 1; at <= log.length; at++) {
        const fork = await session.fork({ at });
        expect(await fork.resume()).toMatchObject({ status: 'done', approvals: [] });
        const { messages } = await fork.say('Continue.', { messageId: 'm1' });
        expect(messages.slice(0, at)).toEqual(log.slice(0, at));
        await fork.delete();
      }
      expect(await session.messages()).toEqual(log);
    }
    for (const request of provider.requests) expectValidHistory(request.messages);
    expect(recorders.flatMap(({ executions }) => executions)).toEqual([]);
  },
);

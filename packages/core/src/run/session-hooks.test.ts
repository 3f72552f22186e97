import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
import { expect, onTestFinished, test, vi } from 'vitest';

const createAgent = (sessionHooks) =>
  Agent.builder()
    .provider(scripted(() => 'Hello'))
    .use({ sessionHooks })
    .build();

test("reports each run's messages, and a deletion only after a running hook has ended", async () => {
  const calls = [];
  let deletion;
  const agent = createAgent({
    async afterRun({ messages }, initialMessageCount) {
      if (initialMessageCount > 0) deletion = agent.session('s').delete();
      await new Promise(setImmediate);
      calls.push(messages.slice(initialMessageCount).map(({ content }) => content));
    },
    beforeDelete: (sessionId) => calls.push(sessionId),
  });
  await agent.execute('One-off');
  for (const prompt of ['First', 'Second']) await agent.session('s').say(prompt);
  await deletion;
  expect(calls).toEqual([['First', 'Hello'], ['Second', 'Hello'], 's']);
});

test('a failure of afterRun is logged, and the run resolves', async () => {
  const logError = vi.spyOn(console, 'error').mockImplementation(() => {});
  onTestFinished(() => logError.mockRestore());
  const agent = createAgent({ afterRun: () => Promise.reject(new Error('Disk full')) });
  expect((await agent.session('s').say('Hi')).finalResponse).toBe('Hello');
  expect(logError).toHaveBeenCalledOnce();
});

test('rejects a misspelled hook', () => {
  expect(() => createAgent({ afterRn() {} })).toThrow('Did you mean "afterRun"');
});

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { Agent, ProviderError, Type } from 'keelson';
import { assertStablePrefix, findPrefixChange } from 'keelson/evals';
import { longTermMemory, skills, toolSearch } from 'keelson/retrieval';
import { compactToolResults, steering, summarise } from 'keelson/steering';
import { scripted } from 'keelson/testing';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTestTool } from '../../../../test/support/helpers.ts';
import { createCountingTool, createTempDirectory, createTestCrew } from '../../../workflow/test/crew.ts';
import { runScenario, scenarios } from '../../test/random-session.ts';

const createCall = (name, input = {}) => ({ toolCalls: [{ name, arguments: input }] });
const listChanges = (requests) =>
  requests.flatMap((request, index) => (index > 0 && findPrefixChange(requests[index - 1], request)?.path) || []);

describe('assertStablePrefix', () => {
  const createTool = (name, description = '') => ({ name, description, inputSchema: { type: 'object', required: [] } });
  const first = {
    system: 'Be brief.',
    tools: [createTool('a'), createTool('b')],
    messages: [{ role: 'user', content: 'Hi' }],
  };
  const second = {
    ...first,
    messages: [
      { role: 'user', content: 'Hi', id: 'm1' },
      { role: 'assistant', content: 'Hello' },
    ],
  };

  test('accepts requests that only grow, whatever their other settings', () => {
    expect(() => assertStablePrefix([first, first, { ...structuredClone(second), maxTokens: 5 }])).not.toThrow();
    expect(findPrefixChange(first, second)).toBeUndefined();
  });

  test.each([
    [{ system: 'Be kind.' }, 'system changed:\n  previous: "Be brief."\n  next:     "Be kind."'],
    [{ tools: first.tools.toReversed() }, 'tools[0].name (the tool "a") changed'],
    [{ tools: [...first.tools, createTool('c')] }, 'tools[2] (the tool "c") was added'],
    [{ tools: [first.tools[0], createTool('b', 'New')] }, 'tools[1].description (the tool "b") changed'],
    [
      { tools: [first.tools[0], { ...first.tools[1], inputSchema: { required: [], type: 'object' } }] },
      'tools changed',
    ],
    [{ responseFormat: { name: 'response', schema: {} } }, 'responseFormat was added'],
    [{ messages: first.messages }, 'messages[1] was removed'],
    [{ messages: second.messages.with(1, { role: 'assistant', content: 'Hallo' }) }, 'messages[1].content changed'],
  ])('names the first change: %j', (change, text) => {
    const assertChanged = () => assertStablePrefix([first, second, { ...second, ...change }, first]);
    expect(assertChanged).toThrow(`requests[2] would miss the prompt cache of requests[1], because ${text}`);
    const details = expect.objectContaining({ requestIndex: 2, field: Object.keys(change)[0] });
    expect(assertChanged).toThrow(expect.objectContaining({ code: 'unstable_prefix', details }));
  });

  test('shows the part of a long text that has changed', () => {
    const [previous, next] = ['10:00', '10:01'].map((time) => ({
      ...first,
      system: `${'a '.repeat(5000)}${time}${' b'.repeat(5000)}`,
    }));
    expect(findPrefixChange(previous, next).description).toMatch(
      /^system changed:\n.{40,60}10:00.{150,170}\n.{40,60}10:01.{150,170}$/,
    );
  });

  test('refuses what is not a list of requests', () => {
    expect(() => assertStablePrefix(scripted([]))).toThrow('needs a list of model requests');
  });
});

describe('requests only grow', () => {
  const read = createTestTool('read', () => 'word '.repeat(200));

  /** Each turn has the calls of `steps`, and then a text response. */
  async function converse(configure, steps, turnCount = 3) {
    const provider = scripted(Array.from({ length: turnCount }, () => [...steps, 'Done.']).flat());
    const session = configure(Agent.builder().provider(provider).system('Be brief.').tool(read)).build().session('s');
    for (let turn = 0; turn < turnCount; turn++) await session.say(`Question ${turn}`);
    expect(provider.requests).toHaveLength(turnCount * (steps.length + 1));
    return provider.requests;
  }

  test('with hints, approvals, late results, prompts, sub-agents, tool search, steering inputs, crashes and forks', async () => {
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    let pairCount = 0;
    await fc.assert(
      fc.property(scenarios, async ({ features, actions, seed }) => {
        const requestsByPrefix = new Map();
        const scenario = {
          features: features.filter((feature) => !['summary', 'toolChoice', 'childSchema'].includes(feature)),
          actions: actions.filter((action) => action !== 'sayStructured'),
          seed,
        };
        // A handoff changes the prefix, and so does the omission of content that the provider has refused.
        let failureCount = 0;
        const wrapModelCall = ({ request, run }, next) => {
          const transferCount = run.messages.filter(({ handoff }) => handoff).length;
          requestsByPrefix.getOrInsert(`${run.sessionId} ${transferCount} ${failureCount}`, []).push(request);
          return next().catch((error) => {
            failureCount++;
            throw error;
          });
        };
        await runScenario(scenario, (builder) => builder.use({ middleware: [{ name: 'requests', wrapModelCall }] }));
        for (const requests of requestsByPrefix.values()) {
          assertStablePrefix(requests);
          pairCount += requests.length - 1;
        }
      }),
      { numRuns: 100 },
    );
    expect(pairCount).toBeGreaterThan(500);
  });

  test('with the default steering', async () => {
    const requests = await converse(
      (builder) => builder.use(steering()).maxIterations(8),
      Array(7).fill(createCall('read')),
    );
    expect(requests.at(-1).messages.some(({ marker }) => marker === 'hint')).toBe(true);
    assertStablePrefix(requests);
  });

  test('with tool search', async () => {
    const steps = [
      createCall('search_tools', { query: 'ship' }),
      createCall('call_tool', { name: 'ship', arguments: {} }),
    ];
    assertStablePrefix(
      await converse((builder) => builder.use(toolSearch([createTestTool('ship', () => 'Shipped')])), steps),
    );
  });

  test('with skills, even if one is added', async () => {
    const directory = createTempDirectory();
    const addSkill = (name) => {
      mkdirSync(join(directory, name), { recursive: true });
      writeFileSync(join(directory, name, 'SKILL.md'), `---\nname: ${name}\ndescription: About ${name}.\n---\nDo it.`);
      return createCall('load_skill', { name: 'refunds' });
    };
    addSkill('refunds');
    assertStablePrefix(await converse((builder) => builder.use(skills(directory)), [() => addSkill('returns')]));
  });

  test('with long-term memory that another session adds to', async () => {
    const memory = longTermMemory({ scope: 'u1' });
    let factCount = 0;
    const other = Agent.builder()
      .provider(
        scripted(({ messages }) =>
          messages.at(-1).role === 'tool' ? 'Saved.' : createCall('save_memory', { text: `Fact ${factCount++}` }),
        ),
      )
      .use(memory)
      .build();
    const saveAndSearch = () => other.execute('Save').then(() => createCall('search_memory', { query: 'fact' }));
    const requests = await converse((builder) => builder.use(memory), [saveAndSearch]);
    expect(requests.at(-1).messages.filter(({ marker }) => marker === 'hint')).toHaveLength(2);
    assertStablePrefix(requests);
  });

  test.each([
    ['compaction', compactToolResults({ afterTokens: 2000 })],
    ['summaries', summarise({ afterTokens: 2000, provider: scripted(() => 'The summary.') })],
  ])('between %s', async (_, manager) => {
    const changes = listChanges(await converse((builder) => builder.context(manager), [createCall('read')], 20));
    expect(changes.length).toBeGreaterThan(0);
    expect(changes.length).toBeLessThanOrEqual(4);
    expect(changes.filter((path) => !path.startsWith('messages['))).toEqual([]);
  });

  test.each([
    [[], true, []],
    [[], false, []],
    [[read], false, []],
    // Some servers call no tool once a format is set, so only the correction has one.
    [[read], true, ['responseFormat', 'responseFormat']],
  ])('with one output schema and a correction (%#)', async (tools, supportsStructured, changes) => {
    const provider = scripted(['{"n":1}', 'No JSON', '{"n":2}', '{"n":3}'], { supportsStructured });
    const session = Agent.builder().provider(provider).tools(tools).build().session('s');
    for (const input of ['One', 'Two', 'Three']) await session.sayStructured(input, Type.Object({ n: Type.Number() }));
    expect(listChanges(provider.requests)).toEqual(changes);
  });

  test('for each agent of a crew, across an approval and a retry', async () => {
    const { tool } = createCountingTool('refund', { needsApproval: true });
    const reply = (_, number) =>
      [
        createCall('refund'),
        new ProviderError('server_error', 'Overloaded.', { retryable: true }),
        createCall('refund', { n: 2 }),
      ][number - 1];
    const { runtime, requests } = createTestCrew([{ id: 'a', tools: ['refund'], reply }], {
      tools: [tool],
    });
    await runtime.run({ onApproval: () => true });
    expect(requests('a')).toHaveLength(4);
    assertStablePrefix(requests('a'));
  });
});

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Agent, inMemory, needsInput } from 'keelson';
import { scripted } from 'keelson/testing';
import { askUser } from 'keelson/tools';
import { Runtime } from 'keelson/workflow';
import { describe, expect, test, vi } from 'vitest';
import {
  createCallResponse,
  createCountingTool,
  createStepCrew,
  createTempDirectory,
  createTestCrew,
  getRejection,
  getStatuses,
  hasToolResult,
} from '../../test/crew.ts';

function createCommandCrew(steps, settings = {}) {
  const directory = createTempDirectory({ 'agents.yaml': JSON.stringify({ steps, ...settings }) });
  return { directory, runtime: Runtime.fromFile(join(directory, 'agents.yaml')) };
}

describe('run', () => {
  test('passes hostile text through env and stdin unchanged, and needs no model', async () => {
    const text = '$(touch a) `touch b`; touch c "\' ${{ 1 }} é\n';
    const step = {
      id: 'echo',
      run: 'printf %s "$TEXT"; cat /dev/stdin > /dev/stderr',
      env: { TEXT: '${{ inputs.text }}' },
      stdin: '${{ inputs.text }}',
    };
    const { runtime, directory } = createCommandCrew([step], { inputs: { text: { type: 'string' } } });
    expect(await runtime.run({ inputs: { text } })).toMatchObject({
      output: text,
      outputs: { echo: { exit_code: 0, stdout: text, stderr: text } },
    });
    expect(['a', 'b', 'c'].filter((name) => existsSync(join(directory, name)))).toEqual([]);
  });

  test('fails on a non-zero code, unless allow_failure is set', async () => {
    const run = 'echo broken >&2; exit 3';
    const { runtime } = createCommandCrew([
      { id: 'a', run },
      { id: 'b', run, allow_failure: true },
    ]);
    expect(await getRejection(runtime.run())).toMatchObject({
      code: 'command_failed',
      message: 'Step "a" failed: The command exited with code 3: broken',
      result: { outputs: { b: { exit_code: 3, stderr: 'broken\n' } } },
    });
  });

  test('inherits no key, and redacts one that it is given', async () => {
    vi.stubEnv('STEP_API_KEY', 'sk-1234567890abcdef');
    const { runtime } = createCommandCrew([
      { id: 'a', run: 'echo "[$STEP_API_KEY] $TOKEN"', env: { TOKEN: 'env:STEP_API_KEY' } },
    ]);
    expect((await runtime.run().finally(vi.unstubAllEnvs)).output).toBe('[] [redacted]\n');
  });

  test('is terminated when its output exceeds the limit', async () => {
    expect((await getRejection(createCommandCrew([{ id: 'a', run: 'yes' }]).runtime.run())).code).toBe(
      'limit_exceeded',
    );
  });

  test('after a timeout, runs again only with approval', async () => {
    const run = 'test -e log || sleep=60; echo x >> log; sleep ${sleep:-0}';
    const { runtime, directory } = createCommandCrew([{ id: 'a', run, timeout: 1 }]);
    expect((await getRejection(runtime.run())).code).toBe('timeout');
    const { status, approvals } = await runtime.run({ resume: true });
    expect([status, approvals]).toMatchObject([
      'needs_approval',
      [{ agent: 'a', kind: 'step', call: { arguments: { command: run } } }],
    ]);
    expect((await getRejection(runtime.run({ resume: true, onApproval: () => false }))).code).toBe('approval_rejected');
    expect(readFileSync(join(directory, 'log'), 'utf8')).toBe('x\n');
    expect((await runtime.run({ resume: true, onApproval: () => true })).status).toBe('done');
  });
});

describe('function', () => {
  test('receives direct and indirect outputs, frozen', async () => {
    const functions = {
      a: () => ({ list: [1] }),
      b: () => undefined,
      c: ({ outputs }) => [outputs, Object.isFrozen(outputs.a.list)],
    };
    const steps = [
      { id: 'a', function: 'a' },
      { id: 'b', function: 'b', depends: ['a'] },
      { id: 'c', function: 'c', depends: ['b'] },
    ];
    expect((await Runtime.fromConfig({ steps }, { functions }).run()).outputs.c).toEqual([
      { a: { list: [1] }, b: null },
      true,
    ]);
  });

  test.each([[new Map()], [{ total: Number.NaN }], [1n]])('fails if it returns %o', async (value) => {
    const runtime = Runtime.fromConfig({ steps: [{ id: 'a', function: 'a' }] }, { functions: { a: () => value } });
    expect((await getRejection(runtime.run())).code).toBe('invalid_output');
  });

  test('a finished one needs approval after a change or a rename, and is reused if that is reverted', async () => {
    const [memory, charge] = [inMemory(), vi.fn(() => 'charged')];
    const launch = (amount, fields = {}) =>
      Runtime.fromConfig(
        { inputs: { amount: {} }, steps: [{ id: 'pay', function: 'charge', ...fields }] },
        { memory, functions: { charge } },
      ).run({ resume: true, inputs: { amount } });
    await launch(1);
    expect((await launch(2)).status).toBe('needs_approval');
    expect((await launch(1, { id: 'renamed' })).status).toBe('needs_approval');
    expect((await launch(1)).reused).toBe(true);
    expect(charge).toHaveBeenCalledTimes(1);
    expect((await launch(2, { idempotent: true })).status).toBe('done');
  });

  test('two processes that resume one run execute an approved step once', async () => {
    const [memory, controller] = [inMemory(), new AbortController()];
    const charge = vi.fn().mockImplementationOnce(() => new Promise(() => controller.abort()));
    const launch = (options) =>
      Runtime.fromConfig({ steps: [{ id: 'pay', function: 'charge' }] }, { memory, functions: { charge } }).run({
        resume: true,
        ...options,
      });
    await getRejection(launch({ signal: controller.signal }));
    const [{ id }] = (await launch()).approvals;
    const onApproval = (approval) => (approval.id === id ? true : undefined);
    await Promise.all([launch({ onApproval }), launch({ onApproval })]);
    expect(charge).toHaveBeenCalledTimes(2);
  });
});

describe('approval', () => {
  const createGateCrew = (fields = {}) =>
    createStepCrew(
      {
        inputs: { text: { default: 'v1' } },
        steps: [
          { id: 'gate', approval: { message: 'Publish ${{ inputs.text }}?' }, ...fields },
          { id: 'publish', depends: ['gate'], function: 'publish' },
          { id: 'other', function: 'publish', idempotent: true },
        ],
      },
      { functions: { publish: () => 'ok' } },
    ).runtime;

  test('waits while other branches finish, keeps its id, and is decided once', async () => {
    const runtime = createGateCrew();
    const first = await runtime.run();
    expect(getStatuses(first)).toEqual({ gate: 'needs_approval', publish: 'pending', other: 'done' });
    expect(first.approvals).toMatchObject([
      { agent: 'gate', kind: 'gate', call: { arguments: { message: 'Publish v1?' } } },
    ]);
    const onApproval = vi.fn(() => ({ approved: true, by: 'reviewer' }));
    expect((await runtime.run({ resume: true, onApproval })).outputs.gate).toEqual({
      approved: true,
      reason: '',
      by: 'reviewer',
    });
    await runtime.run({ resume: true, onApproval });
    expect(onApproval.mock.calls).toMatchObject([[{ id: first.approvals[0].id }]]);
  });

  test('asks again if what it approved has changed', async () => {
    const runtime = createGateCrew();
    await runtime.run({ onApproval: () => true });
    expect((await runtime.run({ resume: true, inputs: { text: 'v2' } })).approvals[0].reason).toBe('Publish v2?');
  });

  test('a rejection fails it, also in a resumed run', async () => {
    const runtime = createGateCrew();
    for (const options of [
      { onApproval: () => ({ approved: false, reason: 'No' }) },
      { resume: true, onApproval: () => true },
    ]) {
      const { code, message, result } = await getRejection(runtime.run(options));
      expect([code, message, result.agents.publish.status]).toEqual([
        'approval_rejected',
        'Step "gate" failed: The gate was rejected. Reason: No',
        'skipped',
      ]);
    }
  });

  test('with allow_failure, a rejection is its output', async () => {
    expect((await createGateCrew({ allow_failure: true }).run({ onApproval: () => false })).outputs.gate.approved).toBe(
      false,
    );
  });

  test.each([[{ approved: true, arguments: { message: 'x' } }], [{ approved: 'yes' }]])(
    '%j does not pass it',
    async (decision) => {
      expect(
        (await getRejection(createGateCrew().run({ onApproval: () => decision }))).result.agents.publish.status,
      ).toBe('skipped');
    },
  );

  test('expires after its timeout', async () => {
    const run = createGateCrew({ timeout: '20ms' }).run({ onApproval: () => new Promise(() => {}) });
    expect((await getRejection(run)).code).toBe('approval_expired');
  });
});

describe('suspensions of an agent', () => {
  test('the prompt of a running tool is declined', async () => {
    const execute = () => needsInput({ type: 'url', message: 'Sign in', url: 'https://example.com' });
    const usage = { inputTokens: 9, outputTokens: 1 };
    const reply = ({ messages }) =>
      messages.length === 1 ? { ...createCallResponse('book'), usage } : { text: messages.at(-1).content, usage };
    const tools = [{ name: 'book', description: '', inputSchema: { type: 'object' }, execute }];
    expect(await createTestCrew([{ id: 'a', tools: ['book'], reply }], { tools }).runtime.run()).toMatchObject({
      output: expect.stringMatching(/in a crew.*Sign in/),
      usage: { totalTokens: 20 },
    });
  });

  test.each([[[]], [[{ name: 'ask_user', approval: false }]]])(
    'a tool without execute fails the agent, with the entries %j',
    async (declared) => {
      const reply = () => ({ text: 'One moment', ...createCallResponse('ask_user', { question: 'Which?' }) });
      const { runtime } = createTestCrew([{ id: 'a', tools: ['ask_user'], reply }], { tools: [askUser()], declared });
      expect(await getRejection(runtime.run())).toMatchObject({
        code: 'input_required',
        details: { tool: 'ask_user' },
        result: { agentOutputs: {} },
      });
    },
  );

  test.each([[[]], [[{ name: 'clerk', approval: false }]]])(
    'an approval inside a sub-agent is decided after a resume, with the entries %j',
    async (declared) => {
      const refund = createCountingTool('refund', { needsApproval: true });
      const provider = scripted((request) => (hasToolResult(request) ? 'refunded' : createCallResponse('refund')));
      const clerk = Agent.builder()
        .provider(provider)
        .tool(refund.tool)
        .build()
        .asTool({ name: 'clerk', description: 'Refunds' });
      const reply = (request) =>
        hasToolResult(request) ? request.messages.at(-1).content : createCallResponse('clerk', { prompt: 'Refund' });
      const { runtime } = createTestCrew([{ id: 'a', tools: ['clerk'], reply }], { tools: [clerk], declared });
      expect((await runtime.run()).approvals).toMatchObject([{ agent: 'a', call: { name: 'refund' } }]);
      expect((await runtime.run({ resume: true, onApproval: () => true })).output).toBe('refunded');
      expect(refund.calls).toHaveLength(1);
    },
  );

  test('a bundle whose tools are a function gives them to every agent', async () => {
    const lookup = createCountingTool('lookup');
    const reply = (request) => (hasToolResult(request) ? 'ok' : createCallResponse('lookup'));
    await createTestCrew([{ id: 'a', reply }], { use: [{ tools: () => [lookup.tool] }] }).runtime.run();
    expect(lookup.calls).toHaveLength(1);
  });
});

import * as fc from 'fast-check';
import { inMemory, KeelsonError, ProviderError } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, test, vi } from 'vitest';
import { createPendingPromise, createTestTool, getRejection } from '../../../../test/support/helpers.ts';
import {
  createCallResponse,
  createFailingMemory,
  createStreamCutError,
  createTestAgent,
  createTestBuilder,
  expectValidHistory,
  getContents,
  getToolMessages,
} from '../../test/support.ts';

describe('an incomplete run throws with its partial result', () => {
  test.each([
    [{ error: createStreamCutError() }, { code: 'stream_cut' }],
    [{ finishReason: 'length' }, { code: 'max_tokens', details: { source: 'provider' } }],
    [{ finishReason: 'content_filter' }, { code: 'refusal' }],
  ])('%j', async (ending, expected) => {
    const { session } = createTestAgent([{ text: 'The dose is 1', ...ending }]);
    const error = await getRejection(Array.fromAsync(session.say('Dose?')));
    expect(error).toMatchObject({ ...expected, result: { status: 'failed', finalResponse: 'The dose is 1' } });
    expect(error.result.usage.outputTokens).toBeGreaterThan(0);
    expect(getContents(await session.messages())).toEqual(['Dose?']);
  });

  test('at max iterations, and can be resumed', async () => {
    const { session, provider } = createTestAgent(
      ({ messages }) => (messages.length < 22 ? createCallResponse('f') : 'done'),
      (b) => b.tool(createTestTool('f', () => 1)),
    );
    await expect(session.say('hi')).rejects.toMatchObject({
      code: 'max_iterations',
      details: { limit: 10 },
      message: expect.stringContaining('max iterations'),
    });
    expect(provider.requests).toHaveLength(10);
    expect((await session.resume()).finalResponse).toBe('done');
  });

  test('at max tool calls, without exceeding the limit', async () => {
    const execute = vi.fn();
    const { session } = createTestAgent(
      () => createCallResponse('f', 'f'),
      (b) => b.tool(createTestTool('f', execute)).maxToolCalls(3),
    );
    const error = await getRejection(session.say('hi'));
    expect(error).toMatchObject({
      code: 'max_tool_calls',
      details: { limit: 3 },
      message: expect.stringContaining('max tool calls'),
      result: { toolCallCount: 3 },
    });
    expect(execute).toHaveBeenCalledTimes(3);
    expect(getToolMessages(await session.messages())).toHaveLength(4);
  });

  test('when a write fails, without executing the unrecorded call', async () => {
    const execute = vi.fn();
    const memory = createFailingMemory((method, [, messages]) => method === 'append' && messages[0].toolCalls);
    const { session } = createTestAgent([createCallResponse('f')], (b) =>
      b.tool(createTestTool('f', execute)).memory(memory),
    );
    await expect(session.say('hi')).rejects.toMatchObject({
      code: 'storage',
      message: expect.stringContaining('disk full'),
    });
    expect(execute).not.toHaveBeenCalled();
  });
});

test('a paused response is continued, and finalResponse is the concatenation', async () => {
  const { agent, provider } = createTestAgent([{ text: 'First, ', finishReason: 'paused' }, 'second.']);
  expect((await agent.execute('hi')).finalResponse).toBe('First, second.');
  expect(provider.requests[1].messages.at(-1).content).toBe('First, ');
});

describe('abort', () => {
  test('keeps the result of a finished call, and signals a tool that ignores its signal', async () => {
    const controller = new AbortController();
    let signal;
    const unresponsiveTool = createTestTool('unresponsive', (_, context) => {
      signal = context.signal;
      return createPendingPromise();
    });
    const { session, provider } = createTestAgent([createCallResponse('unresponsive', 'pay', 'pay'), 'ok'], (b) =>
      b
        .tools([unresponsiveTool, createTestTool('pay', () => 'paid')])
        .toolConcurrency(2)
        .onToolResult(() => controller.abort()),
    );
    await expect(session.say('hi', { signal: controller.signal })).rejects.toMatchObject({ code: 'aborted' });
    expect(signal.aborted).toBe(true);
    await session.say('And?');
    expect(getToolMessages(provider.requests[1].messages).map(({ outcome }) => outcome)).toEqual([
      'unknown',
      undefined,
      'not-run',
    ]);
    expect(getContents(getToolMessages(provider.requests[1].messages))).toEqual([
      expect.stringMatching(/^Outcome unknown/),
      'paid',
      expect.stringMatching(/^Not run/),
    ]);
  });

  test('from inside a tool keeps its result', async () => {
    const controller = new AbortController();
    const { session } = createTestAgent([createCallResponse('pay')], (b) =>
      b.tool(createTestTool('pay', async () => controller.abort() ?? 'paid')),
    );
    const { result } = await getRejection(session.say('hi', { signal: controller.signal }));
    expect(result.messages.at(-1).content).toBe('paid');
  });

  test('is triggered by breaking out of the iteration, even if the provider ignores the signal', async () => {
    let signal;
    const complete = (_, options) => {
      signal = options.signal;
      options.onDelta({ type: 'text-delta', text: 'Once' });
      return createPendingPromise();
    };
    const run = createTestBuilder({ ...scripted([]), complete })
      .build()
      .run('Tell');
    for await (const _ of run) break;
    expect(signal.aborted).toBe(true);
    await expect(run).rejects.toMatchObject({
      code: 'aborted',
      result: { finalResponse: 'Once', usage: { estimated: true } },
    });
  });

  test('of one signal cancels many runs, with no listener leak warning', async () => {
    const emitWarning = vi.spyOn(process, 'emitWarning');
    const controller = new AbortController();
    const allRequested = Promise.withResolvers();
    const { agent, provider } = createTestAgent(() => {
      if (provider.requests.length === 50) allRequested.resolve();
      return createPendingPromise();
    });
    const runs = Array.from({ length: 50 }, () => getRejection(agent.execute('hi', { signal: controller.signal })));
    await allRequested.promise;
    controller.abort();
    expect(new Set((await Promise.all(runs)).map(({ code }) => code))).toEqual(new Set(['aborted']));
    expect(emitWarning).not.toHaveBeenCalled();
  });
});

describe('for any script', () => {
  const step = fc.record({
    text: fc.string(),
    reasoning: fc.string(),
    toolCalls: fc.array(
      fc.record({
        name: fc.constantFrom('quick', 'slow', 'broken', 'missing'),
        id: fc.constantFrom('a', 'b', ''),
        arguments: fc.constantFrom({}, '', '{"cut'),
      }),
      { minLength: 1, maxLength: 3 },
    ),
  });
  const steps = fc.array(step, { maxLength: 3 });
  const createTools = (reachFaultPoint) => [
    createTestTool('quick', () => reachFaultPoint('quick')),
    createTestTool('slow', () => new Promise(setImmediate).then(() => reachFaultPoint('slow'))),
    createTestTool('broken', () => Promise.reject(new Error('no'))),
  ];

  test('streamed and unstreamed runs produce the same log', () =>
    fc.assert(
      fc.property(
        steps,
        fc.string().filter((text) => text.trim()),
        async (script, finalText) => {
          const startRun = () =>
            createTestAgent([...script, finalText], (b) => b.tools(createTools(String))).agent.execute('hi');
          const streamed = startRun();
          const text = await Array.fromAsync(streamed);
          expect((await streamed).messages).toEqual((await startRun()).messages);
          expect(text.join('')).toBe(
            [...script.map((response) => response.text), finalText].filter(Boolean).join('\n\n'),
          );
        },
      ),
    ));

  test('the history is valid after a failure or an abort at any point', () =>
    fc.assert(
      fc.property(
        steps,
        fc.nat(25),
        fc.constantFrom('abort', 'provider', 'store', 'store, permanently'),
        fc.boolean(),
        async (script, faultPoint, fault, shouldResume) => {
          const controller = new AbortController();
          let pointCount = 0;
          let isArmed = true;
          const reachFaultPoint = (kind) => {
            const isFault =
              isArmed && (fault === 'store, permanently' ? pointCount++ >= faultPoint : pointCount++ === faultPoint);
            if (isFault && fault === 'abort') controller.abort();
            return isFault && fault.startsWith(kind);
          };
          const responses = [...script];
          const memory = createFailingMemory(() => reachFaultPoint('store'), inMemory());
          const { session, provider } = createTestAgent(
            () =>
              reachFaultPoint('provider')
                ? new ProviderError('billing', 'No.')
                : (isArmed && responses.shift()) || 'done',
            (b) =>
              b
                .memory(memory)
                .tools(createTools(reachFaultPoint))
                .onText(() => reachFaultPoint('text')),
          );
          await session
            .say('hi', { signal: controller.signal })
            .catch((error) => expect(KeelsonError.is(error)).toBe(true));
          isArmed = false;
          const before = await session.messages();
          const { messages } = await (shouldResume && before.length > 0 ? session.resume() : session.say('again'));
          expect(messages.slice(0, before.length)).toEqual(before);
          expect(getToolMessages(messages)).toHaveLength(messages.flatMap(({ toolCalls = [] }) => toolCalls).length);
          for (const request of provider.requests) expectValidHistory(request.messages);
        },
      ),
      { numRuns: 400 },
    ));
});

import type { EventEmitter } from 'eventemitter3';
import { KeelsonError } from '../common/errors.ts';
import { assertConfig, validateOptionNames, validateSignal } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { withTimeout } from '../common/timeout.ts';
import { sealHistory } from '../messages/caller-history.ts';
import { awaitWrapper, type Wrapper } from '../middleware/compose.ts';
import type { RunInput } from '../middleware/middleware.ts';
import { getValidator } from '../schema/validator.ts';
import { hasLogCleanups, runLogCleanups } from '../session/log-cleanups.ts';
import { InMemorySessionLog, type StoredSessionLog } from '../session/session-log.ts';
import { SessionManager } from '../session/session-manager.ts';
import { SuspensionStore } from '../suspension/store.ts';
import type { SubagentCall } from '../suspension/subagent-call.ts';
import type { Message, UserMessage } from '../types/message.ts';
import type { AgentResult } from '../types/result.ts';
import type { AgentConfig } from './config.ts';
import { EventBuffer } from './event-buffer.ts';
import type { RunInitializer } from './initializers.ts';
import { LocalTurns } from './local-turns.ts';
import { runLoop } from './loop.ts';
import { getParentRun } from './parent-run.ts';
import type { ExecuteOptions, Run } from './run.ts';
import { RunContext } from './run-context.ts';
import { callAfterRunHooks } from './session-hooks.ts';
import { storeTurnEnding } from './turn-ending.ts';
import { getTurnHooks } from './turn-hooks.ts';

export const SESSION_RUN_OPTIONS = ['signal', 'context', 'schema', 'parent'];
const ONE_OFF_RUN_OPTIONS = [...SESSION_RUN_OPTIONS, 'messages'];
const MAX_DEPTH = 32;
/** The time that a canceled run has to store its results before it rejects. */
const CANCELLATION_GRACE_MS = 400;

export interface RunRequest {
  readonly config: AgentConfig;
  readonly emitter: EventEmitter;
  /** Undefined for a one-off run. */
  readonly sessionId: string | undefined;
  /** Set if the session is the stored log of a sub-agent. */
  readonly subagentCall?: SubagentCall;
  readonly options: ExecuteOptions | undefined;
  /** The names that `options` may have, if they differ from those of any run. */
  readonly optionNames?: readonly string[];
  /** Validates the caller's arguments. An error that it throws fails the run. */
  readonly createInitializer: (run: RunContext) => RunInitializer;
}

/** Starts a run. The returned promise is also an async iterable. */
export function startRun<Output>(request: RunRequest): Run<Output> {
  const { options, subagentCall } = request;
  const parent = getParentRun(options?.parent);
  const hasSchema = options?.schema !== undefined;
  const events = new EventBuffer(request.emitter, request.sessionId, hasSchema, parent);
  const run = new RunContext(request.config, events, options?.context, parent, subagentCall !== undefined);
  const result = settleRun(run, request) as Promise<AgentResult<Output>>;
  parent?.addChildRun(result);
  if (subagentCall) subagentCall.outcome = result.catch((error: KeelsonError) => error);

  // A consumer receives a failure from its iterator, so the rejection is marked as handled.
  const createReturnHandler = () => {
    const settled = result.catch(() => {});
    return () => {
      run.cancellation.cancel(new KeelsonError('aborted', 'The run was aborted: its consumer exited the loop.'));
      return settled;
    };
  };
  return Object.assign(result, {
    [Symbol.asyncIterator]: () => events.readText(createReturnHandler()),
    events: () => events.readEvents(createReturnHandler()),
    partials: () => {
      assertConfig(hasSchema, 'partials() needs a run that has a schema, as in say(input, { schema }).');
      return events.readPartials(createReturnHandler()) as AsyncIterable<never>;
    },
  });
}

/** Validates the arguments, links the caller's signals, executes the run inside its middleware, and ends the event stream. */
async function settleRun(run: RunContext, request: RunRequest): Promise<AgentResult> {
  const { cancellation, events } = run;
  const { options = {} } = request;
  const { wrapRun } = run.config.middleware;
  let unlinkSignal: (() => void) | undefined;
  let unlinkParent: (() => void) | undefined;
  try {
    const initialize = request.createInitializer(run);
    validateRunOptions(run, options, request.optionNames);
    unlinkSignal = options.signal ? cancellation.linkTo(options.signal) : undefined;
    unlinkParent = options.parent ? cancellation.linkTo(options.parent.signal) : undefined;
    const execute = () => executeRun(run, request, initialize);
    const execution = wrapRun ? executeWrappedRun(run, wrapRun, execute) : execute();
    let result: AgentResult;
    try {
      const usesStore = events.sessionId !== undefined || run.config.budgets.length > 0 || run.depth > 0;
      result = await (usesStore ? cancellation.race(execution) : execution);
    } catch (error) {
      if (error !== cancellation.reason) throw error;
      // If the store does not respond, the execution stores its results and releases its lease in the background.
      result = await withTimeout(execution, CANCELLATION_GRACE_MS, () => Promise.reject(error));
    }
    run.isFinished = true;
    events.push({ type: 'finish', result });
    events.end({});
    return result;
  } catch (thrown) {
    const error = run.toRunError(thrown);
    run.isFinished = true;
    events.push({ type: 'error', error });
    events.end({ error });
    throw error;
  } finally {
    unlinkSignal?.();
    unlinkParent?.();
  }
}

async function executeWrappedRun(
  run: RunContext,
  wrapRun: Wrapper<RunInput, AgentResult>,
  execute: () => Promise<AgentResult>,
): Promise<AgentResult> {
  const executions: Promise<AgentResult>[] = [];
  let isExecuting = false;
  let isFinished = false;
  const wrapped = wrapRun({ run: run.view }, () => {
    assertConfig(
      executions.length === 0 && !isFinished,
      'next() in wrapRun may be called once, before wrapRun returns.',
    );
    isExecuting = true;
    const execution = execute().finally(() => (isExecuting = false));
    executions.push(execution);
    return execution;
  });
  try {
    return await awaitWrapper(wrapped, run.cancellation, executions);
  } finally {
    isFinished = true;
    // A run that its middleware abandoned must not keep its lease or call tools after the caller has a result.
    if (isExecuting) {
      run.cancellation.cancel(
        new KeelsonError('aborted', 'The run was aborted: wrapRun returned without awaiting it.'),
      );
      await Promise.allSettled(executions);
    }
  }
}

/** Checks the provider and the schema before anything is stored, acquires the lease, and runs the loop. */
async function executeRun(run: RunContext, request: RunRequest, initialize: RunInitializer): Promise<AgentResult> {
  const { config, cancellation } = run;
  const { sessionId, subagentCall, options = {} } = request;
  const hooks = getTurnHooks(options);
  let storedLog: StoredSessionLog | undefined;
  try {
    config.provider.check?.();
    if (options.schema !== undefined) run.validator = getValidator(options.schema, 'The output schema');

    if (sessionId !== undefined) {
      const sessions = SessionManager.get(config.memory);
      if (!subagentCall) {
        run.turn = { sessionId, events: run.events, cancellation, hooks, messageId: run.input?.id };
        LocalTurns.get(sessions).add(run.turn);
      }
      storedLog = await (run.input?.openLog(sessions, sessionId) ??
        sessions.open(sessionId, cancellation, subagentCall?.rootLog));
      if (run.turn) run.turn.leaseNumber = storedLog.lease.holding.value.turn;
      run.log = storedLog;
      run.suspensions = new SuspensionStore(storedLog, subagentCall, hooks?.beforeSuspend);
      if (storedLog.messages.length > 0) await run.suspensions.load();
    }
    const history = options.messages && sealHistory(options.messages);
    run.selectAgent(history ?? run.log.messages);
    if (history) {
      // Guarded before it becomes the log, so that a denied message is not in the result either.
      if (run.config.guards.applyToInput) await guardHistory(run, history);
      run.log = new InMemorySessionLog(history);
    }
    cancellation.throwIfCanceled();

    if (hooks) return await hooks.wrapTurn(run.view, () => executeTurn(run, initialize));
    return await executeTurn(run, initialize);
  } catch (thrown) {
    if (cancellation.reason && run.childRuns.length > 0) await Promise.allSettled(run.childRuns);
    if (run.turn && storedLog && cancellation.reason?.details?.isStopped)
      await storeTurnEnding(storedLog, 'stop-request').catch(() => {});
    throw run.toRunError(thrown);
  } finally {
    if (sessionId !== undefined) await closeSession(run, storedLog);
    // A suspended sub-agent continues in a later run.
    if (hasLogCleanups() && (sessionId === undefined || (subagentCall && !run.suspensions?.open.length))) {
      const cleanup = runLogCleanups(run.log.id);
      if (!cancellation.reason) await cleanup;
    }
  }
}

async function closeSession(
  { config, input, turn }: RunContext,
  storedLog: StoredSessionLog | undefined,
): Promise<void> {
  const sessions = SessionManager.get(config.memory);
  // Before the lease is released, so that no other run takes the input of a run that has failed.
  const removal = input?.removeStored();
  if (removal) await removal;
  const finalRead = turn && LocalTurns.get(sessions).remove(turn);
  // A watcher that finds the lease released withdraws its signal.
  if (finalRead) await finalRead;
  if (storedLog) await sessions.close(storedLog);
}

async function executeTurn(run: RunContext, initialize: RunInitializer): Promise<AgentResult> {
  const initialMessageCount = run.log.messages.length;
  const result = (await initialize(run)) ?? (await runLoop(run));
  const { sessionHooks } = run.config;
  if (sessionHooks.length > 0 && run.suspensions && !run.suspensions.parentCall)
    await callAfterRunHooks(sessionHooks, run, initialMessageCount);
  return result;
}

/** Applies the input guards to each user message of `history`, in place. */
async function guardHistory(run: RunContext, history: Message[]): Promise<void> {
  for (const [index, message] of history.entries()) {
    const guarded = message.role === 'user' ? await run.config.guards.applyToInput?.(run, message) : undefined;
    if (guarded && guarded !== message) history[index] = seal({ ...message, content: guarded.content } as UserMessage);
  }
}

function validateRunOptions(
  { events, depth }: RunContext,
  options: ExecuteOptions,
  names: readonly string[] | undefined,
): void {
  validateOptionNames(
    'A run',
    options,
    names ?? (events.sessionId === undefined ? ONE_OFF_RUN_OPTIONS : SESSION_RUN_OPTIONS),
  );
  validateSignal(options.signal);
  assertConfig(
    !options.parent || depth > 0,
    'options.parent must be the context that a tool’s execute() received, or the run that a guard received.',
  );
  if (depth > MAX_DEPTH) {
    throw new KeelsonError(
      'invalid_config',
      `Sub-agents are nested over ${MAX_DEPTH} deep. Check for an agent that calls itself.`,
    );
  }
}

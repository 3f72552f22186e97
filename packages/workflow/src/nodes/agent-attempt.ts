import {
  type Agent,
  type AgentBuilder,
  type AgentResult,
  type AnyTool,
  type Guard,
  type Json,
  KeelsonError,
  type Memory,
  type Message,
  type RunOptions,
  type Session,
  type ToolSource,
  toolResult,
  type Usage,
} from '@keelson/core';
import { addUsage, DEFAULT_MAX_TOOL_CALLS, updateValue } from '@keelson/core/extend';
import { type Checkpoint, getRunScope } from '../checkpoints/checkpoint.ts';
import { computeRevision } from '../checkpoints/fingerprint.ts';
import type { Launch } from '../checkpoints/launches.ts';
import type { NodeDefinition } from '../config/node-definition.ts';
import type { AgentSettings } from '../config/schema.ts';
import { createResetFailure } from '../scheduler/scheduler.ts';
import type { AttemptStatus, NodeAttempt } from '../scheduler/types.ts';
import type { AttemptScope } from './attempt-scope.ts';
import { redactFailure, toFailure } from './classify-failure.ts';
import { parseDecisionOrReject } from './decision.ts';
import { buildCrewPrompt, buildUserPrompt, collectPromptParts, renderAgent } from './prompts.ts';
import { createRepeatGuard, findSideEffect, hasMutation } from './side-effects.ts';
import { findResetConflict } from './stored-effects.ts';
import { createSuccessor } from './successor.ts';

const LEASE_NOTICE_DELAY_MS = 1000;

/** Two processes may both read an empty session. The second to acquire the lease must not append the task again. */
const EMPTY_SESSION_GUARD: Guard<'input'> = {
  name: 'ask-once',
  on: ['input'],
  check: (_, run) => (run.messages.length > 0 ? { type: 'deny' } : { type: 'allow' }),
};

/** A session whose turn has started. */
interface Turn {
  readonly memory: Memory;
  readonly checkpoint: Checkpoint;
  readonly tools: readonly AnyTool[];
  readonly session: Session;
  readonly result: PromiseLike<AgentResult>;
}

/**
 * Runs an agent, from its checkpoint and session if it has them. While the model responds, no `async` function of this
 * module is suspended, because thousands of waiting agents would each retain its frame.
 */
export function runAgent(scope: AttemptScope, settings: AgentSettings): Promise<AttemptStatus> {
  scope.startTimeout();
  return startTurn(scope, renderAgent(scope, settings)).then((turn) =>
    'status' in turn
      ? turn
      : turn.result.then(
          (result) => finishTurn(scope, settings, turn, result),
          (error) => handleTurnError(scope, settings, turn, error),
        ),
  );
}

async function handleTurnError(
  scope: AttemptScope,
  settings: AgentSettings,
  turn: Turn,
  thrown: unknown,
): Promise<AttemptStatus> {
  const isAlreadyStarted =
    KeelsonError.hasCode(thrown, 'guard_denied') && thrown.details?.guardName === EMPTY_SESSION_GUARD.name;
  let result: AgentResult;
  try {
    if (!isAlreadyStarted) throw thrown;
    result = await turn.session.resume({ signal: scope.signal, schema: settings.output_schema });
  } catch (error) {
    throwRunError(scope, turn, error);
  }
  return finishTurn(scope, settings, turn, result);
}

function throwRunError(scope: AttemptScope, { tools }: Turn, error: unknown, earlierUsage?: Usage): never {
  if (KeelsonError.is(error) && error.result) recordResult(scope, error.result, tools, earlierUsage);
  throw error;
}

async function finishTurn(
  scope: AttemptScope,
  settings: AgentSettings,
  turn: Turn,
  result: AgentResult,
  earlierUsage?: Usage,
): Promise<AttemptStatus> {
  const { memory, checkpoint, tools, session } = turn;
  recordResult(scope, result, tools, earlierUsage);
  const request = result.inputRequests.find(({ prompt }) => prompt);
  if (request) {
    const content = `Not run: the tool needs an answer from a person, and nobody can give one in a crew. It asks: ${request.prompt?.message}`;
    const options = { signal: scope.signal, schema: settings.output_schema };
    const { usage } = scope;
    return session.submitResult(request.id, toolResult({ content, isError: true }), options).then(
      (next) => finishTurn(scope, settings, turn, next, usage),
      (error) => throwRunError(scope, turn, error, usage),
    );
  }
  const { revisions = [], usedMs = 0 } = scope.attempt;
  if (result.status === 'needs_approval')
    return { status: 'needs_approval', approvals: result.approvals, usedMs: usedMs + scope.elapsedMs };
  if (result.status !== 'done') throw createInputError(result);

  const output = settings.output_schema ? JSON.stringify(result.output) : result.finalResponse;
  const { sessionId, priorEffect } = checkpoint;
  const revision = computeRevision(revisions, priorEffect || hasMutation(result, tools) ? sessionId : undefined);
  const finished = { ...checkpoint, output, effect: scope.effect, revision, superseded: undefined };
  await updateValue<Checkpoint | undefined>(
    memory,
    getRunScope(scope.launch.runId),
    scope.key,
    (current) => (current?.sessionId === sessionId ? finished : current),
    checkpoint,
  );
  return { status: 'done', output, revision };
}

/** Returns a status instead if the agent's output is stored, or its reset is refused. */
async function startTurn(scope: AttemptScope, agent: AgentSettings): Promise<Turn | AttemptStatus> {
  const { resources, launch, attempt, key } = scope;
  const memory = await resources.memory();
  const runScope = getRunScope(launch.runId);
  const promptParts = collectPromptParts(scope, agent);
  const fingerprint = resources.computeFingerprint(agent, promptParts, attempt.revisions ?? []);
  const freshStart = attempt.freshStarts > 0 ? `${launch.launchId}:${attempt.freshStarts}` : undefined;
  const isCurrent = (stored: Checkpoint | undefined) =>
    stored?.sessionId !== undefined && fingerprint.matches(stored) && (!freshStart || stored.freshStart === freshStart);
  const reuseOutput = ({ effect, revision }: Checkpoint, output: string): AttemptStatus => {
    scope.effect = effect;
    return { status: 'done', output, revision, reused: true };
  };

  const previous = (await memory.get(runScope, key)) as Checkpoint | undefined;
  if (previous?.output !== undefined && isCurrent(previous)) return reuseOutput(previous, previous.output);
  const tools = await scope.raceAbort(() => resources.loadTools(agent));
  if (previous && freshStart && previous.freshStart !== freshStart) {
    const effect = await scope.raceAbort(() => findResetConflict(resources, launch, agent, previous));
    if (effect?.agent === agent.id) scope.effect = effect.tool;
    if (effect) return { status: 'failed', error: createResetFailure(undefined, effect.agent, effect.tool) };
  }
  const successorInput = { agent, fingerprint, freshStart, previous, path: scope.storedPath };
  const next =
    previous && isCurrent(previous)
      ? previous
      : await scope.raceAbort(() => createSuccessor(resources, launch, successorInput));
  const isWritten = await memory.swap(runScope, key, previous as unknown as Json, next as unknown as Json);
  // Otherwise another process has written the checkpoint since it was read.
  const checkpoint = isWritten
    ? next
    : await updateValue<Checkpoint>(memory, runScope, key, (current) =>
        current && isCurrent(current) ? current : next,
      );
  if (checkpoint.output !== undefined) return reuseOutput(checkpoint, checkpoint.output);

  const isNewSession = checkpoint === next && next !== previous;
  const log = isNewSession ? [] : await memory.messages(checkpoint.sessionId);
  const leaseWait = log.length > 0 ? deferTimeoutUntilLease(scope) : undefined;
  const session = buildAgent(scope, agent, { memory, tools, log, checkpoint, leaseWait }).session(checkpoint.sessionId);
  const options = { signal: scope.signal, schema: agent.output_schema };
  const result = leaseWait
    ? continueSession(session, attempt.decision, options).finally(leaseWait.cancelNotice)
    : session.say(buildUserPrompt(agent, promptParts), options);
  return { memory, checkpoint, tools, session, result };
}

/**
 * Waiting for the lease of a crashed process must not count toward `timeout`. A tool source is first called when the
 * lease is held.
 */
function deferTimeoutUntilLease(scope: AttemptScope): ToolSource & { cancelNotice(): void } {
  const notify = () => scope.options.onEvent?.({ type: 'lease-wait', agent: scope.attempt.agent });
  const timer = setTimeout(notify, LEASE_NOTICE_DELAY_MS);
  scope.clearTimeout();
  return {
    cancelNotice: () => clearTimeout(timer),
    tools() {
      clearTimeout(timer);
      scope.startTimeout();
      return [];
    },
  };
}

interface SessionInput {
  readonly memory: Memory;
  readonly tools: readonly AnyTool[];
  readonly log: readonly Message[];
  readonly checkpoint: Checkpoint;
  readonly leaseWait: ToolSource | undefined;
}

interface SharedBuilder {
  readonly tools: readonly AnyTool[];
  readonly builder: AgentBuilder<true>;
}

/** By the store, which a worker may create for each attempt. */
const buildersByStore = new WeakMap<Memory, WeakMap<Launch, Map<NodeDefinition, SharedBuilder>>>();

/** Builders are immutable, so the items and iterations of a node share one while its tools are the same. */
function getBaseBuilder(
  scope: AttemptScope,
  settings: AgentSettings,
  { memory, tools }: SessionInput,
): AgentBuilder<true> {
  const { resources, launch, node, attempt } = scope;
  const builders =
    attempt.key === undefined
      ? undefined
      : buildersByStore.getOrInsertComputed(memory, () => new WeakMap()).getOrInsertComputed(launch, () => new Map());
  const cached = builders?.get(node);
  if (cached?.tools.length === tools.length && tools.every((tool, i) => tool === cached.tools[i]))
    return cached.builder;
  const builder = resources
    .createAgentBuilder(settings, tools, memory, launch.runId, buildCrewPrompt(settings))
    .guard(EMPTY_SESSION_GUARD);
  builders?.set(node, { tools, builder });
  return builder;
}

function buildAgent(scope: AttemptScope, settings: AgentSettings, input: SessionInput): Agent {
  const { tools, log, checkpoint, leaseWait } = input;
  const { resources, attempt, options } = scope;
  scope.effect = findSideEffect({ messages: log }, tools);
  let builder = getBaseBuilder(scope, settings, input);
  const usedToolCalls = log.filter(({ role }) => role === 'tool').length;
  if (usedToolCalls > 0)
    builder = builder.maxToolCalls(Math.max(0, (settings.max_tool_calls ?? DEFAULT_MAX_TOOL_CALLS) - usedToolCalls));
  if (scope.node.templates) builder = builder.system(buildCrewPrompt(settings));
  if (tools.length > 0) builder = builder.guard(createRepeatGuard(tools, checkpoint.priorEffect));
  if (leaseWait) builder = builder.tools(leaseWait);
  return forwardEvents(builder.build(), attempt.agent, options, resources.redact);
}

function forwardEvents(
  source: Agent,
  agent: string,
  { onEvent, stream }: AttemptScope['options'],
  redact: (text: string) => string,
): Agent {
  if (!onEvent) return source;
  if (stream) source.on('text-delta', ({ type, text }) => onEvent({ type, agent, text }));
  return source
    .on('step', ({ type, usage }) => onEvent({ type, agent, usage }))
    .on('tool-call', ({ type, call }) => onEvent({ type, agent, call }))
    .on('tool-result', ({ type, call, result }) => onEvent({ type, agent, call, result }))
    .on('retry', ({ type, delayMs, error }) =>
      onEvent({ type, agent, delayMs, error: redactFailure(toFailure(error), redact) }),
    );
}

async function continueSession(
  session: Session,
  decision: NodeAttempt['decision'],
  options: RunOptions,
): Promise<AgentResult> {
  const isOpen = decision && (await session.approvals()).some(({ id }) => id === decision.approvalId);
  if (!isOpen) return session.resume(options);
  // The decision may come from a third-party host, and the scheduler passes it on unparsed.
  const { approvalId, ...fields } = decision;
  const { approved, arguments: editedArguments, reason, by } = parseDecisionOrReject(fields);
  return approved
    ? session.approve(approvalId, { ...options, arguments: editedArguments, by })
    : session.reject(approvalId, { ...options, reason, by });
}

function recordResult(scope: AttemptScope, result: AgentResult, tools: readonly AnyTool[], earlierUsage?: Usage): void {
  scope.usage = earlierUsage ? addUsage(earlierUsage, result.usage) : result.usage;
  // A run that failed before it loaded its session has no messages.
  if (result.messages.length > 0) scope.effect = findSideEffect(result, tools);
}

function createInputError({ inputRequests }: AgentResult): KeelsonError {
  const tool = inputRequests[0]?.call.name ?? '';
  const message = `The agent called "${tool}", which has no execute function, and nobody can answer it in a crew. Remove that tool from the agent, or use an approval step.`;
  return new KeelsonError('input_required', message, { details: { tool } });
}

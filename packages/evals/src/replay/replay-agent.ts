import {
  type Agent,
  type ApprovalCallback,
  inMemory,
  KeelsonError,
  type Memory,
  type Middleware,
  type Provider,
  type RunState,
} from '@keelson/core';
import { type AgentConfig, createGuardHooks, deriveAgent, queueSteeringInput } from '@keelson/core/extend';
import { isRecordedProvider } from '../cassettes/recorded.ts';
import type { IndexedCall } from './call-index.ts';
import type { OfflineLog } from './offline-log.ts';
import type { ReplayedLog, ReplayScope } from './replayed-log.ts';

/** A replay expires a suspension where the recording does, however long it takes to get there. */
const SUSPENSION_TTL_MS = 365 * 24 * 60 * 60 * 1000;

/** Returns a provider that needs no key and no network. Only a run that the replay does not wrap reaches it. */
function createOfflineProvider(provider: Provider, scope: ReplayScope): Provider {
  const { model } = provider;
  if (isRecordedProvider(provider)) return provider;
  const message =
    `A guard or another callback called the model ${model.provider}/${model.id}, and a session does not store such responses. ` +
    'Wrap that provider in recorded(), or set replayable: false on the guard.';
  return { model, complete: async () => scope.fail(new KeelsonError('invalid_config', message)) };
}

/** Removes what only shapes or pays for model requests. It reads data that a recording lacks, or calls a model. */
function toOfflineConfig(config: AgentConfig, scope: ReplayScope): AgentConfig {
  const { callbacks, prepareStep, contextManager } = config;
  const selectProvider = callbacks?.provider;
  return {
    ...config,
    hints: [],
    budgets: [],
    contextManager: contextManager && { tools: contextManager.tools, select: ({ messages }) => messages },
    provider: createOfflineProvider(config.provider, scope),
    callbacks: selectProvider
      ? { ...callbacks, provider: async (run) => createOfflineProvider(await selectProvider(run), scope) }
      : callbacks,
    prepareStep:
      prepareStep &&
      (async (run) => {
        const overrides = await prepareStep(run);
        const { provider } = overrides;
        return provider ? { ...overrides, provider: createOfflineProvider(provider, scope) } : overrides;
      }),
  };
}

/**
 * Returns a copy of `agent` that uses the logs of `scope` instead of its store, its tools and, unless `isLive`, its
 * models. `store` holds its sessions, and a write to it is not checked against the recording.
 */
export function createReplayAgent(agent: Agent, scope: ReplayScope, isLive: boolean): { agent: Agent; store: Memory } {
  const store = inMemory();
  const getLog = <Log extends ReplayedLog>({ sessionId }: RunState) => scope.logs.get(sessionId as string) as Log;
  const memory: Memory = {
    ...store,
    async append(sessionId, messages, options) {
      for (const message of messages) scope.logs.get(sessionId)?.addMessage(message);
      return store.append(sessionId, messages, options);
    },
  };
  const middleware: Middleware = {
    name: 'replay',
    wrapToolCall: ({ call, run }, next) => getLog(run).answerCall(call, next),
    wrapModelCall: isLive ? undefined : ({ run }) => getLog<OfflineLog>(run).answerModelCall(run),
  };
  const decideFromRecording: ApprovalCallback = (approval, run) => {
    const log = getLog(run);
    return log.findDecision(log.replayed.findCall(approval) as IndexedCall) ?? false;
  };
  // The loop checks its stop conditions between the results of a step and the steering inputs.
  async function queueSteeringInputs(run: RunState): Promise<boolean> {
    for (const [order, { content }] of getLog<OfflineLog>(run).listSteeringInputs().entries())
      await queueSteeringInput(store, run.sessionId as string, content, order);
    return false;
  }

  function mapConfig(config: AgentConfig): AgentConfig {
    const { guards } = config.guards;
    for (const { name } of guards) scope.guardNames.add(name);
    const common = {
      ...config,
      approvalTtlMs: SUSPENSION_TTL_MS,
      onApproval: config.onApproval && decideFromRecording,
      guards: createGuardHooks(guards.filter(({ replayable }) => replayable !== false)),
    };
    if (isLive) return common;
    const stopConditions = config.stopConditions.filter((condition) => condition !== queueSteeringInputs);
    return toOfflineConfig({ ...common, stopConditions: [...stopConditions, queueSteeringInputs] }, scope);
  }
  return { agent: deriveAgent(agent, { memory, middleware: [middleware], mapConfig }), store };
}

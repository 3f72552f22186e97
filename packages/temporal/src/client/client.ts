import { randomUUID } from 'node:crypto';
import { type AnyTool, KeelsonError } from '@keelson/core';
import { validateOptionNames } from '@keelson/core/extend';
import {
  builtInTools,
  type Config,
  Crew,
  type LaunchOptions,
  resolveInputs,
  throwIfUnfinished,
  validateInputNames,
  type WorkflowResult,
} from '@keelson/workflow';
import type { Plan } from '@keelson/workflow/scheduler';
import type { WorkflowHandle } from '@temporalio/client';
import {
  openConnection,
  SERVER_OPTIONS,
  type ServerOptions,
  type TemporalConnection,
  toTemporalError,
} from '../connection/connection.ts';
import { PayloadStore } from '../payloads/payload-store.ts';
import { computeConfigDigest } from '../protocol/config-digest.ts';
import { type CrewSource, loadConfig } from '../protocol/crew-source.ts';
import { createResumeError, getInlineByteLimit, hasSharedStore, validateCrewLimits } from '../protocol/limits.ts';
import { CREW_WORKFLOW, LATEST_RUN_WORKFLOW, type LaunchFailure, type Submission } from '../protocol/protocol.ts';
import { createAbortedResult, type MonitorOptions, RunMonitor, toLaunchError, warnNoWorkers } from './run-monitor.ts';

export interface SubmitOptions extends ServerOptions, LaunchOptions, Pick<MonitorOptions, 'onWaiting'> {
  /** The workers' custom tools. Optional: with them, a crew that needs a shared store is rejected before submission. */
  readonly tools?: readonly AnyTool[];
  /** Throws `nothing_to_resume` instead of starting a new run. */
  readonly resumeOnly?: boolean;
}
export interface AttachOptions extends ServerOptions, MonitorOptions {}
export interface RunCrewOptions extends SubmitOptions, AttachOptions {}

const SUBMIT_OPTIONS = [...SERVER_OPTIONS, 'input', 'inputs', 'resume', 'resumeOnly', 'tools', 'onWaiting'];
const MONITOR_OPTIONS = ['signal', 'onApproval', 'onEvent'];
const DIGEST_INLINE_BYTES = 200_000;
const NO_WORKER_WARNING_DELAY_MS = 5000;

/** Runs a crew on the workers, with the events, result and errors of `Runtime.run`. */
export async function runCrew(source: CrewSource, options: RunCrewOptions = {}): Promise<WorkflowResult> {
  validateOptionNames('runCrew()', options, [...SUBMIT_OPTIONS, ...MONITOR_OPTIONS]);
  return submitAndMonitor(source, options, (monitor) => monitor.waitForResult());
}

/** Starts a run and returns its id. The run outlives this process, and its approvals wait for `attachCrew`. */
export async function submitCrew(source: CrewSource, options: SubmitOptions = {}): Promise<string> {
  validateOptionNames('submitCrew()', options, SUBMIT_OPTIONS);
  return submitAndMonitor(source, options, (monitor, runId) => monitor.waitUntilAccepted().then(() => runId));
}

/** Monitors a running or closed run from its first event, with the behavior of `runCrew`. */
export async function attachCrew(runId: string, options: AttachOptions = {}): Promise<WorkflowResult> {
  validateOptionNames('attachCrew()', options, [...SERVER_OPTIONS, 'onWaiting', ...MONITOR_OPTIONS]);
  return withConnection(options, async (connection) =>
    monitorRun(connection, await findRunHandle(connection, runId), options, (monitor) => monitor.waitForResult()),
  );
}

type MonitorCallback<T> = (monitor: RunMonitor, runId: string) => Promise<T>;

async function submitAndMonitor<T>(
  source: CrewSource,
  options: RunCrewOptions,
  callback: MonitorCallback<T>,
): Promise<T> {
  const config = loadConfig(source, { remote: true, tools: options.tools });
  const plan = buildClientPlan(config, options.tools);
  validateCrewLimits(config.settings, plan);
  const { inputs = {} } = options;
  validateInputNames(config.settings.inputs, inputs);
  if (!options.resume) {
    new Crew(config).getTaskInput(options);
    await resolveInputs(config.settings.inputs, inputs);
  } else if (!hasSharedStore(config.settings)) throw createResumeError();
  return withConnection(options, async (connection) =>
    monitorRun(connection, await startRun(connection, config, plan, options), options, callback),
  );
}

/** Treats an unknown tool as idempotent. Each worker validates the real tools at startup. */
function buildClientPlan(config: Config, customTools: readonly AnyTool[] = []): Plan {
  const toolNames = new Set(config.crews.flatMap(({ settings }) => settings.agents).flatMap(({ tools = [] }) => tools));
  if (toolNames.size > 0) for (const { name } of builtInTools()) toolNames.delete(name);
  for (const { name } of config.crews.flatMap(({ pluginExtensions }) => pluginExtensions.tools ?? []))
    toolNames.delete(name);
  const placeholderTools = Array.from(toolNames, (name) => ({ name, idempotent: true }) as AnyTool);
  return new Crew(config, { tools: [...placeholderTools, ...customTools] }).plan();
}

async function startRun(
  connection: TemporalConnection,
  config: Config,
  plan: Plan,
  options: RunCrewOptions,
): Promise<WorkflowHandle> {
  const { client, sdk, taskQueue } = connection;
  const resumedRunId = options.resume === true ? await requestLatestRunId(connection, options) : options.resume;
  const runId = resumedRunId || randomUUID();
  if (options.signal?.aborted) throwIfUnfinished(createAbortedResult(runId));
  if (options.resumeOnly && !resumedRunId) throw new KeelsonError('nothing_to_resume', 'This crew has no run yet.');
  const payloads = new PayloadStore(connection, runId);
  const packText = (text: string | undefined) =>
    text === undefined ? text : payloads.packText(text, getInlineByteLimit(plan));
  const writtenTask = config.unresolvedSettings.task?.input;
  const isLiteralTask = !config.taskTemplate && !/^env:\w+$/.test(writtenTask ?? '');
  const task = options.input === undefined && isLiteralTask ? writtenTask : undefined;
  const submission: Submission = {
    runId,
    resume: Boolean(resumedRunId),
    input: await packText(options.input),
    inputs: await packText(options.inputs && JSON.stringify(options.inputs)),
    task: await packText(task),
    outline: await payloads.packText(
      JSON.stringify(computeConfigDigest(config, 'unresolvedSettings')),
      DIGEST_INLINE_BYTES,
    ),
  };
  try {
    const { firstExecutionRunId } = await client.workflow.start(CREW_WORKFLOW, {
      workflowId: runId,
      taskQueue,
      args: [submission],
    });
    return client.workflow.getHandle(runId, firstExecutionRunId);
  } catch (error) {
    if (!(error instanceof sdk.WorkflowExecutionAlreadyStartedError)) throw error;
    if (options.input === undefined && options.inputs === undefined) return findRunHandle(connection, runId);
    throw new KeelsonError(
      'invalid_input',
      `Run ${runId} is still running, so its input cannot be changed. Omit input and inputs, or attach to the run.`,
    );
  }
}

async function requestLatestRunId(
  { client, taskQueue }: TemporalConnection,
  options: MonitorOptions,
): Promise<string | undefined> {
  const timer = setTimeout(() => warnNoWorkers(taskQueue, options), NO_WORKER_WARNING_DELAY_MS);
  const { signal = new AbortController().signal } = options;
  try {
    const response: { runId?: string } | LaunchFailure = await client.withAbortSignal(signal, () =>
      client.workflow.execute(LATEST_RUN_WORKFLOW, { workflowId: `latest/${randomUUID()}`, taskQueue }),
    );
    if ('refused' in response) throw toLaunchError(response);
    return response.runId;
  } catch (error) {
    if (signal.aborted) return undefined;
    throw error;
  } finally {
    clearTimeout(timer);
  }
}

/** Returns the handle of the latest launch of `runId`. */
async function findRunHandle({ client, sdk }: TemporalConnection, runId: string): Promise<WorkflowHandle> {
  const description =
    runId &&
    (await client.workflow
      .getHandle(runId)
      .describe()
      .catch((error) => {
        if (!(error instanceof sdk.WorkflowNotFoundError)) throw error;
      }));
  if (description && description.type === CREW_WORKFLOW) return client.workflow.getHandle(runId, description.runId);
  const { namespace } = client.options;
  throw new KeelsonError(
    'run_not_found',
    `Run "${runId}" was not found in namespace "${namespace}". Check the run id and the namespace.`,
  );
}

async function monitorRun<T>(
  connection: TemporalConnection,
  handle: WorkflowHandle,
  options: MonitorOptions,
  callback: MonitorCallback<T>,
): Promise<T> {
  try {
    return await callback(new RunMonitor(connection, handle, options), handle.workflowId);
  } catch (error) {
    throw toTemporalError(connection, error, handle.workflowId);
  }
}

async function withConnection<T>(
  options: ServerOptions,
  callback: (connection: TemporalConnection) => Promise<T>,
): Promise<T> {
  const connection = await openConnection(options);
  try {
    return await callback(connection);
  } catch (error) {
    throw toTemporalError(connection, error);
  } finally {
    await connection.close();
  }
}

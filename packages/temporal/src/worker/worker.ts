import { fileURLToPath } from 'node:url';
import { getErrorMessage, importPeer, validateNumber, validateOptionNames } from '@keelson/core/extend';
import { Crew, type CrewOptions, toSingleLine, type WorkflowEvent } from '@keelson/workflow';
import type { LogEntry, WorkerOptions as SdkOptions } from '@temporalio/worker';
import {
  CLIENT_PEERS,
  openConnection,
  SERVER_OPTIONS,
  type ServerOptions,
  toTemporalError,
} from '../connection/connection.ts';
import { type CrewSource, loadConfig } from '../protocol/crew-source.ts';
import { validateCrewLimits } from '../protocol/limits.ts';
import { CrewActivities, HEARTBEAT_INTERVAL_MS } from './activities.ts';

export interface WorkerOptions extends ServerOptions, Omit<CrewOptions, 'memory'> {
  /** The maximum number of concurrent attempts. The default is 100. */
  readonly concurrency?: number;
  /** How long `stop()` waits for running attempts before they move to another worker. The default is 20 s. */
  readonly graceMs?: number;
  /** Receives the events of this worker's attempts, untruncated and with only API keys redacted. */
  readonly onEvent?: (event: WorkflowEvent) => unknown;
}

export interface CrewWorker {
  readonly taskQueue: string;
  /** Settles when the worker has shut down. Rejects if an error caused the shutdown. */
  readonly stopped: Promise<void>;
  /** Stops polling for tasks, and resolves when the worker has shut down. */
  stop(): Promise<void>;
}

const OPTIONS = [
  ...SERVER_OPTIONS,
  'tools',
  'providers',
  'use',
  'functions',
  'retry',
  'concurrency',
  'graceMs',
  'onEvent',
];
const WORKER_PEERS = `@temporalio/worker @temporalio/workflow @temporalio/activity ${CLIENT_PEERS}`;

/** Starts a worker that runs the agents of one crew. Resolves once it is polling its task queue. */
export async function startWorker(source: CrewSource, options: WorkerOptions = {}): Promise<CrewWorker> {
  validateOptionNames('startWorker()', options, OPTIONS);
  const { tools, providers, use, functions, retry, concurrency = 100, graceMs = 20_000, onEvent } = options;
  validateNumber('concurrency', concurrency);
  validateNumber('graceMs', graceMs, { min: 0 });
  const crewOptions = { tools, providers, use, functions, retry };
  const crew = new Crew(loadConfig(source, { tools, providers, use, functions }), crewOptions);
  await using cleanup = new AsyncDisposableStack();
  // Disposal runs in reverse order: the crew's tools and store close first, and do not wait for the connections.
  const connections = cleanup.use(new AsyncDisposableStack());
  cleanup.defer(() => crew.close());
  validateCrewLimits(crew.config.settings, crew.plan());
  await crew.check();
  const [sdk, activitySdk] = await importPeer(WORKER_PEERS, () =>
    Promise.all([import('@temporalio/worker'), import('@temporalio/activity')]),
  );
  // Fail at startup, not in the first run, if the store is unreachable.
  await (await crew.memory()).sessions({ limit: 1 });
  const temporal = await openConnection(options);
  connections.defer(() => temporal.close());
  installRuntime(sdk);
  const connection = await sdk.NativeConnection.connect(temporal.connectionOptions).catch((error) => {
    throw toTemporalError(temporal, error);
  });
  connections.defer(() => connection.close());
  const { taskQueue } = temporal;
  const worker = await sdk.Worker.create({
    ...getWorkflowCodeOptions(),
    connection,
    namespace: temporal.client.options.namespace,
    taskQueue,
    activities: new CrewActivities({
      crew,
      crewOptions,
      connection: temporal,
      sdk: activitySdk,
      onEvent,
    }).createHandlers(),
    maxConcurrentActivityTaskExecutions: concurrency,
    // Each open poll of an unreachable machine can receive an attempt, and delay it by another heartbeat timeout.
    maxConcurrentActivityTaskPolls: Math.min(2, concurrency),
    shutdownGraceTime: graceMs,
    // A cancellation arrives in the response to a heartbeat.
    maxHeartbeatThrottleInterval: HEARTBEAT_INTERVAL_MS,
    // How long a workflow task waits for the worker that has the workflow cached, which may have crashed.
    stickyQueueScheduleToStartTimeout: '3s',
  });
  const resources = cleanup.move();
  const stopped = worker.run().finally(() => resources.disposeAsync());
  const stop = () => {
    if (worker.getState() === 'RUNNING') worker.shutdown();
    return stopped;
  };
  return { taskQueue, stopped, stop };
}

function writeLogEntry({ message, meta: { workflowId = 'temporal', error } = {} }: LogEntry): void {
  // Expected: a client abandons its last query once it has the result.
  if (message.startsWith('Query not found')) return;
  console.error(toSingleLine(`${workflowId} ${message}${error ? `: ${getErrorMessage(error)}` : ''}`));
}

/** Temporal's default runtime logs verbosely and installs process signal handlers. */
function installRuntime({ Runtime, DefaultLogger, IllegalStateError }: typeof import('@temporalio/worker')): void {
  try {
    Runtime.install({
      logger: new DefaultLogger('WARN', writeLogEntry),
      shutdownSignals: [],
      telemetryOptions: { logging: { filter: { core: 'WARN' }, forward: {} } },
    });
  } catch (error) {
    // The application has already installed a runtime, which is kept.
    if (!(error instanceof IllegalStateError)) throw error;
  }
}

/**
 * A build emits the workflows in the same directory as this module. From source, the scheduler needs an alias, because
 * it has no build output.
 */
function getWorkflowCodeOptions(): Pick<SdkOptions, 'workflowsPath' | 'bundlerOptions'> {
  const resolvePath = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  if (!import.meta.url.endsWith('.ts')) return { workflowsPath: resolvePath('temporal-workflows.js') };
  const alias = { '@keelson/workflow/scheduler': resolvePath('../../../workflow/src/scheduler/index.ts') };
  return {
    workflowsPath: resolvePath('../sandbox/workflows.ts'),
    bundlerOptions: {
      webpackConfigHook: (config) => ({
        ...config,
        resolve: { ...config.resolve, alias: { ...config.resolve?.alias, ...alias } },
      }),
    },
  };
}

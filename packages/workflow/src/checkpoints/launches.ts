import { basename } from 'node:path';
import { type JsonObject, KeelsonError, type Memory } from '@keelson/core';
import { updateValue } from '@keelson/core/extend';
import { v4 as uuid } from 'uuid';
import type { Config } from '../config/config.ts';
import { resolveInputs, validateInputNames } from '../config/inputs.ts';
import type { SideEffect } from './checkpoint.ts';

export const LATEST_RUNS_SCOPE = 'workflow-latest';
export const RUNS_SCOPE = 'workflow-runs';
/** Separate from `RUNS_SCOPE`, so that listing runs does not read them. */
export const INPUTS_SCOPE = 'workflow-inputs';

/** One start or resumption of a run. Plain JSON. */
export interface Launch {
  readonly runId: string;
  readonly launchId: string;
  readonly resumed: boolean;
  /** Absent if the file's `task.input` is used. */
  readonly input?: string;
  /** The JSON of every declared input. Absent if the file declares none. */
  readonly inputs?: string;
  /** A side effect of a node that the crew no longer has. The node may have been renamed. */
  readonly removedAgentEffect?: SideEffect;
}

export interface LaunchOptions<Inputs = Readonly<Record<string, unknown>>> {
  /** Replaces `task.input`. A resumed run keeps the input that it was last given. */
  readonly input?: string;
  /** Values for the file's `inputs`. A resumed run keeps those that are not given again. */
  readonly inputs?: Partial<Inputs>;
  /** Resumes the run with this id or, if `true`, the crew's latest run if it has one. */
  readonly resume?: boolean | string;
}

/** The stored record of a run. One from release 0.1.0 has only `input`. */
export interface RunRecord {
  readonly input?: string;
  /** `runtime.name`, and the base name of the file. */
  readonly name?: string;
  readonly file?: string;
  /** Of its latest launch. `unfinished`: it is running, or its process crashed. */
  readonly status?: 'unfinished' | 'done' | 'needs_approval' | 'failed' | 'aborted';
  /** Times are milliseconds since the Unix epoch. */
  readonly startedAt?: number;
  readonly updatedAt?: number;
  /** The message of the first failure. */
  readonly error?: string;
}

const getCrewKey = ({ name, file = '' }: Config) => JSON.stringify([name, basename(file)]);

export const findLatestRunId = async (memory: Memory, config: Config): Promise<string | undefined> =>
  (await memory.get(LATEST_RUNS_SCOPE, getCrewKey(config))) as string | undefined;

/** Finds the run to resume, or creates one. If an input is invalid or `validateInput` throws, nothing is stored. */
export async function recordLaunch(
  memory: Memory,
  config: Config,
  { input: givenInput, inputs: givenInputs = {}, resume }: LaunchOptions,
  validateInput: (input: string | undefined) => void,
  newRunId: string = uuid(),
): Promise<Launch> {
  const resumedRunId = resume === true ? await findLatestRunId(memory, config) : resume;
  const storedRun = resumedRunId ? ((await memory.get(RUNS_SCOPE, resumedRunId)) as RunRecord | undefined) : undefined;
  if (typeof resume === 'string' && !storedRun) {
    throw new KeelsonError('nothing_to_resume', `The store has no run "${resume}". Check the id and runtime.store.`);
  }
  const input = givenInput ?? storedRun?.input;
  validateInput(input);
  const runId = resumedRunId || newRunId;
  const schemas = config.settings.inputs;
  validateInputNames(schemas, givenInputs);
  let inputs: string | undefined;
  if (schemas) {
    const storedInputs = storedRun && ((await memory.get(INPUTS_SCOPE, runId)) as JsonObject | undefined);
    const values = { ...storedInputs, ...JSON.parse(JSON.stringify(givenInputs)) };
    inputs = await resolveInputs(schemas, values);
    await updateValue(memory, INPUTS_SCOPE, runId, () => values);
  }
  const now = Date.now();
  const crew = { name: config.name, file: basename(config.file ?? '') };
  const record = { input, ...crew, status: 'unfinished', startedAt: storedRun?.startedAt ?? now, updatedAt: now };
  await updateValue(memory, RUNS_SCOPE, runId, () => record);
  await updateValue(memory, LATEST_RUNS_SCOPE, getCrewKey(config), () => runId);
  return { runId, launchId: uuid(), resumed: storedRun !== undefined, input, inputs };
}

export type RunOutcome = Pick<RunRecord, 'status' | 'error'>;

/** Records how the latest launch ended. A run that has been deleted stays deleted. */
export async function recordOutcome(memory: Memory, runId: string, outcome: RunOutcome): Promise<void> {
  await updateValue<RunRecord | undefined>(
    memory,
    RUNS_SCOPE,
    runId,
    (record) => record && { ...record, ...outcome, updatedAt: Date.now() },
  );
}

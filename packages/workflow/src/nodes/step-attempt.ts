import { type JsonObject, KeelsonError } from '@keelson/core';
import { exceedsMaxDepth, getErrorMessage, MAX_JSON_DEPTH } from '@keelson/core/extend';
import { captureCommand } from '@keelson/tools';
import { v4 as uuid } from 'uuid';
import type { SideEffect, StepCheckpoint } from '../checkpoints/checkpoint.ts';
import type { StepSettings } from '../config/schema.ts';
import { getSandboxOptions } from '../resources/file-protection.ts';
import type { AttemptStatus } from '../scheduler/types.ts';
import type { AttemptScope } from './attempt-scope.ts';
import { StepCheckpointStore } from './step-checkpoint.ts';
import { getInputsJson, getTextDigest } from './variables.ts';

const MAX_OUTPUT_BYTES = 16 * 2 ** 20;
/** Linux refuses to start a program with a variable over 128 kB. */
const MAX_VARIABLE_BYTES = 130_000;
const MAX_QUOTED_CHARS = 1000;

/** A command or a function call, with its expressions evaluated. */
interface Operation {
  readonly name: string;
  /** What its fingerprint covers. */
  readonly definition: readonly unknown[];
  /** What an approver is shown. */
  describe(): JsonObject;
  /** Resolves to the JSON of its output. */
  execute(): Promise<string>;
}

/** Runs a `run` or `function` step. One that is not idempotent is recorded before it starts. */
export async function runStep(scope: AttemptScope, step: StepSettings): Promise<AttemptStatus> {
  const operation = step.run === undefined ? prepareFunction(scope, step) : prepareCommand(scope, step, step.run);
  const checkpoint = new StepCheckpointStore(scope, await scope.resources.memory(), operation.definition);
  for (;;) {
    const reused = await checkpoint.load();
    if (reused) return reused;
    const reason = step.idempotent ? undefined : findRepeatRisk(checkpoint.stored, scope.launch.removedAgentEffect);
    if (reason) {
      const request = { kind: 'step' as const, name: operation.name, arguments: operation.describe(), reason };
      const decision = await checkpoint.getDecision(request);
      if (!decision) continue;
      if ('status' in decision) return decision;
      if (!decision.approved) {
        if (!(await checkpoint.closeRequest())) continue;
        const message = `Running the step again was rejected.${decision.reason ? ` Reason: ${decision.reason}` : ''}`;
        throw new KeelsonError('approval_rejected', message);
      }
    }
    scope.startTimeout();
    scope.throwIfAborted();
    if (step.idempotent) break;
    if (await checkpoint.replace(checkpoint.createCheckpoint({ effect: operation.name, executionId: uuid() }))) {
      scope.effect = operation.name;
      break;
    }
  }

  let output: string;
  try {
    output = await operation.execute();
  } catch (error) {
    // After a cancellation or a timeout, the outcome is unknown.
    if (!step.idempotent && !scope.abortReason)
      await checkpoint.replace({ ...(checkpoint.stored as StepCheckpoint), hasFailed: true, request: undefined });
    throw error;
  }
  scope.clearTimeout();
  return (await checkpoint.finish(output, true)) as AttemptStatus;
}

/** Returns why running a non-idempotent step could repeat a side effect. */
function findRepeatRisk(stored: StepCheckpoint | undefined, removedEffect: SideEffect | undefined): string | undefined {
  if (stored?.hasFailed) return undefined;
  if (stored?.effect) {
    return stored.output === undefined
      ? 'This step was interrupted, and may have taken effect.'
      : 'This step already ran in this run, before it or its inputs changed.';
  }
  return (
    removedEffect &&
    `"${removedEffect.agent}" already called ${removedEffect.tool} in this run, and is no longer in the crew. This step may repeat that side effect.`
  );
}

function prepareFunction(scope: AttemptScope, { function: name = '' }: StepSettings): Operation {
  const { resources, launch, attempt, variables } = scope;
  const stepFunction = resources.getFunction(name);
  const feedback = attempt.feedback?.outputs.map(({ output }) => output) ?? [];
  const texts = [getInputsJson(launch, attempt), variables.task, ...feedback];

  function convertValue(_key: string, value: unknown): unknown {
    if (typeof value === 'string') return resources.redact(value);
    // `JSON.stringify` would silently write `{}` or `null`.
    const isLossy = typeof value === 'number' ? !Number.isFinite(value) : value instanceof Map || value instanceof Set;
    if (isLossy) throw new Error(`it contains ${typeof value === 'number' ? value : 'a Map or a Set'}`);
    return value;
  }

  return {
    name,
    definition: [name, ...texts.map((text) => getTextDigest(launch, text))],
    describe: () =>
      (attempt.range ? { item: JSON.parse(JSON.stringify(variables.item, convertValue)) } : {}) as JsonObject,
    async execute() {
      const value = await scope.raceAbort(async () => stepFunction({ ...variables, signal: scope.signal }));
      try {
        const output = JSON.stringify(value, convertValue) ?? 'null';
        if (exceedsMaxDepth(value)) throw new Error(`it is nested over ${MAX_JSON_DEPTH} levels deep`);
        return output;
      } catch (error) {
        const reason = getErrorMessage(error).split('\n')[0];
        throw new KeelsonError('invalid_output', `The result of the function "${name}" is not JSON: ${reason}.`);
      }
    },
  };
}

function prepareCommand(scope: AttemptScope, step: StepSettings, command: string): Operation {
  const { config, redact } = scope.resources;
  const stdin = scope.renderSetting('stdin', step.stdin ?? '');
  const variables = Object.entries(step.env ?? {}).map(
    ([name, text]) => [name, scope.renderSetting(`env.${name}`, text)] as const,
  );
  for (const [name, value] of variables) {
    const problem = value.includes('\0')
      ? 'contains a NUL character'
      : Buffer.byteLength(value) > MAX_VARIABLE_BYTES && `exceeds ${MAX_VARIABLE_BYTES / 1000} kB`;
    if (problem) throw new KeelsonError('invalid_input', `env.${name} ${problem}. Pass the value in stdin.`);
  }
  // A weak secret could be recovered from a hash, and a key may change between launches.
  const writtenVariables = Object.fromEntries(variables.map(([name, value]) => [name, config.asWritten(value)]));

  return {
    name: 'run',
    definition: [config.asWritten(command), writtenVariables, stdin, ...(step.sandbox ? [step.sandbox] : [])],
    describe: () => ({
      command: redact(config.asWritten(command)),
      env: Object.fromEntries(Object.entries(writtenVariables).map(([name, value]) => [name, redact(value)])),
      stdin: redact(stdin),
    }),
    async execute() {
      const env = Object.fromEntries(variables);
      const sandbox = getSandboxOptions(config, step.sandbox);
      const options = {
        cwd: config.directory,
        env,
        sandbox,
        stdin,
        maxOutputBytes: MAX_OUTPUT_BYTES,
        signal: scope.signal,
      };
      const result = await captureCommand(command, options);
      const [exitCode, stdout, stderr] = [result.exitCode, redact(result.stdout), redact(result.stderr)];
      if (exitCode === 0 || step.allow_failure) return JSON.stringify({ exit_code: exitCode, stdout, stderr });
      const tail = (stderr.trim() || stdout.trim()).slice(-MAX_QUOTED_CHARS).toWellFormed();
      throw new KeelsonError('command_failed', `The command exited with code ${exitCode}${tail ? `: ${tail}` : '.'}`, {
        details: { exitCode },
      });
    },
  };
}

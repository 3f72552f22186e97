import {
  type Approval,
  type Decision,
  type Json,
  type JsonObject,
  type Memory,
  sessionScope,
  type Tool,
  type ToolDefinition,
} from '@keelson/core';
import { assertConfig, getToolDefinitions } from '@keelson/core/extend';
import { PROMPT_SCHEMA, toToolName } from './agent-operation.ts';
import type { Invocation, Operation, Outcome } from './operation.ts';
import type { McpCrew } from './options.ts';
import type { ToolRunner } from './tool-runner.ts';

const SUSPENDED_RUN_KEY = 'crew-run';

interface SuspendedRun {
  readonly runId: string;
  readonly approvals: readonly Approval[];
}

function createInputSchema({ settings: { task, inputs = {} }, needsTask }: McpCrew['config']): JsonObject {
  const entries = Object.entries(inputs);
  const requiredInputs = entries.filter(([, schema]) => schema.default === undefined).map(([name]) => name);
  // `$id` keeps a reference such as `#/$defs/item` relative to the schema of its input.
  const nestSchema = (name: string, schema: object) =>
    JSON.stringify(schema).includes('"$ref"')
      ? { $id: `urn:keelson:input:${encodeURIComponent(name)}`, ...schema }
      : schema;
  const inputsSchema = {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, schema]) => [name, nestSchema(name, schema)])) as JsonObject,
    required: requiredInputs,
    additionalProperties: false,
  };
  return {
    type: 'object',
    properties: { prompt: PROMPT_SCHEMA, ...(entries.length > 0 && { inputs: inputsSchema }) },
    required: [...(needsTask && !task?.input ? ['prompt'] : []), ...(requiredInputs.length > 0 ? ['inputs'] : [])],
    additionalProperties: false,
  };
}

/** A crew has its own stored runs. The call's session records only which of them is suspended. */
export function createCrewOperation(crew: McpCrew, runner: ToolRunner, memory: Memory): Operation {
  assertConfig(
    typeof crew?.run === 'function' && crew.config,
    'Each of crews must be a Runtime, such as Runtime.fromFile().',
  );
  const fields = {
    name: toToolName(crew.config.name),
    description: `Runs the crew of agents "${crew.config.name}", and returns its output.`,
    inputSchema: createInputSchema(crew.config),
  };

  /** Removes the record, so that only one of several identical requests resumes the run. */
  async function claimRun(sessionId: string): Promise<SuspendedRun | undefined> {
    const scope = sessionScope(sessionId);
    const record = await memory.get(scope, SUSPENDED_RUN_KEY);
    if (!record || !(await memory.swap(scope, SUSPENDED_RUN_KEY, record, undefined))) return undefined;
    await memory.delete(sessionId);
    return record as unknown as SuspendedRun;
  }

  async function saveRun(sessionId: string, { runId, approvals }: SuspendedRun): Promise<void> {
    // Only a session that has a message is listed, and so can expire.
    await memory.append(sessionId, [{ role: 'user', content: fields.name }], { at: 0 });
    await memory.swap(sessionScope(sessionId), SUSPENDED_RUN_KEY, undefined, { runId, approvals } as unknown as Json);
  }

  async function invoke(invocation: Invocation): Promise<Outcome> {
    const { sessionId, answers } = invocation;
    const resumed = answers && (await claimRun(sessionId));
    const decisions = new Map<string, Decision | undefined>();
    for (const approval of resumed?.approvals ?? []) decisions.set(approval.id, await answers?.getDecision(approval));
    let completion: ReturnType<McpCrew['run']> | undefined;
    const tool: Tool<{ prompt?: string; inputs?: never }> = {
      ...fields,
      async execute({ prompt, inputs }, { signal }) {
        completion = crew.run({
          ...(resumed ? { resume: resumed.runId } : { input: prompt, ...(inputs !== undefined && { inputs }) }),
          signal,
          onApproval: ({ id }) => decisions.get(id),
          onEvent({ type, agent }) {
            if (type === 'agent-start') invocation.onProgress?.(`Started ${agent}`);
            if (type === 'agent-end') invocation.onProgress?.(`Finished ${agent}`);
          },
        });
        return (await completion).output;
      },
    };
    // Without a record, the answers can only be for a guard's approval of the call itself.
    const execution = resumed ? runner.invokeApproved(tool, invocation) : runner.invoke(tool, [tool], invocation);
    // A canceled crew still stores its checkpoints.
    const outcome = await execution.finally(() => completion?.catch(() => {}));
    const result = await completion;
    if (result?.status !== 'needs_approval') return outcome;
    await saveRun(sessionId, result);
    return { questions: { approvals: result.approvals, inputRequests: [] } };
  }

  const [definition] = getToolDefinitions([{ ...fields, execute() {} }]);
  return {
    definition: definition as ToolDefinition,
    invoke,
    discard: runner.discard,
    deleteExpired: runner.deleteExpired,
  };
}

import { getErrorMessage } from '../common/errors.ts';
import { containsLargeNumber } from '../common/exact-json.ts';
import { copyJson, isObject } from '../common/json.ts';
import { seal } from '../common/seal.ts';
import { assignCallId, toolCall } from '../messages/message.ts';
import type { RunScope } from '../middleware/contexts.ts';
import { validateWithRepair } from '../schema/repair.ts';
import { formatValidationErrors } from '../schema/validator.ts';
import type { JsonObject } from '../types/json.ts';
import type { ToolCall } from '../types/message.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import type { RegisteredTool, ToolRegistry } from './registry.ts';
import { type AnyTool, sanitizeToolName, type ToolContext } from './tool.ts';
import { removeNameMarkup } from './tool-name.ts';

/** A call that may run, after an approval if `approvalRequest` is set. `input` is the output of its schema. */
export interface ExecutableCall {
  readonly call: ToolCall;
  readonly tool: AnyTool;
  readonly input: unknown;
  readonly approvalRequest?: { readonly reason?: string };
  readonly isApproved?: boolean;
  /** Set if the call runs a sub-agent on a stored log. Opaque in this layer. */
  readonly subagentCall?: object;
  readonly answer?: ToolContext['answer'];
  readonly blockReason?: undefined;
}

/** A call that will not run. `blockReason` is sent to the model. */
export interface BlockedCall {
  readonly call: ToolCall;
  readonly blockReason: string;
  /** The name of the guard that denied the call, if one did. */
  readonly guardName?: string;
}

/** `call` is safe to store and emit: it includes any rewrite by a guard, and has no arguments if it was denied. */
export type PreparedCall = ExecutableCall | BlockedCall;

/**
 * Where the arguments come from: a `new` response; the log after a crash, as `recorded` or `awaiting-approval`; or a
 * decision, as `approved` or `edited`. Guards may rewrite only `new` and `edited` arguments.
 */
export type CallOrigin = 'new' | 'recorded' | 'awaiting-approval' | 'approved' | 'edited';

/** Implemented in `guards/`. A hook is absent if no guard applies. */
export interface ToolGuardHooks {
  applyToCall?(context: PrepareContext, executable: ExecutableCall, origin: CallOrigin): Promise<PreparedCall>;
  applyToResult?(scope: RunScope, call: ToolCall, result: ToolResultData): Promise<ToolResultData>;
}

export interface PrepareContext extends RunScope {
  readonly config: { readonly guards: ToolGuardHooks };
  readonly registry: ToolRegistry;
}

export const isApprovedOrigin = (origin: CallOrigin): boolean => origin === 'approved' || origin === 'edited';

export const requiresApproval = (prepared: PreparedCall): prepared is ExecutableCall =>
  prepared.blockReason === undefined && prepared.approvalRequest !== undefined;

/** Gives the calls of a response unique ids, names that every provider accepts, and object arguments. */
export function normalizeToolCalls(calls: readonly ToolCall[], position: number): ToolCall[] {
  const usedIds = new Set<string>();
  return calls.map((call, index) => {
    const id = assignCallId(call.id, usedIds, { position, index });
    const name = sanitizeToolName(removeNameMarkup(call.name));
    return seal(isObject(call.arguments) ? { ...call, id, name } : toolCall(id, name, call.arguments));
  });
}

/** Drops the arguments if call guards have not checked them, or if a store could round a number in them. */
export function blockCall({ config }: PrepareContext, call: ToolCall, blockReason: string): BlockedCall {
  const keepsArguments = !config.guards.applyToCall && !containsLargeNumber(call.arguments);
  return { call: keepsArguments ? call : omitArguments(call), blockReason };
}

// Marked unreadable, so that a resumed run does not execute the call with empty arguments.
export const omitArguments = ({ id, name, via }: ToolCall): ToolCall =>
  seal({ id, name, arguments: {}, unreadable: 'they were refused and not kept', via });

/** Validates a call, repairs it if it is `new`, applies the call guards, and determines whether it needs approval. */
export async function prepareCall(context: PrepareContext, call: ToolCall, origin: CallOrigin): Promise<PreparedCall> {
  const { registry, cancellation, config } = context;
  if (!registry.get(call.name)) {
    const name = origin === 'new' && registry.resolveName(call.name);
    if (name) return prepareCall(context, seal({ ...call, name }), origin);
    const names = registry.tools.map(({ name }) => name).join(', ');
    return blockCall(
      context,
      call,
      `Unknown tool "${call.name}". ${names ? `The tools are: ${names}.` : 'There are no tools.'}`,
    );
  }
  if (call.unreadable) return { call, blockReason: `Not run: the arguments are invalid, because ${call.unreadable}.` };
  try {
    const isStored = origin !== 'new' && origin !== 'edited';
    let prepared = await (isStored
      ? validateArguments(context, call)
      : repairArguments(context, call, origin === 'new'));
    if (prepared.blockReason === undefined && config.guards.applyToCall) {
      prepared = await config.guards.applyToCall(context, prepared, origin);
    }
    if (prepared.blockReason !== undefined) return prepared;
    if (isApprovedOrigin(origin)) return { ...prepared, approvalRequest: undefined, isApproved: true };
    const { tool, input } = prepared;
    const policy = origin === 'awaiting-approval' || tool.needsApproval;
    const needsApproval =
      typeof policy === 'function' ? await cancellation.race(policy.call(tool, input, context.view)) : policy;
    return needsApproval && !prepared.approvalRequest ? { ...prepared, approvalRequest: {} } : prepared;
  } catch (error) {
    cancellation.throwIfCanceled();
    return blockCall(context, call, `Not run: checking the call failed. ${getErrorMessage(error)}`);
  }
}

/** `call` must name a registered tool. */
export async function validateArguments(context: PrepareContext, call: ToolCall): Promise<PreparedCall> {
  const { tool, validator } = context.registry.get(call.name) as RegisteredTool;
  // The tool receives a mutable copy.
  const { errors, value } = await context.cancellation.race(validator.validate(copyJson(call.arguments)));
  return errors ? blockInvalidCall(context, call, errors) : { call, tool, input: value };
}

/** Like `validateArguments`, but the result has the repaired call. */
async function repairArguments(
  context: PrepareContext,
  call: ToolCall,
  decodesStrings: boolean,
): Promise<PreparedCall> {
  const { tool, validator } = context.registry.get(call.name) as RegisteredTool;
  const result = await context.cancellation.race(validateWithRepair(validator, call.arguments, decodesStrings));
  if (result.errors) return blockInvalidCall(context, call, result.errors);
  const repaired = result.json === call.arguments ? call : seal({ ...call, arguments: result.json as JsonObject });
  return { call: repaired, tool, input: result.value };
}

const blockInvalidCall = (context: PrepareContext, call: ToolCall, errors: readonly string[]) =>
  blockCall(context, call, `Not run: the arguments are invalid. ${formatValidationErrors(errors)}`);

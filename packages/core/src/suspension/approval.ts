import { createDetailedError, createInputError, getErrorMessage } from '../common/errors.ts';
import { assertConfig } from '../common/options.ts';
import { seal } from '../common/seal.ts';
import { toolCall } from '../messages/message.ts';
import {
  createNotRunResult,
  createToolMessage,
  DEFERRED_RESULT,
  INTERRUPTED_RESULT,
  NOT_STARTED_RESULT,
} from '../messages/tool-messages.ts';
import { type ExecutableCall, type PrepareContext, type PreparedCall, prepareCall } from '../tools/prepare-call.ts';
import type { Approval, ApprovalCallback, Decision } from '../types/approval.ts';
import type { JsonObject } from '../types/json.ts';
import type { CallLocation, ToolMessage } from '../types/message.ts';
import { applyDecision, parseDecision } from './decision.ts';
import { dispatchCall, isRepeatable } from './dispatch-call.ts';
import { APPROVAL_KIND } from './records.ts';
import {
  addEditNote,
  type CallOutcome,
  createPendingFields,
  type ResolvableHandler,
  type SuspensionContext,
} from './suspension.ts';

export interface ApprovalContext extends SuspensionContext {
  readonly config: SuspensionContext['config'] & {
    readonly onApproval?: ApprovalCallback;
  };
}

export const approvalHandler: ResolvableHandler<Approval, Decision> = {
  kind: APPROVAL_KIND,
  idField: 'approvalId',
  marker: 'approval',
  waitingResult: {
    content: 'Waiting for approval: this call has not run yet. Do not repeat it. You will be told the outcome.',
    outcome: 'waiting',
  },

  async resolve(context, pending, decision) {
    const prepared = decision.approved ? await prepareApprovedCall(context, pending, decision) : undefined;
    const record = applyDecision(pending, decision, prepared?.call ?? pending.call);
    return { record, resume: () => executeDecision(context, record, prepared) };
  },

  async recover(context, record, { rerun, isDeferred }) {
    const { call, decision, status } = record;
    if (status !== 'approved') return createUnapprovedMessage(record);
    if (!rerun) return createToolMessage(call, isDeferred ? DEFERRED_RESULT : INTERRUPTED_RESULT);
    if (!isDeferred && !isRepeatable(context, call, record)) return createToolMessage(call, INTERRUPTED_RESULT);
    const approvedCall = { ...call, arguments: decision?.arguments ?? call.arguments };
    return executeDecision(context, record, await prepareCall(context, approvedCall, 'approved'));
  },

  describeLateResult: ({ status }) => `was waiting for approval, and is now ${status}`,

  createNotPendingError(approvalId, record) {
    if (!record) {
      return createDetailedError(
        'approval_not_found',
        `This session has no approval "${approvalId}". See approvals().`,
        { approvalId },
      );
    }
    const { status, decision } = record;
    if (status !== 'approved' && status !== 'rejected') {
      const message = `The approval "${approvalId}" has expired. Ask the agent to make the call again.`;
      return createDetailedError('approval_expired', message, { approvalId });
    }
    const by = decision?.by;
    const message = `The approval "${approvalId}" was already ${status}${by ? ` by ${by}` : ''}.`;
    return createDetailedError('approval_decided', message, { approvalId, status, ...(by && { by }) });
  },
};

/** Decides the call with `onApproval` if there is one. Otherwise suspends it. */
export async function requestApproval(
  context: ApprovalContext,
  executable: ExecutableCall,
  location: CallLocation,
): Promise<CallOutcome> {
  const { config, suspensions } = context;
  const { call } = executable;
  if (context.cancellation.reason) return createToolMessage(call, NOT_STARTED_RESULT);
  const reason = executable.approvalRequest?.reason;
  const pending: Approval = seal({ ...createPendingFields(context, call, location), reason });
  if (config.onApproval) return decideWithCallback(context, executable, pending);
  if (!suspensions) {
    const content =
      'Not run: this call needs approval, and a one-off run cannot wait for it. Set onApproval, or use a session.';
    return createToolMessage(call, createNotRunResult(content));
  }
  await suspensions.add(pending);
  context.events.push({ type: 'approval-required', approval: pending });
  return undefined;
}

async function decideWithCallback(
  context: ApprovalContext,
  executable: ExecutableCall,
  pending: Approval,
): Promise<CallOutcome> {
  const { cancellation, config, view } = context;
  let decision: Decision;
  let prepared: PreparedCall = { ...executable, isApproved: true };
  try {
    // A callback that returns nothing rejects the call.
    decision = parseDecision((await cancellation.race(config.onApproval?.call(undefined, pending, view))) ?? false);
    if (decision.arguments) prepared = await prepareEditedCall(context, pending, decision.arguments);
  } catch (error) {
    const result = createNotRunResult(`Not run: asking for approval failed. ${getErrorMessage(error)}`);
    return createToolMessage(pending.call, cancellation.reason ? NOT_STARTED_RESULT : result);
  }
  const record = applyDecision(pending, decision, prepared.call);
  await context.suspensions?.close(record);
  return decision.approved ? executeApprovedCall(context, record, prepared) : createUnapprovedMessage(record);
}

const prepareEditedCall = (context: PrepareContext, { call }: Approval, editedArguments: JsonObject) =>
  prepareCall(context, seal(toolCall(call.id, call.name, editedArguments)), 'edited');

/** Throws, which leaves the approval pending, if the decision is at fault rather than the call. */
async function prepareApprovedCall(
  context: PrepareContext,
  pending: Approval,
  decision: Decision,
): Promise<PreparedCall> {
  const { name } = pending.call;
  assertConfig(
    context.registry.get(name),
    `This agent has no tool "${name}". Approve through an agent and a context that have it.`,
  );
  if (!decision.arguments) return prepareCall(context, pending.call, 'approved');
  const prepared = await prepareEditedCall(context, pending, decision.arguments);
  if (prepared.blockReason === undefined) return prepared;
  const { blockReason, guardName } = prepared;
  const message = `${blockReason} (The approval stays open.)`;
  throw guardName === undefined
    ? createInputError(message)
    : createDetailedError('guard_denied', message, { guardName, action: 'tool-call' });
}

/** Produces the result of a stored decision. `prepared` is absent for a rejection. */
async function executeDecision(
  context: SuspensionContext,
  record: Approval,
  prepared: PreparedCall | undefined,
): Promise<CallOutcome> {
  if (!prepared) return createUnapprovedMessage(record);
  context.toolCallCount++;
  context.events.push({ type: 'tool-call', call: prepared.call });
  return executeApprovedCall(context, record, prepared);
}

async function executeApprovedCall(
  context: SuspensionContext,
  record: Approval,
  prepared: PreparedCall,
): Promise<CallOutcome> {
  const result = await dispatchCall(context, prepared, record);
  const editedArguments = record.decision?.arguments;
  return result && editedArguments
    ? addEditNote(context, { ...record.call, arguments: editedArguments }, record, result)
    : result;
}

function createUnapprovedMessage({ call, status, decision }: Approval): ToolMessage {
  const content =
    status === 'expired'
      ? 'Not run: the approval expired before anyone decided.'
      : `Not run: the approval was rejected${decision?.reason ? `: ${decision.reason}` : '.'}`;
  return createToolMessage(call, createNotRunResult(content));
}

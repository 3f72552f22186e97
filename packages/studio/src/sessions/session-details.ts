import type { Approval, InputRequest, JsonObject } from '@keelson/core';
import { getAgentConfig, getValidator } from '@keelson/core/extend';
import type { InboxItem, SessionDetails } from '../protocol/api.ts';
import { redactSecretFields } from '../secrets/redaction.ts';
import type { SessionView } from './session-view.ts';

export type PendingRecord = { readonly approval: Approval } | { readonly request: InputRequest };

export const getSuspension = (record: PendingRecord) => ('approval' in record ? record.approval : record.request);

/** Returns the schema of an approval's arguments, or of the answer to a question. */
function findSchema(
  { project }: SessionView,
  agentName: string | undefined,
  record: PendingRecord,
): JsonObject | undefined {
  if ('request' in record && record.request.prompt)
    return record.request.prompt.type === 'form' ? record.request.prompt.schema : undefined;
  const agent = project.agents.get(agentName ?? '');
  const { call, parentCall } = getSuspension(record);
  const tool = agent && !parentCall ? getAgentConfig(agent).registry.get(call.name)?.tool : undefined;
  const schema = 'approval' in record ? tool?.inputSchema : tool && 'outputSchema' in tool && tool.outputSchema;
  return schema ? getValidator(schema, `A schema of the tool "${call.name}"`).format.schema : undefined;
}

export async function toInboxItem(view: SessionView, record: PendingRecord): Promise<InboxItem> {
  const suspension = getSuspension(record);
  const agent = await view.findAgentName(suspension);
  const fields = {
    id: suspension.id,
    source: { type: 'session' as const, store: view.store.id, sessionId: view.id, agent },
    canResolve: view.canRun,
    schema: findSchema(view, agent, record),
  };
  return 'approval' in record ? { type: 'approval', ...record, ...fields } : { type: 'input', ...record, ...fields };
}

export async function listPendingRecords({ viewer }: SessionView): Promise<PendingRecord[]> {
  const [approvals, requests] = await Promise.all([viewer.approvals(), viewer.inputRequests()]);
  return [...approvals.map((approval) => ({ approval })), ...requests.map((request) => ({ request }))];
}

export async function readSessionDetails(view: SessionView): Promise<SessionDetails> {
  const [summary, { forkedFrom }, context, records] = await Promise.all([
    view.readSummary(),
    view.readRecord(),
    view.readContext(),
    listPendingRecords(view),
  ]);
  return {
    ...summary,
    store: view.store.id,
    context: redactSecretFields(context),
    forkedFrom,
    parentId: view.parentId,
    canRun: view.canRun,
    pendingItems: await Promise.all(records.map((record) => toInboxItem(view, record))),
  };
}

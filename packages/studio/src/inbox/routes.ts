import { type Decision, toolResult } from '@keelson/core';
import { forEachConcurrently, isObject, LIST_CONCURRENCY, parseDecision } from '@keelson/core/extend';
import { createBadRequestError } from '@keelson/server/extend';
import type { CrewService } from '../crews/crew-service.ts';
import { requireString } from '../http/parameters.ts';
import type { RouteInput, StudioRoute } from '../http/route.ts';
import type { Project } from '../project/project.ts';
import type { InboxItem, RunOutcome } from '../protocol/api.ts';
import { createNotPendingError, type RunService, type StartRun } from '../sessions/run-service.ts';
import { getSuspension, listPendingRecords, type PendingRecord, toInboxItem } from '../sessions/session-details.ts';
import { findStore, SessionView } from '../sessions/session-view.ts';

async function listSessionItems(project: Project, storeId: string): Promise<InboxItem[]> {
  const store = findStore(project, storeId);
  const { viewer } = store.reader;
  const [approvals, requests] = await Promise.all([viewer.approvals(), viewer.inputRequests()]);
  const records = [
    ...approvals.map(({ sessionId, ...approval }) => [sessionId, { approval }] as const),
    ...requests.map(({ sessionId, ...request }) => [sessionId, { request }] as const),
  ];
  const items: InboxItem[] = [];
  await forEachConcurrently(records, LIST_CONCURRENCY, async ([sessionId, record]) => {
    const view = new SessionView(project, store, sessionId);
    // The crew lists it, and a decision resumes the whole run.
    if (!view.isCrewSession) items.push(await toInboxItem(view, record));
  });
  return items;
}

async function listItems(project: Project, crews: CrewService): Promise<InboxItem[]> {
  const listings = Array.from(project.stores.keys(), (storeId) => listSessionItems(project, storeId));
  // Two stores of the project can be connections to one database. The one with the item's agent is preferred.
  const itemsById = new Map<string, InboxItem>();
  for (const item of (await Promise.all([...listings, crews.listInboxItems(project)])).flat())
    if (!itemsById.has(item.id) || (item.source.type === 'session' && item.source.agent)) itemsById.set(item.id, item);
  const getTime = (item: InboxItem) => getSuspension(item).requestedAt;
  return [...itemsById.values()].sort((a, b) => getTime(a) - getTime(b) || (a.id < b.id ? -1 : 1));
}

const parseUserDecision = (decision: unknown, user: string): Decision => ({ ...parseDecision(decision), by: user });

/** Validates that `body` has the kind of resolution that `record` takes. */
function createResolution(record: PendingRecord, body: Record<string, unknown>, user: string): StartRun {
  const { id } = getSuspension(record);
  if ('approval' in record) {
    const { approved, arguments: edited, reason, by } = parseUserDecision(body.decision, user);
    return (session, options) =>
      approved
        ? session.approve(id, { ...options, arguments: edited, by })
        : session.reject(id, { ...options, reason, by });
  }
  const { answer, declineReason } = body;
  if ((answer === undefined) === (typeof declineReason !== 'string'))
    throw createBadRequestError('A question takes either answer, or declineReason as a string.');
  const result =
    answer === undefined
      ? toolResult({ content: `${declineReason}`.trim() || 'The user declined.', isError: true })
      : answer;
  return (session, options) => session.submitResult(id, result, options);
}

export function createInboxRoutes(runs: RunService, crews: CrewService): StudioRoute[] {
  async function resolveItem({ project, user, readBody }: RouteInput): Promise<RunOutcome> {
    const body = await readBody();
    const id = requireString(body.id, 'id');
    const { source } = body;
    if (!isObject(source)) throw createBadRequestError('source must be the source of an inbox item.');
    if (source.type === 'crew') {
      const [crew, runId] = [requireString(source.crew, 'source.crew'), requireString(source.runId, 'source.runId')];
      await crews.decide(project, crew, runId, id, parseUserDecision(body.decision, user));
      return { status: 'resumed' };
    }
    const store = findStore(project, requireString(source.store, 'source.store'));
    const view = new SessionView(project, store, requireString(source.sessionId, 'source.sessionId'));
    const record = (await listPendingRecords(view)).find((candidate) => getSuspension(candidate).id === id);
    if (!record) throw createNotPendingError();
    return runs.executeRun(view, body, createResolution(record, body, user), getSuspension(record));
  }
  return [
    ['GET', /\/api\/inbox$/, async ({ project }) => ({ items: await listItems(project, crews) })],
    ['POST', /\/api\/inbox$/, resolveItem],
  ];
}

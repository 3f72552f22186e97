import type { Input } from '@keelson/core';
import { createBadRequestError, createEmptyResponse, HttpError } from '@keelson/server/extend';
import { getIntegerParameter, requireString } from '../http/parameters.ts';
import type { RouteInput, StudioRoute } from '../http/route.ts';
import type { MessagePage, RequestDetails } from '../protocol/api.ts';
import { listTraces, readRequest } from '../traces/read-traces.ts';
import { flushTraces } from '../traces/record-traces.ts';
import { assertStandalone, type RunService } from './run-service.ts';
import { exportRecording, saveTest } from './save-test.ts';
import { readSessionDetails } from './session-details.ts';
import { listSessions } from './session-list.ts';
import { streamSession } from './session-stream.ts';
import { findStore, SessionView } from './session-view.ts';

const DEFAULT_SESSION_LIMIT = 50;
const DEFAULT_MESSAGE_LIMIT = 100;
const MAX_LIMIT = 1000;

const getView = ({ project, url: { searchParams } }: RouteInput) =>
  new SessionView(project, findStore(project, searchParams.get('store')), requireString(searchParams.get('id'), 'id'));

const countMessages = ({ store, id }: SessionView) => store.reader.paging.countMessages(id);

async function getStoredView(input: RouteInput): Promise<SessionView> {
  const view = getView(input);
  if ((await countMessages(view)) > 0) return view;
  throw new HttpError(404, 'session_not_found', `The store has no session ${JSON.stringify(view.id)}.`);
}

function getSessions({ project, url }: RouteInput) {
  const { searchParams } = url;
  return listSessions(project, findStore(project, searchParams.get('store')), {
    search: searchParams.get('search')?.trim() ?? '',
    cursor: searchParams.get('cursor') || undefined,
    limit: getIntegerParameter(url, 'limit', 1, MAX_LIMIT) ?? DEFAULT_SESSION_LIMIT,
  });
}

async function getMessages(input: RouteInput): Promise<MessagePage> {
  const view = getView(input);
  const limit = getIntegerParameter(input.url, 'limit', 1, MAX_LIMIT) ?? DEFAULT_MESSAGE_LIMIT;
  const before = getIntegerParameter(input.url, 'before');
  const messageCount = await countMessages(view);
  const end = Math.min(before ?? messageCount, messageCount);
  const from = Math.max(0, end - limit);
  return { entries: end === 0 ? [] : await view.readEntries(from, end - from), messageCount };
}

async function renameSession(input: RouteInput): Promise<Response> {
  const { title } = await input.readBody();
  if (typeof title !== 'string' && title !== null) throw createBadRequestError('title must be a string or null.');
  const view = await getStoredView(input);
  await (await view.openSession()).setMetadata({ title: title?.trim() || null });
  return createEmptyResponse();
}

async function deleteSession(input: RouteInput): Promise<Response> {
  const view = getView(input);
  assertStandalone(view);
  const session = await view.openSession();
  await session.stop();
  await session.delete();
  return createEmptyResponse();
}

async function forkSession(input: RouteInput): Promise<{ id: string }> {
  const view = await getStoredView(input);
  const { at = await countMessages(view) } = (await input.readBody()) as { at?: number };
  if (!Number.isInteger(at) || at < 0) throw createBadRequestError('at must be an integer of at least 0.');
  const { id } = await (await view.openSession()).fork({ at });
  const [agent, context] = await Promise.all([view.findAgentName(), view.readContext()]);
  const forkedFrom = { id: view.id, at };
  await new SessionView(view.project, view.store, id).updateRecord(() => ({ agent, context, forkedFrom }));
  return { id };
}

/** Returns the store, with the traces of this process's runs written to it. */
async function getTracedStore({ project, store }: SessionView) {
  if (!project.isReadOnly) await flushTraces(store.reader.memory);
  return store.reader.memory;
}

async function getTraces(input: RouteInput) {
  const view = getView(input);
  const from = getIntegerParameter(input.url, 'from') ?? 0;
  const to = Math.min(getIntegerParameter(input.url, 'to') ?? Infinity, await countMessages(view));
  return { runs: await listTraces(await getTracedStore(view), view.id, from, to) };
}

async function getRequest(input: RouteInput): Promise<RequestDetails> {
  const view = getView(input);
  const runId = requireString(input.url.searchParams.get('run'), 'run');
  const details = await readRequest(
    await getTracedStore(view),
    view.id,
    runId,
    getIntegerParameter(input.url, 'span') ?? 0,
  );
  if (details) return details;
  throw new HttpError(404, 'trace_not_found', 'This session has no such model call. Its trace may have expired.');
}

async function downloadRecording(input: RouteInput): Promise<Response> {
  const text = JSON.stringify(await exportRecording(await getStoredView(input)), null, 2);
  const headers = {
    'content-type': 'application/json',
    'content-disposition': 'attachment; filename="session.recording.json"',
    'cache-control': 'no-store',
  };
  return new Response(`${text}\n`, { headers });
}

export function createSessionRoutes(runs: RunService): StudioRoute[] {
  async function sendMessage(routeInput: RouteInput) {
    const body = await routeInput.readBody();
    const messageId = body.messageId === undefined ? undefined : requireString(body.messageId, 'messageId');
    return runs.executeRun(getView(routeInput), body, (session, options) =>
      session.say(body.input as Input, { ...options, messageId }),
    );
  }
  const resumeSession = async (input: RouteInput) =>
    runs.executeRun(await getStoredView(input), await input.readBody(), (session, options) => session.resume(options));
  const streamEvents = async (input: RouteInput) =>
    streamSession(getView(input), getIntegerParameter(input.url, 'from') ?? 0, runs, input.isReloaded);
  const stopSession = async (input: RouteInput) => ({ stopped: await (await getView(input).openSession()).stop() });
  const saveSessionAsTest = async (input: RouteInput) =>
    saveTest(await getStoredView(input), requireString((await input.readBody()).name, 'name'));
  return [
    ['GET', /\/api\/sessions$/, getSessions],
    ['GET', /\/api\/session$/, (input) => readSessionDetails(getView(input))],
    ['PATCH', /\/api\/session$/, renameSession],
    ['DELETE', /\/api\/session$/, deleteSession],
    ['GET', /\/api\/session\/messages$/, getMessages],
    ['POST', /\/api\/session\/messages$/, sendMessage],
    ['GET', /\/api\/session\/events$/, streamEvents],
    ['POST', /\/api\/session\/resume$/, resumeSession],
    ['POST', /\/api\/session\/stop$/, stopSession],
    ['POST', /\/api\/session\/fork$/, forkSession],
    ['GET', /\/api\/session\/traces$/, getTraces],
    ['GET', /\/api\/session\/request$/, getRequest],
    ['GET', /\/api\/session\/recording$/, downloadRecording],
    ['POST', /\/api\/session\/test$/, saveSessionAsTest],
  ];
}

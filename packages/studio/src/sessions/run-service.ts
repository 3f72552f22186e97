import { type AgentResult, type Json, KeelsonError, type Run, type Session, type Suspension } from '@keelson/core';
import { isJsonEqual, TURN_HOOKS, type TurnHooks } from '@keelson/core/extend';
import { HttpError } from '@keelson/server/extend';
import { toErrorInfo } from '../http/errors.ts';
import type { RunBody, RunOutcome } from '../protocol/api.ts';
import { redactSecretFields, stringifyRedacted } from '../secrets/redaction.ts';
import { flushTraces } from '../traces/record-traces.ts';
import { getSuspension, listPendingRecords } from './session-details.ts';
import type { SessionView } from './session-view.ts';

export type StartRun = (session: Session, options: { context: unknown; signal: AbortSignal }) => Run;

const NOT_PENDING_CODE = /^(approval|input)_(not_found|expired|decided|submitted)$/;

export const createNotPendingError = () =>
  new HttpError(409, 'not_pending', 'This item has already been resolved, or has expired.');

export const toRunOutcome = ({ status, usage }: AgentResult): RunOutcome => ({ status, usage });

export function assertStandalone(view: SessionView): void {
  if (view.isStandalone) return;
  const owner = view.isCrewSession ? "a crew's run" : 'the session of its parent agent';
  throw new HttpError(409, 'not_standalone', `This log belongs to ${owner}, and is continued and deleted with it.`);
}

async function selectAgent(view: SessionView, { agent }: RunBody, suspension: Suspension | undefined) {
  const name = agent ?? (await view.findAgentName(suspension));
  const entry = view.agents.find(([candidate]) => candidate === name);
  if (entry) return entry;
  const names = view.agents.map(([candidate]) => candidate).join(', ') || 'none';
  const problem =
    name === undefined ? 'The agent of this session is unknown' : `This store has no agent ${JSON.stringify(name)}`;
  throw new HttpError(400, 'agent_required', `${problem}. Set agent to one of those that use the store: ${names}.`);
}

/** The page has only the redacted form of a stored context, so that form stands for the original. */
function selectContext({ project }: SessionView, given: Json | undefined, stored: Json | undefined): Json | undefined {
  if (given === undefined || stored === undefined) return given ?? stored;
  return isJsonEqual(given, JSON.parse(stringifyRedacted(redactSecretFields(stored), project.redact))) ? stored : given;
}

/** Stores the defaults of the next run. A pending suspension keeps the context of the run that requested it. */
async function storeRunSettings(view: SessionView, agent: string, context: Json | undefined): Promise<void> {
  const pendingIds = (await listPendingRecords(view)).map((record) => getSuspension(record).id);
  await view.updateRecord((record) => {
    const earlier = pendingIds.map((id) => [id, record.earlier?.[id] ?? { context: record.context }]);
    return { ...record, agent, context, earlier: Object.fromEntries(earlier) };
  });
}

/** Runs the turns that the studio starts. They continue if their client disconnects, and across reloads. */
export class RunService {
  /** Dispatches an event, whose type is the id of a session, when a run on that session starts. */
  readonly starts = new EventTarget();
  readonly #closing = new AbortController();
  readonly #activeRuns = new Set<Promise<unknown>>();

  /** Aborted when the handler is closed. */
  get signal(): AbortSignal {
    return this.#closing.signal;
  }

  /** Throws if the request is invalid. `suspension` is the one that the run resolves. */
  async executeRun(view: SessionView, body: RunBody, startRun: StartRun, suspension?: Suspension): Promise<RunOutcome> {
    assertStandalone(view);
    const [agentName, agent] = await selectAgent(view, body, suspension);
    const context = selectContext(view, body.context, await view.readContext(suspension?.id));
    // Under the lease, so that a message that waits does not change the context of the turn before it.
    const hooks: TurnHooks = { wrapTurn: (_run, next) => storeRunSettings(view, agentName, context).then(next) };
    const options = { context, signal: this.signal, [TURN_HOOKS]: hooks };
    const run = startRun(agent.session(view.id), options);
    const outcome = awaitOutcome(run).finally(() => flushTraces(agent.memory));
    this.starts.dispatchEvent(new Event(view.id));
    this.#activeRuns.add(outcome);
    return outcome.finally(() => this.#activeRuns.delete(outcome));
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled(this.#activeRuns);
  }
}

async function awaitOutcome(run: Run): Promise<RunOutcome> {
  try {
    // A run streams only if it has a consumer from its first tick.
    for await (const _event of run.events());
    return toRunOutcome(await run);
  } catch (error) {
    if (!KeelsonError.is(error) || error.code === 'invalid_input') throw error;
    if (NOT_PENDING_CODE.test(error.code)) throw createNotPendingError();
    return { status: 'failed', usage: error.result?.usage, error: toErrorInfo(error) };
  }
}

import {
  type AgentEvent,
  type AgentResult,
  type InputRequest,
  KeelsonError,
  type Run,
  type Session,
  toolResult,
} from '@keelson/core';
import type { CallToolResult } from '@modelcontextprotocol/server';
import type { Answers, Invocation, Outcome } from './operation.ts';
import { createNotPendingResult } from './results.ts';

export interface RunAdapter {
  /** The user message that starts the run. */
  readonly input: string;
  /** Returns the progress that `event` represents, or `undefined`. */
  toProgress(event: AgentEvent): unknown;
  toResult(result: AgentResult): CallToolResult;
}

/** The errors of a resolution that lost a race with a duplicate request, which now owns the session. */
const CONFLICT_CODES = new Set(['approval_not_found', 'approval_decided', 'input_not_found', 'input_submitted']);

export async function awaitRun(run: Run, { onProgress }: Invocation, { toProgress }: RunAdapter): Promise<AgentResult> {
  if (!onProgress) return run;
  for await (const event of run.events()) {
    const progress = toProgress(event);
    if (progress !== undefined) onProgress(progress);
  }
  return run;
}

/** Starts or continues a call on `session`, which it deletes unless the call is suspended. */
export async function invokeOnSession(session: Session, invocation: Invocation, adapter: RunAdapter): Promise<Outcome> {
  const { answers, signal, user } = invocation;
  let outcome: Outcome;
  try {
    if (answers) {
      const resumed = await applyAnswers(session, answers, invocation, adapter);
      if (!resumed) return { result: createNotPendingResult() };
      outcome = resumed;
    } else {
      const run = session.say(adapter.input, { signal, context: user.context });
      outcome = toOutcome(await awaitRun(run, invocation, adapter), adapter);
    }
  } catch (error) {
    if (KeelsonError.is(error) && CONFLICT_CODES.has(error.code)) return { result: createNotPendingResult() };
    await deleteSession(session);
    throw error;
  }
  if ('result' in outcome) await deleteSession(session);
  return outcome;
}

/** A failure must not replace the result of a call that has run. The session then expires. */
const deleteSession = (session: Session) => session.delete().catch(() => {});

const toOutcome = (result: AgentResult, adapter: RunAdapter): Outcome =>
  result.status === 'done' ? { result: adapter.toResult(result) } : { questions: result };

/** Returns `undefined` if nothing is pending. */
async function applyAnswers(
  session: Session,
  answers: Answers,
  invocation: Invocation,
  adapter: RunAdapter,
): Promise<Outcome | undefined> {
  const [approvals, inputRequests] = await Promise.all([session.approvals(), session.inputRequests()]);
  if (approvals.length + inputRequests.length === 0) return undefined;
  const options = { signal: invocation.signal, context: invocation.user.context };
  const submitResult = ({ id }: InputRequest, value: unknown) =>
    awaitRun(session.submitResult(id, value, options), invocation, adapter);
  let result: AgentResult | undefined;
  for (const approval of approvals) {
    const decision = await answers.getDecision(approval);
    if (!decision) continue;
    const { approved, by, reason } = decision;
    const run = approved
      ? session.approve(approval.id, { ...options, by })
      : session.reject(approval.id, { ...options, by, reason });
    result = await awaitRun(run, invocation, adapter);
  }
  for (const request of inputRequests) {
    const answer = answers.getInput(request);
    if (answer === undefined) continue;
    const createFailure = (content: string) => toolResult({ content, isError: true });
    result = await submitResult(request, answer ?? createFailure('The user declined to answer.')).catch((error) => {
      if (!KeelsonError.hasCode(error, 'invalid_input')) throw error;
      const reason = request.prompt
        ? 'The answer of the user does not fit the form.'
        : 'The user can answer only with text, which this tool does not accept.';
      return submitResult(request, createFailure(reason));
    });
  }
  return result ? toOutcome(result, adapter) : { questions: { approvals, inputRequests } };
}

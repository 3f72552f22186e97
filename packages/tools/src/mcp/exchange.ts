import { setTimeout } from 'node:timers/promises';
import { type Json, KeelsonError, needsInput, type ToolContext, type ToolResultData } from '@keelson/core';
import { getErrorMessage, isJsonEqual, isObject } from '@keelson/core/extend';
import type { ElicitResult } from '@modelcontextprotocol/client';
import type { McpRequest } from './connection.ts';
import { type LiveRequest, type RawResult, type RequestObserver, respond } from './elicitation/live-request.ts';
import {
  createAcceptance,
  createAcceptances,
  createRefusals,
  listPrompts,
  parseQuestion,
  type Question,
  type QuestionSet,
} from './elicitation/questions.ts';
import { UrlVisitRequiredError } from './failure.ts';
import { SignInRequiredError } from './oauth/errors.ts';
import type { Server } from './server.ts';
import { createSignInPrompt } from './sign-in-prompt.ts';

const STATE_VERSION = 1;
/** The rounds of `input_required`, or the questions of a live request, that may follow each other without a person. */
const MAX_ROUND_COUNT = 10;
const ROUND_DELAY_MS = 250;
const MAX_SIGN_IN_COUNT = 3;
/** A crew declines every prompt, so a server that asks again each time would otherwise never end. */
const MAX_DECLINE_COUNT = 3;

const REPEAT_WARNING =
  'The call that asked this was interrupted, and may have taken effect in part. Answering again repeats the call.';

/** The parameters that continue a request after an `input_required` result. */
interface Continuation {
  readonly requestState?: string;
  readonly inputResponses?: Record<string, ElicitResult>;
}

/** Why a call is suspended. It is stored, so it holds no token and no answer. */
type Suspension =
  | { readonly type: 'sign-in'; readonly requestState?: string }
  /** An `input_required` result, or with `isError` the legacy error that lists URLs to visit before a retry. */
  | {
      readonly type: 'questions';
      readonly questions: QuestionSet;
      readonly promptIndex: number;
      readonly requestState?: string;
      readonly isError?: boolean;
    }
  /** A request that a legacy server holds open. Without `requestId`, it is lost, and the answer permits a repetition. */
  | { readonly type: 'live'; readonly question: Question; readonly requestId?: string };

type State = Suspension & { readonly version: number; readonly signInCount: number; readonly declineCount: number };
type Answer = NonNullable<ToolContext['answer']>;

/** `note` is for the model, and precedes the result. */
export type ExchangeOutcome =
  { readonly result: RawResult; readonly note?: string } | { readonly prompt: ToolResultData };

export interface ExchangeOptions extends RequestObserver {
  /** Without a session, each question is canceled, and a missing sign-in is an error. */
  readonly sessionId?: string;
  readonly isIdempotent: boolean;
}

/** Takes one request through sign-ins and elicitations, until it has a result or needs a person. */
export class Exchange {
  readonly #server: Server;
  readonly #request: McpRequest;
  readonly #options: ExchangeOptions;
  #roundCount = 0;
  #signInCount = 0;
  #declineCount = 0;
  #note: string | undefined;
  /** The answer to give if a repeated request asks the same question again. */
  #knownAnswer: { readonly question: Question; readonly value: unknown } | undefined;

  constructor(server: Server, request: McpRequest, options: ExchangeOptions) {
    this.#server = server;
    this.#request = request;
    this.#options = options;
  }

  /** Sends the request or, given the `answer` to an earlier prompt, continues it. */
  run(answer?: Answer): Promise<ExchangeOutcome> {
    if (!answer) return this.#send({});
    const { version, signInCount, declineCount, ...suspension } = answer.state as unknown as State;
    if (version !== STATE_VERSION) throw this.#createError(`The suspended call has the unknown format ${version}.`);
    this.#signInCount = signInCount;
    this.#declineCount = declineCount + (answer.declined === undefined ? 0 : 1);
    if (suspension.type === 'live') return this.#continueLiveRequest(suspension, answer);
    if (suspension.type === 'questions') return this.#continueQuestions(suspension, answer);
    return this.#send({ requestState: suspension.requestState });
  }

  async #send(continuation: Continuation): Promise<ExchangeOutcome> {
    const request = { ...this.#request, params: { ...this.#request.params, ...continuation } };
    try {
      return await this.#follow(this.#server.startRequest(request, this.#options.sessionId));
    } catch (error) {
      return this.#handleRejection(error, continuation.requestState);
    }
  }

  /** The server has not executed a request that it rejects in one of these ways, so the request can be sent again. */
  async #handleRejection(error: unknown, requestState?: string): Promise<ExchangeOutcome> {
    if (this.#options.sessionId === undefined) throw error;
    if (error instanceof UrlVisitRequiredError) {
      const questions = this.#parseQuestions(Object.entries(error.elicitations));
      return this.#ask({ type: 'questions', questions, promptIndex: 0, isError: true });
    }
    if (!(error instanceof SignInRequiredError) || this.#signInCount >= MAX_SIGN_IN_COUNT) throw error;
    const prompt = await createSignInPrompt(this.#server, error);
    this.#signInCount++;
    return { prompt: needsInput(prompt, { state: this.#toState({ type: 'sign-in', requestState }) }) };
  }

  async #follow(request: LiveRequest): Promise<ExchangeOutcome> {
    for (;;) {
      const event = await request.waitForEvent(this.#options);
      if ('result' in event) {
        const { result } = event;
        return result.resultType === 'input_required' ? this.#startRound(result) : { result, note: this.#note };
      }
      const { question } = event.elicitation;
      if (this.#knownAnswer && isJsonEqual(this.#knownAnswer.question, question)) {
        respond(event.elicitation, createAcceptance(question, this.#knownAnswer.value));
        this.#knownAnswer = undefined;
      } else if (this.#canAsk) {
        const requestId = this.#server.suspendedRequests.add(request, event.elicitation);
        return this.#suspend(question, { type: 'live', question, requestId });
      } else {
        this.#noteCancellation(question);
        if (++this.#roundCount > MAX_ROUND_COUNT) {
          request.abort(new Error('It asked too many questions.'));
          throw this.#createRoundLimitError({ outcome: 'unknown' });
        }
        respond(event.elicitation, { action: 'cancel' });
      }
    }
  }

  async #continueLiveRequest(
    { question, requestId }: Extract<Suspension, { type: 'live' }>,
    answer: Answer,
  ): Promise<ExchangeOutcome> {
    const suspended = requestId === undefined ? undefined : this.#server.suspendedRequests.take(requestId);
    const isDeclined = answer.declined !== undefined;
    if (suspended) {
      const { request, elicitation } = suspended;
      if (request.elicitation !== elicitation) this.#note = 'The server stopped waiting before the user answered.';
      else if (isDeclined) this.#noteDecline(answer);
      respond(elicitation, isDeclined ? { action: 'decline' } : createAcceptance(question, answer.value));
      return this.#follow(request).catch((error) => this.#throwWithNote(error));
    }
    if (isDeclined) {
      const reason = `The call was interrupted while it waited for the user, who then declined: ${answer.declined}`;
      throw this.#createError(`${reason}\nIt may have taken effect in part: outcome unknown.`, { outcome: 'unknown' });
    }
    if (requestId !== undefined && !this.#options.isIdempotent)
      return this.#suspend(
        { ...question, message: `${REPEAT_WARNING}\n${question.message}` },
        { type: 'live', question },
      );
    if (!this.#options.isIdempotent) this.#note = 'The first attempt was interrupted, and the user chose to repeat it.';
    this.#knownAnswer = { question, value: answer.value };
    return this.#send({});
  }

  #throwWithNote(error: unknown): never {
    if (!this.#note || !KeelsonError.is(error)) throw error;
    throw new KeelsonError(error.code, `${this.#note}\n${error.message}`, { details: error.details });
  }

  async #startRound({ inputRequests, requestState: rawState }: RawResult): Promise<ExchangeOutcome> {
    const requestState = typeof rawState === 'string' ? rawState : undefined;
    const questions = this.#parseQuestions(
      Object.entries(isObject(inputRequests) ? inputRequests : {}).map(([key, request]) => {
        if (isObject(request) && request.method === 'elicitation/create') return [key, request.params];
        throw this.#createError('It asked for input other than an elicitation, which is not supported.');
      }),
    );
    if (questions.length > 0 && this.#canAsk)
      return this.#ask({ type: 'questions', questions, promptIndex: 0, requestState });
    for (const [, question] of questions) this.#noteCancellation(question);
    if (++this.#roundCount > MAX_ROUND_COUNT) throw this.#createRoundLimitError();
    if (questions.length > 0) return this.#send({ requestState, inputResponses: createRefusals(questions, 'cancel') });
    await setTimeout(ROUND_DELAY_MS, undefined, { signal: this.#options.signal });
    return this.#send({ requestState });
  }

  #ask(suspension: Extract<Suspension, { type: 'questions' }>): ExchangeOutcome {
    return this.#suspend(listPrompts(suspension.questions)[suspension.promptIndex] as Question, suspension);
  }

  async #continueQuestions(
    suspension: Extract<Suspension, { type: 'questions' }>,
    answer: Answer,
  ): Promise<ExchangeOutcome> {
    const { questions, promptIndex, requestState, isError } = suspension;
    if (answer.declined !== undefined) {
      this.#noteDecline(answer);
      if (isError) throw this.#createError(`It requires a visit to a URL. ${this.#note}`);
      return this.#send({ requestState, inputResponses: createRefusals(questions, 'decline') });
    }
    if (promptIndex + 1 < listPrompts(questions).length)
      return this.#ask({ ...suspension, promptIndex: promptIndex + 1 });
    return this.#send(isError ? {} : { requestState, inputResponses: createAcceptances(questions, answer.value) });
  }

  #parseQuestions(entries: [string, unknown][]): QuestionSet {
    try {
      return entries.map(([key, params]) => [key, parseQuestion(params)]);
    } catch (error) {
      throw this.#createError(`It sent an invalid elicitation. ${getErrorMessage(error)}`);
    }
  }

  /** The message names the server, so that a person knows who receives the answer. */
  #suspend(question: Question, suspension: Suspension): ExchangeOutcome {
    const message = `${this.#server.settings.name}: ${question.message}`;
    return {
      prompt: needsInput({ ...question, message }, { state: this.#toState(suspension), resumeOnDecline: true }),
    };
  }

  #noteCancellation({ message }: Question): void {
    this.#note ??= `The server's question was canceled, because only a session can wait for an answer: ${message}`;
  }

  #noteDecline({ declined }: Answer): void {
    this.#note = `The server's question was declined: ${declined}`;
  }

  get #canAsk(): boolean {
    return this.#options.sessionId !== undefined && this.#declineCount < MAX_DECLINE_COUNT;
  }

  #toState(suspension: Suspension): Json {
    const counts = { signInCount: this.#signInCount, declineCount: this.#declineCount };
    return { version: STATE_VERSION, ...counts, ...suspension } satisfies State as unknown as Json;
  }

  #createRoundLimitError(details?: { outcome: 'unknown' }): KeelsonError {
    return this.#createError(
      `It still required input after ${MAX_ROUND_COUNT} rounds. ${this.#note ?? ''}`.trim(),
      details,
    );
  }

  #createError(reason: string, details?: { outcome: 'unknown' }): KeelsonError {
    return this.#server.createError('failed', reason, details);
  }
}

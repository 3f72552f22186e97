import type {
  AgentResult,
  Approval,
  Awaitable,
  Budget,
  Decision,
  InputRequest,
  JsonObject,
  Message,
  Source,
  Usage,
} from '@keelson/core';

// biome-ignore lint/suspicious/noExplicitAny: a case from a file has no static type, and scorers read it without a cast
export type Untyped = any;

/** How a case resolves suspensions. A suspension with no resolution stays pending, and the turn ends there. */
export interface Resolutions {
  /** One decision for every approval, or decisions by tool name. In a crew, a key may also be the id of a node. */
  readonly approvals?:
    | boolean
    | Readonly<Record<string, boolean | Decision | undefined>>
    | ((approval: Approval) => Awaitable<boolean | Decision | undefined>);
  /** The results of input requests, by tool name. */
  readonly answers?: Readonly<Record<string, unknown>> | ((request: InputRequest) => unknown);
}

/** `approvals` and `answers` replace those of the case. */
export interface Turn extends Resolutions {
  readonly input: Untyped;
}

/** A context, or a function that creates one for each trial, such as a fixture that tools change. */
export type ContextSource<Context> = Context | ((evaluationCase: Omit<ParsedCase, 'context'>) => Awaitable<Context>);

export interface Case<Expected = Untyped, Context = unknown> extends Resolutions {
  /** Pairs the case across reports. The default is the start of its input. */
  readonly name?: string;
  /** A prompt for an agent, the task or an object of inputs for a crew, or any value for a function. */
  readonly input?: Untyped;
  /** Replaces `input` with a conversation. */
  readonly turns?: readonly (string | Turn)[];
  readonly expected?: Expected;
  /** Replaces the `context` of the evaluation. It is not stored in reports. */
  readonly context?: ContextSource<Context>;
  readonly metadata?: Readonly<Record<string, Untyped>>;
  /** Applied in addition to the scorers of the evaluation. */
  readonly scorers?: readonly Scorer<NoInfer<Expected>, NoInfer<Context>>[];
}

/** A validated case, as scorers receive it. */
export interface ParsedCase<Expected = Untyped, Context = unknown> {
  readonly name: string;
  /** The input of the last turn. */
  readonly input: Untyped;
  readonly turns: readonly Turn[];
  readonly expected: Expected;
  readonly context: Context;
  readonly metadata: Readonly<Record<string, Untyped>>;
}

export interface ObservedToolCall {
  readonly name: string;
  readonly arguments: JsonObject;
  /** `not-run` includes denied and rejected calls, `waiting` is a pending suspension, and `unknown` is an interruption. */
  readonly status: 'succeeded' | 'failed' | 'not-run' | 'waiting' | 'unknown';
  /** The text that the model received. */
  readonly result?: string;
}

/** What the target did in one trial, across all turns and sub-agents. */
export interface TrialResult {
  readonly status: AgentResult['status'];
  /** The text of the last turn. */
  readonly finalResponse: string;
  /** The value of the `schema`, the `outputs` of a crew, or the return value of a function. */
  readonly output?: Untyped;
  /** The text of each turn. */
  readonly responses: readonly string[];
  /** The log of an agent's session, or the logs of a crew's agents. */
  readonly messages: readonly Message[];
  /** The agent that was active at the end. Absent for a crew. */
  readonly agentName?: string;
  /** In the order in which models requested them. */
  readonly toolCalls: readonly ObservedToolCall[];
  /** The number of stored model responses. */
  readonly stepCount: number;
  readonly sources: readonly Source[];
  readonly usage: Usage;
  readonly durationMs: number;
}

export interface ScorerInput<Expected = Untyped, Context = unknown> extends ParsedCase<Expected, Context> {
  readonly result: TrialResult;
  readonly signal: AbortSignal;
}

export type EvaluationBudget = Pick<Budget, 'usd' | 'tokens'>;

/** A boolean, or a number from 0 to 1. */
export type Score = boolean | number;

export interface Scorer<Expected = Untyped, Context = unknown> {
  /** The key of this score in a report. */
  readonly name: string;
  /** A throw or an invalid score is reported as an error, and gives no score. */
  score(input: ScorerInput<Expected, Context>): Awaitable<Score | { readonly score: Score; readonly reason?: string }>;
  /** Selects the cases to score. The default is all. */
  appliesTo?(evaluationCase: ParsedCase<Expected, ContextSource<Context>>): boolean;
  /** Called before the first trial. A throw, as for a missing API key, ends the evaluation before it spends. */
  check?(budget: EvaluationBudget | undefined): Awaitable<void>;
  /** The values that `score` closes over. A resumed evaluation reuses a score only while they are unchanged. */
  readonly settings?: unknown;
}

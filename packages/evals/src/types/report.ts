import type { ErrorCode, Json, Message, Usage } from '@keelson/core';
import type { ObservedToolCall } from './case.ts';

/** A mean and its 95% confidence interval. */
export interface Interval {
  readonly mean: number;
  readonly low: number;
  readonly high: number;
}

export interface ScoreSummary extends Interval {
  /** The number of cases that have this score. If it is 0, `mean` is 0 and the interval is 0 to 1. */
  readonly caseCount: number;
  /** The number of trials in which the scorer failed. */
  readonly errorCount: number;
}

export interface TrialError {
  readonly code: ErrorCode;
  readonly message: string;
  /** The scorer that failed. Absent if the target failed. */
  readonly scorer?: string;
}

/** One execution of a case. */
export interface Trial {
  /** The final response, or the partial one of a target that threw. */
  readonly output: string;
  readonly toolCalls: readonly Omit<ObservedToolCall, 'result'>[];
  /** By scorer name. Every score is 0 if the target threw. A scorer that failed has no entry. */
  readonly scores: Readonly<Record<string, number>>;
  /** By scorer name. */
  readonly reasons?: Readonly<Record<string, string>>;
  readonly errors?: readonly TrialError[];
  /** The usage of the target, without `scorerUsage`. */
  readonly usage: Usage;
  readonly scorerUsage?: Usage;
  readonly durationMs: number;
  /** Present with the option `includeMessages`. */
  readonly messages?: readonly Message[];
}

export interface CaseReport {
  readonly name: string;
  /** A digest of the turns, `expected`, `context` and `metadata`. */
  readonly fingerprint: string;
  /** The input of each turn, as text. */
  readonly inputs: readonly string[];
  readonly expected?: Json;
  /** By scorer name: the mean of the trials. */
  readonly scores: Readonly<Record<string, number>>;
  /** The first error of any trial. */
  readonly error?: TrialError;
  /** One for each repeat. */
  readonly trials: readonly Trial[];
}

/** The minimum mean of every score, or minimums by scorer name, in which `*` stands for the other scorers. */
export type Thresholds = number | Readonly<Record<string, number>>;

/** Plain JSON. */
export interface Report {
  /** The format version. */
  readonly version: 1;
  readonly name: string;
  /** A status other than `done` appears only in the `report` of an `EvaluationError`. */
  readonly status: 'done' | 'aborted' | 'budget_exceeded';
  /** In ISO 8601 format. */
  readonly startedAt: string;
  readonly durationMs: number;
  readonly repeats: number;
  /** The number of trials that were read from a checkpoint. */
  readonly reusedTrialCount: number;
  readonly thresholds?: Thresholds;
  readonly scores: Readonly<Record<string, ScoreSummary>>;
  /** The total, which includes `scorerUsage`. */
  readonly usage: Usage;
  readonly scorerUsage: Usage;
  /** In the order of the evaluation's cases. */
  readonly cases: readonly CaseReport[];
}

/** `mean`, `low` and `high` describe the candidate's score minus the baseline's, over the cases that both have. */
export interface ScoreComparison extends Interval {
  readonly baselineMean: number;
  readonly candidateMean: number;
  readonly caseCount: number;
  /** `no_significant_change` if the interval contains 0. */
  readonly verdict: 'improved' | 'regressed' | 'no_significant_change';
  /** The names of the cases whose score rose, and fell. The largest change is first. */
  readonly improvedCases: readonly string[];
  readonly regressedCases: readonly string[];
}

export interface Comparison {
  /** By scorer name. */
  readonly scores: Readonly<Record<string, ScoreComparison>>;
  /** The names of the cases that only the candidate has, and that only the baseline has. They are not compared. */
  readonly addedCases: readonly string[];
  readonly removedCases: readonly string[];
  /** The names of the compared cases whose fingerprint differs. */
  readonly editedCases: readonly string[];
  /** The names of the scores that no case has in both reports. */
  readonly unpairedScores: readonly string[];
}

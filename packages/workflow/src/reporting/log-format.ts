import { stripVTControlCharacters } from 'node:util';
import type { ToolCall, Usage } from '@keelson/core';
import { LOG_LEVELS, type LogLevel } from '../config/schema.ts';
import type { AgentReport } from '../scheduler/types.ts';
import type { WorkflowEvent } from './events.ts';

/** Removes escape sequences, bidirectional marks, and control characters other than tab and newline. */
export const stripControlCharacters = (text: string): string =>
  stripVTControlCharacters(text).replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, '');

export const toSingleLine = (text: string): string => stripControlCharacters(text).replace(/\s+/g, ' ');

export const formatDuration = (ms: number): string => `${(ms / 1000).toFixed(1)}s`;

export function formatUsage({ totalTokens, costUsd }: Usage): string {
  // Avoids `toLocaleString`, whose first call spends 10 ms loading locale data.
  const tokens = `${String(totalTokens).replace(/\B(?=(\d{3})+$)/g, ',')} tokens`;
  return costUsd === undefined ? tokens : `${tokens}, $${costUsd.toFixed(4)}`;
}

export const truncateLine = (text: string): string =>
  toSingleLine(text.length > 200 ? `${text.slice(0, 200).toWellFormed()}…` : text);
const formatCall = ({ name, arguments: input }: ToolCall) => `${name} ${truncateLine(JSON.stringify(input))}`;

function describeReport({ status, reused, error, durationMs, usage }: AgentReport): [LogLevel, string] {
  if (reused) return ['info', 'reused'];
  const usageText = usage.totalTokens > 0 ? `, ${formatUsage(usage)}` : '';
  if (status === 'done') return ['info', `done in ${formatDuration(durationMs)}${usageText}`];
  if (status === 'skipped') return ['info', status];
  if (status === 'failed') return ['error', `failed: ${error?.message}`];
  return ['warn', status === 'needs_approval' ? 'waits for approval' : status];
}

function describeEvent(event: WorkflowEvent): [LogLevel, string] | undefined {
  switch (event.type) {
    case 'run-start':
      return ['info', `${event.name}: ${event.resumed ? 'resuming' : 'starting'} run ${event.runId}`];
    case 'agent-start':
      return [event.parent === undefined ? 'info' : 'debug', 'running'];
    case 'agent-expand':
      return ['info', `has ${event.itemCount} ${event.itemCount === 1 ? 'item' : 'items'}`];
    case 'agent-repeat':
      return ['info', `repeats from ${event.body[0]}: iteration ${event.iteration}`];
    case 'lease-wait':
      return ['warn', 'waits for another process to release its session, which takes about 10 s after a crash'];
    case 'agent-restart':
      return ['warn', `restarting (${event.policy}): ${event.error.message}`];
    case 'agent-end':
      return describeReport(event.report);
    case 'approval-required':
      return ['info', event.approval.kind ? 'asks for approval' : `asks to call ${event.approval.call.name}`];
    case 'retry':
      return ['warn', `retrying in ${formatDuration(event.delayMs)}: ${event.error.message}`];
    case 'step':
      return ['debug', `replied, ${formatUsage(event.usage)}`];
    case 'tool-call':
      return ['debug', `calls ${formatCall(event.call)}`];
    case 'tool-result':
      return [
        'debug',
        `${event.call.name} ${event.result.isError ? 'failed' : 'gave'}: ${truncateLine(event.result.content)}`,
      ];
    case 'finish': {
      const { status, durationMs, usage } = event.result;
      return ['info', `Run ${status.replace('_', ' ')} after ${formatDuration(durationMs)}, ${formatUsage(usage)}`];
    }
    case 'text-delta':
      return undefined;
  }
}

/** Formats `event` as one printable line, or returns `undefined` if `level` excludes it. */
export function formatLogLine(event: WorkflowEvent, level: LogLevel): string | undefined {
  const description = describeEvent(event);
  if (!description || LOG_LEVELS.indexOf(description[0]) > LOG_LEVELS.indexOf(level)) return undefined;
  return toSingleLine('agent' in event ? `[${event.agent}] ${description[1]}` : description[1]);
}

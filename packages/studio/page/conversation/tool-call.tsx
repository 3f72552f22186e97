import type { ToolCall, ToolMessage } from '@keelson/core';
import { parseJsonExact } from '@keelson/core/extend';
import { ArrowRightLeft, Bot, Wrench } from 'lucide-react';
import type { ReactNode } from 'react';
import { Badge, type Tone } from '../ui/badge.tsx';
import { Spinner } from '../ui/button.tsx';
import { CodeBlock, JsonView } from '../ui/code.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { Notice } from '../ui/states.tsx';
import { AttachmentList } from './attachments.tsx';

/** The state of a call that has no result in the loaded range. */
export type CallState = 'running' | 'waiting' | 'interrupted' | 'unloaded';

const STATUS_BADGES = {
  running: ['accent', 'Running'],
  waiting: ['warning', 'Waiting'],
  interrupted: ['neutral', 'No result'],
  unloaded: ['neutral', 'Result not loaded'],
  deferred: ['neutral', 'Deferred'],
  'not-run': ['neutral', 'Not run'],
  unknown: ['warning', 'Outcome unknown'],
  failed: ['danger', 'Failed'],
  done: ['success', 'Done'],
} satisfies Record<string, [Tone, string]>;

function getStatus(result: ToolMessage | undefined, state: CallState): keyof typeof STATUS_BADGES {
  if (!result) return state;
  if (result.outcome === 'waiting') return state === 'waiting' ? 'waiting' : 'deferred';
  return result.outcome ?? (result.isError ? 'failed' : 'done');
}

export function ToolResultView({ result }: { result: ToolMessage }) {
  const { content, resultOffset = 0, isText, attachments = [] } = result;
  const text = content.slice(resultOffset);
  const value = !isText && /^[[{]/.test(text) ? parseJsonExact(text) : undefined;
  return (
    <>
      <p className="section-label">Result</p>
      {resultOffset > 0 && <p className="muted small plain-text">{content.slice(0, resultOffset).trim()}</p>}
      {value === undefined ? <CodeBlock text={text} /> : <JsonView value={value} />}
      <AttachmentList attachments={attachments} />
    </>
  );
}

export function ToolCallDetails({ call, result }: { call: ToolCall; result?: ToolMessage }) {
  return (
    <>
      <p className="section-label">Arguments{call.via && `, through ${call.via}`}</p>
      {call.unreadable ? (
        <Notice tone="warning">The arguments were rejected: {call.unreadable}.</Notice>
      ) : (
        <JsonView value={call.arguments} />
      )}
      {result && <ToolResultView result={result} />}
    </>
  );
}

const formatArguments = ({ arguments: values }: ToolCall) =>
  Object.entries(values)
    .map(([name, value]) => `${name}: ${JSON.stringify(value)}`)
    .join(', ')
    .slice(0, 200);

interface ToolCallViewProps {
  call: ToolCall;
  result?: ToolMessage;
  state: CallState;
  activity?: string;
  /** The conversation of the call's sub-agent. */
  subagentLog?: ReactNode;
}

export function ToolCallView({ call, result, state, activity, subagentLog }: ToolCallViewProps) {
  const status = getStatus(result, state);
  const [tone, label] = STATUS_BADGES[status];
  if (result?.handoff)
    return (
      <p className="divider">
        <ArrowRightLeft />
        <span>
          Handed off to <strong>{result.handoff}</strong>
        </span>
      </p>
    );
  const summary = (
    <>
      {subagentLog ? <Bot /> : <Wrench />}
      <span className="tool-call-name mono truncate">{call.name}</span>
      <span className="tool-preview mono truncate">{formatArguments(call)}</span>
      {subagentLog && <Badge tone="info">Sub-agent</Badge>}
      {status === 'running' && <Spinner />}
      <Badge tone={tone}>{label}</Badge>
    </>
  );
  return (
    <div className="tool-call">
      <Disclosure variant="boxed" summary={summary}>
        <ToolCallDetails call={call} result={result} />
        {subagentLog}
      </Disclosure>
      {status === 'running' && activity && <p className="tool-activity muted small plain-text">{activity}</p>}
    </div>
  );
}

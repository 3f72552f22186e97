import { textOf, type UserMessage } from '@keelson/core';
import { getAttachments } from '@keelson/core/extend';
import { Brain } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Badge } from '../ui/badge.tsx';
import { Button } from '../ui/button.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { formatCount } from '../ui/format.ts';
import { Markdown } from '../ui/markdown.tsx';
import { AttachmentList } from './attachments.tsx';
import { type CallState, ToolCallView, ToolResultView } from './tool-call.tsx';
import type { TurnItem } from './turns.ts';

const PREVIEW_CHARS = 3000;

const MARKER_LABELS: Record<NonNullable<UserMessage['marker']>, string> = {
  hint: 'Hint to the model',
  approval: 'Result of an earlier approval',
  input: 'Answer to an earlier question',
  subagent: 'Result of an earlier sub-agent',
  correction: 'Request to correct the output',
  summary: 'Summary of earlier messages',
  'attachments-refused': 'The provider refused the attachments',
  'old-attachments-refused': 'The provider refused earlier attachments',
  'content-refused': 'The provider refused the content',
};

export function UserMessageView({ message }: { message: UserMessage }) {
  const [isExpanded, setIsExpanded] = useState(false);
  const text = textOf(message);
  const isTruncated = !isExpanded && text.length > PREVIEW_CHARS;
  const content = (
    <>
      {text && <p className="plain-text">{isTruncated ? `${text.slice(0, PREVIEW_CHARS)}…` : text}</p>}
      {isTruncated && (
        <Button size="small" onClick={() => setIsExpanded(true)}>
          Show all {formatCount(text.length)} characters
        </Button>
      )}
      <AttachmentList attachments={getAttachments(message)} />
    </>
  );
  if (message.marker) return <Disclosure summary={MARKER_LABELS[message.marker]}>{content}</Disclosure>;
  return (
    <div className="user-bubble stack-tight">
      <span className="visually-hidden">User:</span>
      {message.steered && <Badge tone="info">Sent during the turn</Badge>}
      {content}
    </div>
  );
}

interface MessageViewProps {
  item: TurnItem;
  isStreaming?: boolean;
  getCallState: (index: number) => CallState;
  activities?: ReadonlyMap<string, string>;
  renderSubagentLog: (sessionId: string, isRunning: boolean) => ReactNode;
}

export function MessageView({ item, isStreaming, getCallState, activities, renderSubagentLog }: MessageViewProps) {
  const { message, results, subagentSessionIds } = item;
  if (message.role === 'user') return <UserMessageView message={message} />;
  if (message.role === 'tool')
    return (
      <Disclosure variant="boxed" summary={`Result of ${message.name}`}>
        <ToolResultView result={message} />
      </Disclosure>
    );
  const isReasoning = isStreaming && !message.content;
  return (
    <>
      <span className="visually-hidden">Assistant:</span>
      {message.reasoning && (
        <Disclosure
          summary={
            <>
              <Brain />
              Reasoning
              {isReasoning && <span className="truncate">{message.reasoning.slice(-80)}</span>}
            </>
          }
        >
          <p className="muted plain-text">{message.reasoning}</p>
        </Disclosure>
      )}
      {message.content && <Markdown text={message.content} isStreaming={isStreaming} />}
      {message.toolCalls?.map((call, index) => {
        const [result, state, sessionId] = [results.get(call.id), getCallState(index), subagentSessionIds?.[index]];
        return (
          <ToolCallView
            key={call.id}
            {...{ call, result, state }}
            activity={activities?.get(call.id)}
            subagentLog={sessionId && renderSubagentLog(sessionId, !result && state === 'running')}
          />
        );
      })}
    </>
  );
}

import { type Message, textOf } from '@keelson/core';
import { getAttachments } from '@keelson/core/extend';
import { useState } from 'react';
import type { RequestDetails } from '../../../src/protocol/api.ts';
import { AttachmentList } from '../../conversation/attachments.tsx';
import { Badge, type Tone } from '../../ui/badge.tsx';
import { Button } from '../../ui/button.tsx';
import { CodeBlock, JsonView } from '../../ui/code.tsx';
import { Disclosure } from '../../ui/disclosure.tsx';
import { formatPlural } from '../../ui/format.ts';
import { Notice } from '../../ui/states.tsx';
import { describeCacheMiss } from './traces.ts';
import { ToolsDifference, ValueDifference } from './value-difference.tsx';

const PAGE_SIZE = 20;

/** The last messages of a list, as they were sent: without Markdown rendering. */
function MessageList({
  messages,
  firstIndex = 0,
  tone,
}: {
  messages: readonly Message[];
  firstIndex?: number;
  tone?: Tone;
}) {
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE);
  const hiddenCount = Math.max(0, messages.length - visibleCount);
  return (
    <>
      {hiddenCount > 0 && (
        <Button size="small" onClick={() => setVisibleCount(visibleCount + 5 * PAGE_SIZE)}>
          Show earlier ({formatPlural(hiddenCount, 'message')})
        </Button>
      )}
      {Array.from(messages.slice(hiddenCount).entries(), ([offset, message]) => (
        <div key={hiddenCount + offset} className="request-message stack-tight" data-tone={tone ?? 'neutral'}>
          <p className="row muted small">
            <Badge tone={tone}>{message.role}</Badge>
            {firstIndex + hiddenCount + offset}
            {message.role === 'tool' && <code>{message.name}</code>}
          </p>
          {textOf(message) && <CodeBlock text={textOf(message)} />}
          {message.role === 'assistant' && message.toolCalls && <JsonView value={message.toolCalls} />}
          <AttachmentList attachments={getAttachments(message)} />
        </div>
      ))}
    </>
  );
}

export function RequestDifference({ details: { request, difference } }: { details: RequestDetails }) {
  if (!difference)
    return <Notice>This is the first traced request of the session, so there is none to compare it with.</Notice>;
  const { commonMessageCount, removedMessages, changes, cacheMiss } = difference;
  const addedMessages = request.messages.slice(commonMessageCount);
  return (
    <>
      {cacheMiss ? (
        <Notice tone="warning">Cache miss. {describeCacheMiss(cacheMiss)}</Notice>
      ) : (
        <Notice tone="success">It starts with the previous request, so the provider's prompt cache stays valid.</Notice>
      )}
      {changes.map(({ field, before, after }) => (
        <div key={field} className="stack-tight">
          <h3 className="section-label">Changed: {field}</h3>
          {field === 'tools' ? (
            <ToolsDifference before={before} after={after} />
          ) : (
            <ValueDifference before={before} after={after} />
          )}
        </div>
      ))}
      <p className="muted small">{formatPlural(commonMessageCount, 'message')} unchanged</p>
      {removedMessages.length > 0 && (
        <h3 className="section-label">Removed: {formatPlural(removedMessages.length, 'message')}</h3>
      )}
      <MessageList messages={removedMessages} firstIndex={commonMessageCount} tone="danger" />
      {addedMessages.length > 0 && (
        <h3 className="section-label">Added: {formatPlural(addedMessages.length, 'message')}</h3>
      )}
      <MessageList messages={addedMessages} firstIndex={commonMessageCount} tone="success" />
    </>
  );
}

export function RequestContent({ details: { request } }: { details: RequestDetails }) {
  const { system, tools, messages, ...settings } = request;
  return (
    <>
      {system && (
        <Disclosure summary="System prompt" isInitiallyOpen>
          <CodeBlock text={system} />
        </Disclosure>
      )}
      {tools && (
        <Disclosure summary={formatPlural(tools.length, 'tool')}>
          <JsonView value={tools} />
        </Disclosure>
      )}
      {Object.keys(settings).length > 0 && (
        <Disclosure summary="Settings">
          <JsonView value={settings} />
        </Disclosure>
      )}
      <h3 className="section-label">{formatPlural(messages.length, 'message')}</h3>
      <MessageList messages={messages} />
    </>
  );
}

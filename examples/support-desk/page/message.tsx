import { isToolUIPart, type ToolUIPart } from 'ai';
import { useState } from 'react';
import type { RefundInput, RefundOutput } from '../desk.ts';
import { formatUsd } from './api.ts';
import { Button } from './controls.tsx';
import { type ChatMessage, getText } from './use-support-chat.ts';

function describeRefund(part: ToolUIPart): [label: string, className: string, explanation?: string] {
  switch (part.state) {
    case 'approval-requested':
      return ['Waiting for a manager', 'waiting'];
    case 'output-denied':
      return ['Declined', 'bad', part.approval.reason];
    case 'output-available': {
      const output = part.output as RefundOutput;
      return 'refusal' in output ? ['Not refunded', 'bad', output.refusal] : ['Refunded', 'good'];
    }
    case 'output-error': {
      const outcome = part.resultProviderMetadata?.keelson?.outcome;
      if (outcome === 'waiting') return ['Already requested', 'waiting'];
      if (outcome === 'deferred') return ['Waiting for an earlier request', 'waiting'];
      if (outcome === 'not-run') return ['Not refunded', 'bad', 'This request was not processed. Please ask again.'];
      return ['Not confirmed', 'bad', 'We could not confirm this refund. Check your order before you ask again.'];
    }
    default:
      return ['In progress', 'waiting'];
  }
}

/** Everything is rendered as text: nothing that the model or the customer writes is read as HTML. */
function Part({ part }: { part: ChatMessage['parts'][number] }) {
  if (part.type === 'text') return <p className="bubble">{part.text}</p>;
  if (part.type === 'data-handoff') return <p className="note">A refund specialist has joined the chat</p>;
  if (part.type === 'tool-orders') return <p className="note">Order lookup</p>;
  if (part.type !== 'tool-refund' || part.state === 'input-streaming') return null;

  const { orderId, amount } = (part.input ?? {}) as Partial<RefundInput>;
  const [label, className, explanation] = describeRefund(part);
  return (
    <div className="card refund">
      <div>
        <div className="quiet">Refund for order {String(orderId ?? '')}</div>
        <div className="amount">{formatUsd(amount)}</div>
      </div>
      <span className={`tag ${className}`}>{label}</span>
      {explanation && <p>{explanation}</p>}
    </div>
  );
}

export const hasPendingRefund = ({ parts }: ChatMessage) =>
  parts.some((part) => isToolUIPart(part) && part.state === 'approval-requested');

export const hasPaidRefund = ({ parts }: ChatMessage) =>
  parts.some(
    (part) => part.type === 'tool-refund' && part.state === 'output-available' && 'refunded' in (part.output as object),
  );

export function Reply({ message, onRegenerate }: { message: ChatMessage; onRegenerate?: () => void }) {
  const failure = message.metadata?.keelson?.failure;
  return (
    <article className="assistant" aria-label="Support">
      {message.parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts have no ids, and are only appended
        <Part key={index} part={part} />
      ))}
      {failure && <p className={failure.code === 'stopped' ? 'note' : 'alert'}>{failure.text}</p>}
      {onRegenerate && (
        <Button className="small" onClick={onRegenerate}>
          {failure ? 'Try again' : 'Regenerate'}
        </Button>
      )}
    </article>
  );
}

interface UserMessageProps {
  message: ChatMessage;
  isSending: boolean;
  /** Called when the editor closes: with the new text, or without it on cancellation. */
  onEditEnd: (text?: string) => void;
  canEdit: boolean;
}

export function UserMessage({ message, isSending, canEdit, onEditEnd }: UserMessageProps) {
  const [draft, setDraft] = useState<string>();
  function closeEditor(text?: string) {
    setDraft(undefined);
    onEditEnd(text);
  }

  return (
    <article className={isSending ? 'user unsent' : 'user'} aria-label="You">
      {draft === undefined ? (
        <>
          <p className="bubble">{getText(message)}</p>
          {canEdit && (
            <Button className="small" onClick={() => setDraft(getText(message))}>
              Edit
            </Button>
          )}
        </>
      ) : (
        <form className="row" action={() => closeEditor(draft.trim())}>
          <input
            // biome-ignore lint/a11y/noAutofocus: the field replaces the button that had the focus
            autoFocus
            aria-label="Edited message"
            value={draft}
            onChange={(event) => setDraft(event.target.value)}
            onKeyDown={(event) => event.key === 'Escape' && closeEditor()}
          />
          <Button onClick={() => closeEditor()}>Cancel</Button>
          <Button type="submit" className="primary" isDisabled={!canEdit || !draft.trim()}>
            Save
          </Button>
        </form>
      )}
    </article>
  );
}

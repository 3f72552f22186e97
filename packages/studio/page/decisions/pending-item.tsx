import './decisions.css';
import { MessageCircleQuestion, ShieldAlert } from 'lucide-react';
import { useRef } from 'react';
import { Link } from 'react-router';
import type { InboxItem } from '../../src/protocol/api.ts';
import { Badge } from '../ui/badge.tsx';
import { Spinner } from '../ui/button.tsx';
import { RelativeTime } from '../ui/relative-time.tsx';
import { ErrorNotice } from '../ui/states.tsx';
import { AnswerForm, ApprovalForm, getGateMessage, ItemDescription } from './decision-forms.tsx';
import { DecisionGuard } from './decision-guard.tsx';
import { getSourceLink, getSuspension, type Resolution, useResolveItem } from './inbox.ts';
import { useRunOptions } from './run-options.tsx';

interface PendingItemProps {
  item: InboxItem;
  /** Its index in a list whose items can move. */
  index?: number;
  /** Links to the session or the crew in which it waits. */
  showsSource?: boolean;
}

/** An approval or a question, with the controls that resolve it. Its `key` must be the item's id. */
export function PendingItem({ item, index = 0, showsSource }: PendingItemProps) {
  const { source, type, canResolve } = item;
  const { call, parentCall, requestedAt, expiresAt } = getSuspension(item);
  const ref = useRef<HTMLElement>(null);
  const resolve = useResolveItem();
  const runOptions = useRunOptions(source.type === 'session' ? source : {});
  const link = getSourceLink(source);
  const name =
    item.type === 'approval' && source.type === 'crew' && getGateMessage(item) !== undefined ? source.node : call.name;
  const label = type === 'approval' ? 'Approval' : 'Question';

  function resolveItem(resolution: Resolution) {
    if (!runOptions.isValid) return;
    // The focus moves to the list and not to the next item, where a repeated key would activate a button.
    ref.current?.parentElement?.focus({ preventScroll: true });
    resolve.mutate({ item, resolution, options: source.type === 'session' ? runOptions.body : {} });
  }

  return (
    <article
      ref={ref}
      className="card pending-item"
      data-tone={type === 'approval' ? 'warning' : 'info'}
      aria-label={`${label}: ${name}`}
    >
      <div className="row">
        <Badge
          tone={type === 'approval' ? 'warning' : 'info'}
          icon={type === 'approval' ? ShieldAlert : MessageCircleQuestion}
        >
          {label}
        </Badge>
        <h2 className="pending-item-name truncate">{name}</h2>
        {parentCall && <span className="muted small">from the sub-agent {parentCall.name}</span>}
        <span className="muted small push-right">
          Requested <RelativeTime time={requestedAt} />, expires <RelativeTime time={expiresAt} />
        </span>
      </div>
      {showsSource && (
        <p className="muted small truncate">
          {source.type === 'crew' ? 'Crew' : 'Session'} <Link to={link.to}>{link.label}</Link>
        </p>
      )}
      <ItemDescription item={item} />
      <ErrorNotice error={resolve.error} />
      {canResolve && (
        <DecisionGuard index={index} isDisabled={resolve.isPending || resolve.isSuccess}>
          {item.type === 'approval' ? (
            <ApprovalForm item={item} onResolve={resolveItem} />
          ) : (
            <AnswerForm item={item} onResolve={resolveItem} />
          )}
        </DecisionGuard>
      )}
      {resolve.isPending && (
        <p className="row muted small" role="status">
          <Spinner />
          Sending…
        </p>
      )}
      {canResolve && !resolve.isPending && source.type === 'session' && runOptions.fields}
    </article>
  );
}

export function PendingItemList({ items, showsSource }: { items: readonly InboxItem[]; showsSource?: boolean }) {
  return (
    <div className="pending-items stack" tabIndex={-1}>
      {items.map((item, index) => (
        <PendingItem key={item.id} {...{ item, index, showsSource }} />
      ))}
    </div>
  );
}

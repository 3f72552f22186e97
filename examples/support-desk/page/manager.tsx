import { useState } from 'react';
import type { RefundInput } from '../desk.ts';
import type { Order, Refund } from '../shop.ts';
import { formatUsd, getErrorText, getJson, sendJson } from './api.ts';
import { Alert, Button } from './controls.tsx';
import { useTask } from './use-task.ts';

interface Approval {
  id: string;
  userId: string;
  requestedAt: number;
  call: { arguments: RefundInput };
}

interface Summary {
  spentUsd: number;
  tokens: number;
  limitUsd: number;
  orders: Order[];
  refunds: Refund[];
}

interface RequestCardProps {
  approval: Approval;
  isPending: boolean;
  refundable: number;
  /** Whether a decision on any card is in progress, which may change `refundable`. */
  isLocked: boolean;
  runDecision: (decide: () => Promise<void>) => void;
}

function RequestCard({ approval, isPending, refundable, isLocked, runDecision }: RequestCardProps) {
  const { orderId, amount, reason: customerReason } = approval.call.arguments;
  const [reason, setReason] = useState('');
  const [label, setLabel] = useState<string>();
  const [errorText, setErrorText] = useState<string>();
  const isOpen = isPending && !label;
  const isPayable = amount <= refundable;
  const time = new Date(approval.requestedAt).toLocaleString([], { dateStyle: 'short', timeStyle: 'short' });

  async function submitDecision(decision: { approved: boolean; reason?: string }) {
    setLabel('Saving…');
    setErrorText(undefined);
    try {
      const { state } = await (await sendJson('POST', `/approvals/${approval.id}`, decision)).json();
      setLabel(decision.approved ? 'Approved' : 'Declined');
      if (state === 'output-error') setErrorText('The payment is not confirmed. Check the refunds paid, below.');
    } catch (error) {
      setLabel(undefined);
      setErrorText(`Your decision is not confirmed. ${getErrorText(error)}`);
    }
  }

  return (
    <article className="card request" aria-label={`Refund of ${formatUsd(amount)} for order ${orderId}`}>
      <div className="quiet">
        Order {orderId} · {approval.userId} · {time}
      </div>
      <div className="row">
        <span className="amount">{formatUsd(amount)}</span>
        <span className={isOpen ? 'tag waiting' : 'tag'} role="status">
          {label ?? (isPending ? 'Waiting' : 'Closed')}
        </span>
      </div>
      <q>{customerReason}</q>
      <form
        className="row"
        onSubmit={(event) => {
          event.preventDefault();
          runDecision(() => submitDecision({ approved: false, reason: reason.trim() }));
        }}
      >
        <label>
          <span className="quiet">Reason for declining (the customer sees it)</span>
          <input
            required
            pattern=".*\S.*"
            readOnly={!isOpen}
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
        </label>
        <Button type="submit" isDisabled={!isOpen || isLocked}>
          Decline
        </Button>
        <Button
          className="primary"
          isDisabled={!isOpen || isLocked || !isPayable}
          onClick={() => runDecision(() => submitDecision({ approved: true }))}
        >
          Approve
        </Button>
      </form>
      {isOpen && !isPayable && (
        <p className="bad">This exceeds the order’s refundable amount, {formatUsd(refundable)}.</p>
      )}
      {errorText && <Alert>{errorText}</Alert>}
    </article>
  );
}

export function Manager() {
  const [summary, setSummary] = useState<Summary>();
  const [pending, setPending] = useState<Approval[]>([]);
  // A closed request stays in the list until it is cleared, so that no other Approve button moves under the pointer.
  const [listed, setListed] = useState<Approval[]>([]);
  const [phase, setPhase] = useState<'idle' | 'deciding' | 'reloading'>('idle');
  const isPending = ({ id }: Approval) => pending.some((approval) => approval.id === id);

  const loadErrorText = useTask(
    async (signal) => {
      // The first page has the 100 oldest requests. Later ones are listed as those are decided.
      const { approvals } = await getJson<{ approvals: Approval[] }>('/approvals', signal);
      setSummary(await getJson<Summary>('/summary', signal));
      setPending(approvals);
      setListed((current) => [...new Map([...current, ...approvals].map((item) => [item.id, item])).values()]);
      if (phase === 'reloading') setPhase('idle');
    },
    [phase],
    { isPolling: true },
  );

  async function runDecision(decide: () => Promise<void>) {
    setPhase('deciding');
    await decide();
    setPhase('reloading');
  }

  return (
    <>
      <main className="page">
        <div className="row">
          <h1>Refund requests</h1>
          <Button className="small" isDisabled={listed.every(isPending)} onClick={() => setListed(pending)}>
            Clear closed
          </Button>
        </div>
        {listed.length === 0 && <p className="card empty quiet">{summary ? 'Nothing is waiting.' : 'Loading…'}</p>}
        {listed.map((approval) => (
          <RequestCard
            key={approval.id}
            approval={approval}
            isPending={isPending(approval)}
            refundable={summary?.orders.find(({ id }) => id === approval.call.arguments.orderId)?.refundable ?? 0}
            isLocked={phase !== 'idle'}
            runDecision={runDecision}
          />
        ))}
        {summary && <ShopSummary {...summary} />}
      </main>
      {loadErrorText && (
        <footer>
          <Alert>{loadErrorText} Retrying…</Alert>
        </footer>
      )}
    </>
  );
}

function ShopSummary({ spentUsd, tokens, limitUsd, refunds }: Summary) {
  return (
    <div className="columns">
      <section className="card">
        <h2>Model spending</h2>
        <div className="amount">{formatUsd(spentUsd, 4)}</div>
        <progress aria-label="Share of the cap spent" value={spentUsd} max={limitUsd} />
        <div className="quiet">
          {tokens.toLocaleString('en')} tokens. This shop’s cap is {formatUsd(limitUsd)}.
        </div>
      </section>
      <section className="card">
        <h2>Refunds paid</h2>
        {refunds.length === 0 && <div className="quiet">None yet.</div>}
        <ul>
          {refunds.map(({ key, orderId, amount }) => (
            <li className="row" key={key}>
              Order {orderId} <strong>{formatUsd(amount)}</strong>
            </li>
          ))}
        </ul>
      </section>
    </div>
  );
}

import { useSearchParams } from 'react-router';
import type { AccountRow, AgentCap, SpendingReport } from '../../../src/protocol/spending.ts';
import { SearchField } from '../../ui/fields.tsx';
import { formatCost, formatCount, formatPercent } from '../../ui/format.ts';
import { Card } from '../../ui/layout.tsx';
import { Meter } from '../../ui/meter.tsx';
import { Pager, useAddressQuery } from '../../ui/pager.tsx';
import { Table } from '../../ui/table.tsx';
import { UNPRICED } from '../../ui/usage.ts';

const WARNING_RATIO = 0.75;
const DANGER_RATIO = 0.9;

const formatCap = ({ usd, tokens }: Pick<AgentCap, 'usd' | 'tokens'>) =>
  [usd === undefined ? [] : formatCost(usd), tokens === undefined ? [] : `${formatCount(tokens)} tokens`]
    .flat()
    .join(', ');

/** Only a limit in dollars guarantees that every call of the account had a price. */
function formatAccountCost({ usd, tokens, limit }: AccountRow): string {
  if (usd === undefined) return UNPRICED;
  return `${limit?.usd === undefined && tokens > 0 ? '≥ ' : ''}${formatCost(usd)}`;
}

function CapMeter({ usedRatio: ratio }: AccountRow) {
  if (ratio === undefined) return <span className="muted">The cap is recorded with the next call</span>;
  return (
    <span className="bar-cell">
      <Meter ratio={ratio} tone={ratio >= DANGER_RATIO ? 'danger' : ratio >= WARNING_RATIO ? 'warning' : 'accent'} />
      <span>{formatPercent(ratio)}</span>
    </span>
  );
}

export function AccountsCard({ accounts }: Pick<SpendingReport, 'accounts'>) {
  const [{ search }, linkTo] = useAddressQuery();
  const setSearchParams = useSearchParams()[1];
  const setSearch = (text: string) =>
    setSearchParams(linkTo({ search: text, offset: undefined }).search, { replace: true });
  const actions = (
    <>
      <span className="muted small">Since each account's last reset</span>
      {(accounts.total > accounts.limit || search !== undefined) && (
        <SearchField label="Search accounts" value={search ?? ''} onChange={({ target }) => setSearch(target.value)} />
      )}
    </>
  );
  const hasSeveralStores = new Set(accounts.rows.map(({ store }) => store)).size > 1;
  return (
    <Card title="By account" actions={actions} isFlush>
      {accounts.total === 0 ? (
        <p className="card-body muted">
          {search
            ? 'No account matches.'
            : 'No accounts. A budget whose per option is a function charges one, such as a tenant or a user.'}
        </p>
      ) : (
        <Table<AccountRow>
          label="By account"
          rows={accounts.rows}
          getKey={({ store, account }) => JSON.stringify([store, account])}
          columns={[
            {
              header: 'Account',
              render: ({ account, store }) => (
                <span className="name-cell">
                  {account}
                  {hasSeveralStores && <span className="muted"> in {store}</span>}
                </span>
              ),
            },
            { header: 'Share of the cap', render: (row) => <CapMeter {...row} /> },
            { header: 'Cost', isNumeric: true, render: formatAccountCost },
            { header: 'Tokens', isNumeric: true, render: ({ tokens }) => formatCount(tokens) },
            { header: 'Reserved', isNumeric: true, render: ({ reserved }) => (reserved ? formatCap(reserved) : '–') },
            { header: 'Cap', isNumeric: true, render: ({ limit }) => (limit ? formatCap(limit) : '–') },
          ]}
        />
      )}
      <Pager page={accounts} />
    </Card>
  );
}

export const CapsCard = ({ caps }: Pick<SpendingReport, 'caps'>) => (
  <Card title="Caps on each run and session" isFlush>
    <Table<AgentCap>
      label="Caps on each run and session"
      rows={caps}
      getKey={(_, index) => index}
      columns={[
        { header: 'Agent', render: ({ agent }) => agent },
        { header: 'Applies to', render: ({ per }) => `Each ${per}` },
        { header: 'Cap', isNumeric: true, render: formatCap },
      ]}
    />
  </Card>
);

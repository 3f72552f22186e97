import type { Memory } from '@keelson/core';
import { type AccountSpending, getAgentConfig, listAccounts } from '@keelson/core/extend';
import { createBadRequestError } from '@keelson/server/extend';
import { selectPage } from '../http/paging.ts';
import type { RouteInput, StudioRoute } from '../http/route.ts';
import type { Project } from '../project/project.ts';
import type { AccountRow, AgentCap, NamedTotals, SpendingReport } from '../protocol/spending.ts';
import { formatDay, SPENDING_SCOPE, type SpendingKey, type StoredTotals } from './spending-recorder.ts';
import { addTotals, type Totals, ZERO_TOTALS } from './totals.ts';

const DAY_MS = 86_400_000;
const DEFAULT_DAY_COUNT = 30;
const MAX_DAY_COUNT = 366;
const MAX_GROUPS = 25;

interface SpendingRow {
  readonly day: string;
  readonly model: string;
  readonly agent: string;
  readonly totals: StoredTotals;
}

/** Reads a month at a time, because a key starts with its date. */
async function loadRows(memory: Memory, days: ReadonlySet<string>): Promise<SpendingRow[]> {
  const months = new Set(days.values().map((day) => day.slice(0, 7)));
  const lists = await Promise.all(Array.from(months, (month) => memory.list(SPENDING_SCOPE, `["${month}`)));
  return lists.flat().flatMap(({ key, value }) => {
    const [day, model, agent] = JSON.parse(key) as SpendingKey;
    return days.has(day) ? { day, model, agent, totals: value as StoredTotals } : [];
  });
}

const sumRows = (rows: readonly SpendingRow[]) => rows.reduce((sum, row) => addTotals(sum, row.totals), ZERO_TOTALS);
const countTokens = ({ inputTokens, outputTokens }: Totals) => inputTokens + outputTokens;

const sumRowsBy = (rows: readonly SpendingRow[], field: 'model' | 'agent'): NamedTotals[] =>
  Array.from(
    Map.groupBy(rows, (row) => row[field]),
    ([name, group]) => ({ name, ...sumRows(group) }),
  ).sort((a, b) => b.nanoUsd - a.nanoUsd || countTokens(b) - countTokens(a));

/** A crew can have thousands of agents. */
function limitGroups(groups: readonly NamedTotals[]): readonly NamedTotals[] {
  if (groups.length <= MAX_GROUPS) return groups;
  const others = groups.slice(MAX_GROUPS - 1);
  return [
    ...groups.slice(0, MAX_GROUPS - 1),
    { name: `${others.length} others`, ...others.reduce(addTotals, ZERO_TOTALS) },
  ];
}

function getUsedRatio({ tokens, usd = 0, limit }: AccountSpending): number | undefined {
  if (!limit) return undefined;
  const getRatio = (spent: number, cap: number | undefined) => (cap === undefined ? 0 : cap === 0 ? 1 : spent / cap);
  return Math.max(getRatio(tokens, limit.tokens), getRatio(usd, limit.usd));
}

async function loadAccounts({ stores }: Project, search: string): Promise<AccountRow[]> {
  // Two stores can be connections to one database, which then gives equal rows.
  const rows = new Map<string, AccountRow>();
  for (const [store, memory] of stores) {
    for (const account of await listAccounts(memory))
      if (account.account.toLowerCase().includes(search))
        rows.getOrInsert(JSON.stringify(account), { ...account, store, usedRatio: getUsedRatio(account) });
  }
  return [...rows.values()].sort((a, b) => (b.usedRatio ?? -1) - (a.usedRatio ?? -1) || b.tokens - a.tokens);
}

const listCaps = ({ agents }: Project): AgentCap[] =>
  [...agents].flatMap(([name, agent]) =>
    getAgentConfig(agent).budgets.flatMap(({ per, usd, tokens }) =>
      typeof per === 'function' ? [] : { agent: name, per, usd, tokens },
    ),
  );

async function getSpendingReport({ project, url }: RouteInput): Promise<SpendingReport> {
  const dayCount = Number(url.searchParams.get('days') ?? DEFAULT_DAY_COUNT);
  if (!Number.isInteger(dayCount) || dayCount < 1 || dayCount > MAX_DAY_COUNT)
    throw createBadRequestError(`days must be an integer from 1 to ${MAX_DAY_COUNT}.`);
  const now = Date.now();
  const days = new Set(
    Array.from({ length: dayCount }, (_, index) => formatDay(now - (dayCount - 1 - index) * DAY_MS)),
  );
  const storeRows = await Promise.all(Array.from(project.stores.values(), (memory) => loadRows(memory, days)));
  const rows = [...new Map(storeRows.flat().map((row) => [row.totals.id, row])).values()];
  const rowsByDay = Map.groupBy(rows, ({ day }) => day);
  const accounts = await loadAccounts(project, url.searchParams.get('search')?.toLowerCase() ?? '');
  return {
    total: sumRows(rows),
    days: Array.from(days, (name) => {
      const dayRows = rowsByDay.get(name) ?? [];
      return { name, ...sumRows(dayRows), models: sumRowsBy(dayRows, 'model') };
    }),
    models: sumRowsBy(rows, 'model'),
    agents: limitGroups(sumRowsBy(rows, 'agent')),
    accounts: selectPage(accounts, url),
    caps: listCaps(project),
  };
}

export const SPENDING_ROUTES: readonly StudioRoute[] = [['GET', /\/api\/spending$/, getSpendingReport]];

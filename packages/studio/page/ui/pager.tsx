import './pager.css';
import { ChevronLeft, ChevronRight, ChevronsLeft, ChevronsRight, type LucideIcon } from 'lucide-react';
import { useSearchParams } from 'react-router';
import type { Page } from '../../src/protocol/page.ts';
import { formatQuery, type QueryParameters } from '../api/client.ts';
import { IconButton } from './button.tsx';
import { formatCount } from './format.ts';

/** Returns the query of the address, and a function that gives a link to it with `changes`. `undefined` removes a name. */
export function useAddressQuery() {
  const query: Record<string, string | undefined> = Object.fromEntries(useSearchParams()[0]);
  return [query, (changes: QueryParameters) => ({ search: formatQuery({ ...query, ...changes }) })] as const;
}

/** Moves through a list by setting `offset` in the address. Renders nothing for a single page. */
export function Pager({ page: { offset, limit, total, rows } }: { page: Page<unknown> }) {
  const [searchParams, setSearchParams] = useSearchParams();
  if (total <= limit && offset === 0) return null;
  const lastOffset = (Math.ceil(total / limit) - 1) * limit;
  const renderButton = (label: string, icon: LucideIcon, target: number) => {
    const nextOffset = Math.max(0, Math.min(lastOffset, target));
    const move = () => setSearchParams({ ...Object.fromEntries(searchParams), offset: String(nextOffset) });
    // `aria-disabled` keeps the focus on the button that has reached the end.
    return <IconButton size="small" {...{ label, icon }} aria-disabled={nextOffset === offset} onClick={move} />;
  };
  return (
    <div className="pager row">
      <span className="muted small" role="status">
        {formatCount(offset + 1)}–{formatCount(offset + rows.length)} of {formatCount(total)}
      </span>
      <span className="push-right" />
      {renderButton('First page', ChevronsLeft, 0)}
      {renderButton('Previous page', ChevronLeft, offset - limit)}
      {renderButton('Next page', ChevronRight, offset + limit)}
      {renderButton('Last page', ChevronsRight, lastOffset)}
    </div>
  );
}

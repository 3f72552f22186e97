import { ChevronRight } from 'lucide-react';
import { Fragment, type ReactNode } from 'react';
import { Link, type To } from 'react-router';

interface ScreenProps {
  title: string;
  description?: ReactNode;
  /** A link to the enclosing view, shown before the title. */
  parent?: { label: string; to: To };
  actions?: ReactNode;
  /** `scroll` pads and stacks the children. With `fill`, they fill the viewport and scroll by themselves. */
  layout?: 'scroll' | 'fill';
  children: ReactNode;
}

/** The root of every view. It sets the document's title and renders the only `h1`. */
export function Screen({ title, description, parent, actions, layout = 'scroll', children }: ScreenProps) {
  return (
    <div className="screen">
      <title>{`${title} · Keelson Studio`}</title>
      <header className="screen-header">
        <div className="screen-title">
          <div className="screen-path">
            {parent && (
              <>
                <Link to={parent.to}>{parent.label}</Link>
                <ChevronRight className="muted" />
              </>
            )}
            <h1 className="truncate">{title}</h1>
          </div>
          {description && <div className="muted small truncate">{description}</div>}
        </div>
        {actions && <div className="row">{actions}</div>}
      </header>
      <div className="screen-body" data-layout={layout} tabIndex={layout === 'scroll' ? 0 : undefined}>
        {children}
      </div>
    </div>
  );
}

interface CardProps {
  title?: ReactNode;
  actions?: ReactNode;
  /** Removes the padding, for a table or a graph. */
  isFlush?: boolean;
  children: ReactNode;
}

export function Card({ title, actions, isFlush, children }: CardProps) {
  return (
    <section className="card">
      {title && (
        <div className="card-header row">
          <h2>{title}</h2>
          {actions && <div className="row push-right">{actions}</div>}
        </div>
      )}
      {isFlush ? children : <div className="card-body stack">{children}</div>}
    </section>
  );
}

export function Stats({ items }: { items: readonly { label: string; value: ReactNode; detail?: ReactNode }[] }) {
  return (
    <dl className="stats">
      {items.map(({ label, value, detail }) => (
        <div key={label} className="card stat">
          <dt className="muted small">{label}</dt>
          <dd className="stat-value">{value}</dd>
          {detail && <dd className="muted small">{detail}</dd>}
        </div>
      ))}
    </dl>
  );
}

/** A list of names and values. Entries whose value is `undefined` are omitted. */
export function Properties({ items }: { items: Record<string, ReactNode> }) {
  return (
    <dl className="properties">
      {Object.entries(items).map(
        ([name, value]) =>
          value !== undefined && (
            <Fragment key={name}>
              <dt className="muted">{name}</dt>
              <dd>{value}</dd>
            </Fragment>
          ),
      )}
    </dl>
  );
}

interface LinkTarget {
  to: To;
  isCurrent: boolean;
}

/** Tabs are links, so each has an address. */
export function Tabs({ label, tabs }: { label: string; tabs: readonly (LinkTarget & { label: string })[] }) {
  return (
    <nav className="tabs" aria-label={label}>
      {tabs.map(({ label, to, isCurrent }) => (
        <Link key={label} className="tab" to={to} aria-current={isCurrent || undefined} replace>
          {label}
        </Link>
      ))}
    </nav>
  );
}

/** A list of `ListLink`s beside the selected item, for a `Screen` with `layout="fill"`. */
export function SplitView({ label, list, children }: { label: string; list: ReactNode; children: ReactNode }) {
  return (
    <div className="split">
      <nav className="split-list" aria-label={label}>
        {list}
      </nav>
      <div className="split-detail stack">{children}</div>
    </div>
  );
}

export function ListLink({ to, isCurrent, title, detail }: LinkTarget & { title: ReactNode; detail?: ReactNode }) {
  return (
    <Link className="list-link" to={to} aria-current={isCurrent || undefined}>
      <span className="truncate">{title}</span>
      {detail && <span className="muted small truncate">{detail}</span>}
    </Link>
  );
}

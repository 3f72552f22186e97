import type { UseQueryResult } from '@tanstack/react-query';
import { CircleAlert, CircleCheck, Info, type LucideIcon, RotateCw, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Tone } from './badge.tsx';
import { Button, Spinner } from './button.tsx';

interface EmptyStateProps {
  icon: LucideIcon;
  title: string;
  tone?: Tone;
  action?: ReactNode;
  children?: ReactNode;
}

export function EmptyState({ icon: Icon, title, tone = 'accent', action, children }: EmptyStateProps) {
  return (
    <div className="state" role={tone === 'danger' ? 'alert' : undefined}>
      <span className="state-icon" data-tone={tone}>
        <Icon />
      </span>
      <h2>{title}</h2>
      {children && <p className="muted plain-text">{children}</p>}
      {action}
    </div>
  );
}

export function LoadingState({ label = 'Loading' }: { label?: string }) {
  return (
    <div className="state muted" role="status" aria-busy>
      <Spinner />
      {label}…
    </div>
  );
}

export function ErrorState(props: { error: Error; title?: string; onRetry?: () => void }) {
  const { error, title = 'This view could not be loaded', onRetry } = props;
  const action = onRetry && (
    <Button icon={RotateCw} onClick={() => onRetry()}>
      Try again
    </Button>
  );
  return (
    <EmptyState icon={CircleAlert} tone="danger" title={title} action={action}>
      {error.message}
    </EmptyState>
  );
}

interface QueryViewProps<Data> {
  query: Pick<UseQueryResult<Data>, 'data' | 'error'> & { refetch: () => unknown };
  children: (data: Data) => ReactNode;
}

/** Renders the loading state, the error state or the data. Data stays visible when a later refetch fails. */
export function QueryView<Data>({ query: { data, error, refetch }, children }: QueryViewProps<Data>) {
  if (data !== undefined) return children(data);
  return error ? <ErrorState error={error} onRetry={refetch} /> : <LoadingState />;
}

const NOTICE_ICONS: Partial<Record<Tone, LucideIcon>> = {
  danger: CircleAlert,
  warning: TriangleAlert,
  success: CircleCheck,
};

export function Notice({
  tone = 'neutral',
  action,
  children,
}: {
  tone?: Tone;
  action?: ReactNode;
  children: ReactNode;
}) {
  const Icon = NOTICE_ICONS[tone] ?? Info;
  return (
    <div className="notice" data-tone={tone} role={tone === 'danger' ? 'alert' : 'status'}>
      <Icon className="notice-icon" />
      <div className="notice-text plain-text">{children}</div>
      {action}
    </div>
  );
}

/** Renders the error of a mutation, if it has one. */
export const ErrorNotice = ({ error }: { error?: { message: string } | null }) =>
  error && <Notice tone="danger">{error.message}</Notice>;

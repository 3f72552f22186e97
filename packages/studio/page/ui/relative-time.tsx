import { useEffect, useReducer } from 'react';
import { formatDateTime, formatRelativeTime } from './format.ts';

export function RelativeTime({ time }: { time: number | string }) {
  const [, rerender] = useReducer((count: number) => count + 1, 0);
  useEffect(() => {
    const timer = setInterval(rerender, 30_000);
    return () => clearInterval(timer);
  }, []);
  return (
    <time dateTime={new Date(time).toISOString()} title={formatDateTime(time)}>
      {formatRelativeTime(time, Date.now())}
    </time>
  );
}

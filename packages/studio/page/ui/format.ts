const LOCALE = 'en-US';
const MISSING = '–';
const countFormat = new Intl.NumberFormat(LOCALE);
const centFormat = new Intl.NumberFormat(LOCALE, { style: 'currency', currency: 'USD' });
const fractionFormat = new Intl.NumberFormat(LOCALE, {
  style: 'currency',
  currency: 'USD',
  minimumSignificantDigits: 2,
  maximumSignificantDigits: 2,
});
const percentFormat = new Intl.NumberFormat(LOCALE, { style: 'percent', maximumFractionDigits: 1 });
const dateTimeFormat = new Intl.DateTimeFormat(LOCALE, { dateStyle: 'medium', timeStyle: 'medium' });
const relativeFormat = new Intl.RelativeTimeFormat(LOCALE, { style: 'narrow' });

export const formatCount = (count?: number) => (count === undefined ? MISSING : countFormat.format(count));
export const formatPercent = (ratio?: number) => (ratio === undefined ? MISSING : percentFormat.format(ratio));
export const formatDateTime = (time: number | string) => dateTimeFormat.format(new Date(time));
export const formatPlural = (count: number, noun: string) => `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;

/** An amount under ten cents keeps two significant digits. */
export function formatCost(usd?: number): string {
  if (usd === undefined) return MISSING;
  return (usd !== 0 && Math.abs(usd) < 0.1 ? fractionFormat : centFormat).format(usd);
}

export function formatDuration(durationMs?: number): string {
  if (durationMs === undefined) return MISSING;
  if (durationMs < 999.5) return `${Math.round(durationMs)} ms`;
  if (durationMs < 59_950) return `${(durationMs / 1000).toFixed(1)} s`;
  const seconds = Math.round(durationMs / 1000);
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

export function formatRelativeTime(time: number | string, now: number): string {
  const minutes = (new Date(time).getTime() - now) / 60_000;
  if (Math.abs(minutes) < 1) return minutes > 0.25 ? 'in under 1m' : 'just now';
  if (Math.abs(minutes) < 59.5) return relativeFormat.format(Math.round(minutes), 'minute');
  if (Math.abs(minutes) < 23.5 * 60) return relativeFormat.format(Math.round(minutes / 60), 'hour');
  return relativeFormat.format(Math.round(minutes / 1440), 'day');
}

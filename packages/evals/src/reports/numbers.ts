import type { Interval } from '../types/report.ts';

export const formatScore = (score: number): string => score.toFixed(3);

export const formatDifference = (difference: number): string => (difference > 0 ? '+' : '') + formatScore(difference);

export const formatBounds = ({ low, high }: Interval, format = formatScore): string =>
  `${format(low)} to ${format(high)}`;

export const formatCount = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;

import './meter.css';
import type { Tone } from './badge.tsx';

/** A bar that is `ratio` full. It is decoration: the same value must be shown as text. */
export const Meter = ({ ratio, tone = 'accent' }: { ratio: number; tone?: Tone }) => (
  <span className="meter" data-tone={tone} aria-hidden>
    {ratio > 0 && <span style={{ width: `${Math.min(1, ratio) * 100}%` }} />}
  </span>
);

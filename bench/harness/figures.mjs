// For suites that write their own report.
export const getPercentile = (values, fraction) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
export const formatMs = (ms) => `${ms < 100 ? ms.toPrecision(2) : Math.round(ms)} ms`;
export const formatMet = (isMet) => (isMet ? 'yes' : '**no**');
export const formatTable = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');

const DEFAULT_TARGET = { ofBestPeer: 0.5 };
/** Where `bare` costs more than `minOfBestPeer` of the best peer, `ofBare` is an alternative to `ofBestPeer`. */
const BARE_RULE = { minOfBestPeer: 0.4, ofBare: 1.15 };
const SIZE_UNITS = ['B', 'kB', 'MB'];
const TIME_UNITS = ['µs', 'ms', 's'];
const isPeer = (contender) => contender !== 'keelson' && contender !== 'bare';

export const hasFailure = (rows) => rows.some(({ entries }) => entries.some(({ hasFailed }) => hasFailed));

/** Formats a suite's rows as a Markdown table. */
export function formatTable(rows) {
  const lines = rows.flatMap((row) => {
    const net = createLine(row, 'total');
    if (!row.workload.command) return [net];
    const suffix = row.workload.modelWaitMs ? "with Node's own and the model's" : "with Node's own";
    return [net, { ...createLine(row, 'gross'), name: `${net.name}, ${suffix}`, target: {} }];
  });
  const sortedLines = lines.toSorted((a, b) => b.medians.size - a.medians.size);
  const contenders = [...new Set(sortedLines.flatMap(({ medians }) => [...medians.keys()]))];
  const header = ['Workload', 'Per', ...contenders, 'To best peer', 'Target', 'Met'];
  const body = lines.map((line) => [
    line.name,
    line.unit,
    ...contenders.map((contender) => (line.medians.has(contender) ? line.format(line.medians.get(contender)) : '')),
    ...evaluateTargets(line, lines),
  ]);
  return [header, header.map(() => '---'), ...body].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

function createLine({ workload, entries }, field) {
  const { name, unit = 'run', units = 1, measure, target = DEFAULT_TARGET } = workload;
  const computeEntryValue = ({ hasFailed, samples }) =>
    hasFailed ? Number.NaN : getMedian(samples.map((sample) => sample[field] / sample.runs / units));
  const medians = new Map(entries.map((entry) => [entry.contender, computeEntryValue(entry)]));
  const scale = ['memory', 'resident', 'peak'].includes(measure) ? SIZE_UNITS : TIME_UNITS;
  return { name, unit, target, medians, format: (value) => formatQuantity(value, scale) };
}

/** Every target must be met, except that `ofBestPeer` and `ofBare` are alternatives. */
function evaluateTargets({ medians, target, format }, lines) {
  const keelsonValue = medians.get('keelson');
  const peers = [...medians].filter(([contender]) => isPeer(contender)).map(([, value]) => value);
  const bestPeer = peers.length > 0 ? Math.min(...peers) : undefined;
  const bareValue = medians.get('bare');
  const isBareAlternative = target.ofBestPeer !== undefined && bareValue / bestPeer > BARE_RULE.minOfBestPeer;
  const [otherName, maxRatio] = target.ofWorkload ?? [];
  const otherValue = lines.find(({ name }) => name === otherName)?.medians.get('keelson');

  // A filtered-out contender is not compared. A failed one has the value NaN, which meets no limit.
  const compareRatio = (base, limit, label) =>
    base === undefined || limit === undefined
      ? []
      : [{ isMet: keelsonValue / base <= limit, text: `≤ ${limit} × ${label} (${(keelsonValue / base).toFixed(2)})` }];
  const requirements = [
    [
      ...compareRatio(bestPeer, target.ofBestPeer, 'best peer'),
      ...compareRatio(bareValue, isBareAlternative ? BARE_RULE.ofBare : target.ofBare, 'bare'),
    ],
    compareRatio(otherValue, maxRatio, `“${otherName}”`),
    target.atMost === undefined ? [] : [{ isMet: keelsonValue <= target.atMost, text: `≤ ${format(target.atMost)}` }],
  ].filter((alternatives) => alternatives.length > 0 && keelsonValue !== undefined);
  const isMet = requirements.every((alternatives) => alternatives.some((alternative) => alternative.isMet));
  return [
    Number.isFinite(keelsonValue / bestPeer) ? (keelsonValue / bestPeer).toFixed(2) : '',
    requirements.map((alternatives) => alternatives.map(({ text }) => text).join(' or ')).join('; '),
    requirements.length === 0 ? '' : isMet ? 'yes' : '**no**',
  ];
}

function getMedian(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The inverse of `formatQuantity`: returns microseconds or bytes, or NaN if `text` is neither a time nor a size. */
export function parseQuantity(text = '') {
  const [value, unit] = text.split(' ');
  const exponent = Math.max(SIZE_UNITS.indexOf(unit), TIME_UNITS.indexOf(unit));
  return exponent < 0 ? Number.NaN : value * 1000 ** exponent;
}

function formatQuantity(value, [unit, ...larger]) {
  if (Number.isNaN(value)) return 'failed';
  const rounded = Number(value.toPrecision(3));
  return Math.abs(rounded) >= 1000 && larger.length > 0 ? formatQuantity(value / 1000, larger) : `${rounded} ${unit}`;
}

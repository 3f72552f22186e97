import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { LOOPBACK_ONLY } from '../harness/measures.mjs';
import { startProcess } from '../harness/rpc.mjs';

const CATALOG_FILE = 'bfcl-multiple.json';

const createRatioTarget = (contender, baseNames, maxRatio) => (values) => {
  const ratio = values.get(contender) / Math.min(...baseNames.map((name) => values.get(name)));
  const base = baseNames.length > 1 ? 'best peer' : baseNames[0];
  return [ratio, ratio <= maxRatio, `${contender} ≤ ${maxRatio} × ${base} (${ratio.toFixed(2)})`];
};

/** A target gives its value, whether it is met, and its text. The value is NaN if a contender was filtered out. */
const WORKLOADS = [
  {
    name: 'Tool search, recall@5',
    method: 'measureRecall',
    contenders: ['keelson', 'ai-sdk', 'mastra'],
    format: (value) => value.toFixed(3),
    targets: [(values) => [Number(values.get('keelson')), values.get('keelson') >= 0.96, 'keelson ≥ 0.96']],
  },
  {
    name: 'Billed input tokens, 40 turns',
    method: 'measureBilledInput',
    contenders: ['keelson', 'keelson-compacted', 'every-tool', 'ai-sdk', 'mastra', 'mastra-autoload'],
    format: (value) => Math.round(value).toLocaleString('en'),
    targets: [
      createRatioTarget('keelson', ['ai-sdk', 'mastra', 'mastra-autoload'], 0.45),
      createRatioTarget('keelson-compacted', ['every-tool'], 0.3),
    ],
  },
];

async function measure(method, contender, path) {
  const worker = startProcess(new URL('worker.mjs', import.meta.url), LOOPBACK_ONLY);
  try {
    return await worker.call(method, { contender, path });
  } finally {
    await worker.stop();
  }
}

async function createTable({ name, method, contenders, format, targets }, path, options) {
  const values = new Map();
  for (const contender of contenders.filter((candidate) => options.contender?.includes(candidate) ?? true))
    values.set(contender, await measure(method, contender, path));
  if (values.size === 0) return '';
  const rows = [...values].map(([contender, value]) => `| ${contender} | ${format(value)} |`);
  const verdicts = targets
    .map((evaluateTarget) => evaluateTarget(values))
    .filter(([value]) => !Number.isNaN(value))
    .map(([, isMet, text]) => `\nTarget ${text}: ${isMet ? 'met' : '**not met**'}`);
  return [`| Contender | ${name} |`, '| --- | --- |', ...rows, ...verdicts].join('\n');
}

export default {
  title: 'Tool search',
  async createReport(options) {
    const workloads = WORKLOADS.filter(
      ({ name }) => options.workload?.some((part) => name.toLowerCase().includes(part.toLowerCase())) ?? true,
    );
    if (workloads.length === 0) return '';
    const directory = process.env.KEELSON_DATASETS;
    const path = directory && join(directory, CATALOG_FILE);
    if (!path || !existsSync(path)) return `Skipped: pass --datasets with the directory that has ${CATALOG_FILE}.`;
    const tables = [];
    for (const workload of workloads) tables.push(await createTable(workload, path, options));
    return tables.filter(Boolean).join('\n\n');
  },
};

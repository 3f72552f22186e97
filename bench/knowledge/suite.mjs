import { execFile } from 'node:child_process';
import { existsSync, mkdtempDisposableSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { LOOPBACK_ONLY } from '../harness/measures.mjs';
import { measureRanking } from './ranking.mjs';

const DATA_SET_FILE = 'cranfield.json';
/** Mastra takes minutes to index this many chunks, and ten times as long for the larger corpus. */
const MAX_PEER_CHUNKS = 10_000;

const formatTable = (header, rows) =>
  [header, header.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
const createFormatter = (divisor, unit) => (value) => `${Number((value / divisor).toPrecision(3))} ${unit}`.trim();

const FIGURES = {
  indexMicros: ['Indexing', createFormatter(1e6, 's')],
  vectorMicros: ['Vector query', createFormatter(1e3, 'ms')],
  defaultMicros: ['Default query', createFormatter(1e3, 'ms')],
  indexPeakBytes: ['Peak memory, indexing', createFormatter(1e6, 'MB')],
  queryPeakBytes: ['Peak memory, queries', createFormatter(1e6, 'MB')],
  fileBytes: ['File', createFormatter(1e6, 'MB')],
  recall: ['Vector recall@10', createFormatter(1, '')],
};

/** Indexes in one process and queries in another, so that each has its own peak memory. */
async function measureIndex(contender, chunkCount, directory) {
  const path = join(directory, `${contender}-${chunkCount}.db`);
  const figures = {};
  for (const phase of ['index', 'query']) {
    const args = [join(import.meta.dirname, 'measure-index.mjs'), contender, phase, path, `${chunkCount}`];
    const { stdout } = await promisify(execFile)(process.execPath, [...LOOPBACK_ONLY, ...args]);
    Object.assign(figures, JSON.parse(stdout));
  }
  return { ...figures, fileBytes: statSync(path).size };
}

async function createRankingTable(directory, isSelected) {
  const path = process.env.KEELSON_DATASETS && join(process.env.KEELSON_DATASETS, DATA_SET_FILE);
  if (!path || !existsSync(path))
    return `Skipped ranking: pass --datasets with the directory that has ${DATA_SET_FILE}.`;
  const rows = await measureRanking(JSON.parse(readFileSync(path, 'utf8')), directory, isSelected);
  return formatTable(['Contender', 'nDCG@10'], rows);
}

async function createIndexTable(directory, isSelected, { quick, thorough }) {
  const rows = [];
  for (const chunkCount of quick ? [500] : [10_000, 100_000]) {
    for (const contender of ['keelson', 'mastra'].filter(isSelected)) {
      if (contender !== 'keelson' && chunkCount > MAX_PEER_CHUNKS && !thorough) continue;
      console.error(`… ${contender}, ${chunkCount} chunks`);
      const figures = await measureIndex(contender, chunkCount, directory);
      const cells = Object.entries(FIGURES).map(([field, [, format]]) => format(figures[field]));
      rows.push([chunkCount.toLocaleString('en'), contender, ...cells]);
    }
  }
  return formatTable(['Chunks', 'Contender', ...Object.values(FIGURES).map(([label]) => label)], rows);
}

const WORKLOADS = { ranking: createRankingTable, 'indexing and queries': createIndexTable };

export default {
  title: 'Knowledge bases',
  async createReport(options) {
    const isSelected = (contender) => options.contender?.includes(contender) ?? true;
    if (!['keelson', 'mastra'].some(isSelected)) return '';
    using directory = mkdtempDisposableSync(join(tmpdir(), 'keelson-bench-'));
    const tables = [];
    for (const [name, createTable] of Object.entries(WORKLOADS)) {
      if (options.workload?.some((part) => name.includes(part.toLowerCase())) ?? true) {
        tables.push(await createTable(directory.path, isSelected, options));
      }
    }
    return tables.join('\n\n');
  },
};

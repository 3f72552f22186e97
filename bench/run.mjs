import { globSync } from 'node:fs';
import { cpus } from 'node:os';
import { dirname, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { isolateEnvironment } from './harness/environment.mjs';
import { formatTable, hasFailure } from './harness/report.mjs';
import { runSuite } from './harness/suite.mjs';

const suiteNames = globSync('*/suite.mjs', { cwd: import.meta.dirname })
  .map(dirname)
  .sort();

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    workload: { type: 'string', short: 'w', multiple: true },
    contender: { type: 'string', short: 'c', multiple: true },
    quick: { type: 'boolean' },
    thorough: { type: 'boolean' },
    profile: { type: 'boolean' },
    datasets: { type: 'string' },
  },
});

const unknownName = positionals.find((name) => !suiteNames.includes(name));
if (unknownName) {
  console.error(`Unknown suite "${unknownName}". The suites are: ${suiteNames.join(', ')}.`);
  process.exit(2);
}

const datasets = options.datasets ?? process.env.KEELSON_DATASETS;
isolateEnvironment();
if (datasets) process.env.KEELSON_DATASETS = resolve(datasets);
console.log(
  `Node ${process.versions.node}, ${cpus().length} × ${cpus()[0].model}${options.quick ? ', quick run' : ''}`,
);

async function createTable(suite) {
  const rows = await runSuite(suite, options);
  if (hasFailure(rows)) process.exitCode = 1;
  return rows.length > 0 ? formatTable(rows) : '';
}

let reportCount = 0;
for (const name of positionals.length > 0 ? positionals : suiteNames) {
  const { default: suite } = await import(`./${name}/suite.mjs`);
  // A suite that measures neither time nor memory per run writes its own report.
  const report = await (suite.createReport?.(options) ?? createTable(suite));
  if (!report) continue;
  reportCount++;
  console.log(`\n## ${suite.title}\n\n${report}`);
}
if (reportCount === 0) {
  console.error('No workload matches the --workload and --contender filters.');
  process.exitCode = 2;
}

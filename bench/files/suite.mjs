import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { mkdtempDisposableSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { monitorEventLoopDelay } from 'node:perf_hooks';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { formatMs, formatTable, getPercentile } from '../harness/figures.mjs';
import { importKeelson } from '../harness/keelson.mjs';
import { generateTree } from './tree.mjs';

/** Every result is below the tools' limits, so both contenders visit the whole tree. */
const WORKLOADS = Object.entries({
  'search, literal': { pattern: 'reconcileLedger(', literal: true },
  'search, no match': { pattern: 'renderInvoicePreview' },
  'search, ignoring case': { pattern: 'deprecated_endpoint', ignore_case: true },
  'search, regex': { pattern: String.raw`function\s+load\w+Preferences?\(` },
  'search, alternatives': { pattern: String.raw`\b(FIXME|HACK|XXX):` },
  'search, regex with a common literal': { pattern: String.raw`const \w+ = "\w+"` },
  'search, regex with no literal': { pattern: '[0-9A-F]{32}' },
  'search in *.py': { pattern: 'reconcileLedger', glob: '*.py' },
  'list package.json': { glob: 'package.json' },
  'list **/test/**/user-*.ts': { glob: '**/test/**/user-*.ts' },
});
const RIPGREP_ARGUMENTS = ['--no-config', '--hidden', '--no-require-git', '--no-ignore-global', '--no-ignore-parent'];

async function runKeelson(root, input) {
  const { fileTools } = await importKeelson('tools');
  const tool = fileTools().find(({ name }) => name === (input.pattern ? 'search_files' : 'list_files'));
  const delay = monitorEventLoopDelay({ resolution: 1 });
  delay.enable();
  await setTimeout(5);
  const [startUsage, startTime] = [process.cpuUsage(), performance.now()];
  const output = await tool.execute(input, { workingDirectory: root, signal: new AbortController().signal });
  const [{ user, system }, elapsedMs] = [process.cpuUsage(startUsage), performance.now() - startTime];
  await setTimeout(5);
  delay.disable();
  const lines = output.startsWith('No matches.') ? [] : output.split('\n');
  return { lines, cpuMs: (user + system) / 1000, elapsedMs, stallMs: delay.max / 1e6 };
}

async function runRipgrep(root, { pattern, literal, ignore_case, glob }) {
  const args = [
    ...RIPGREP_ARGUMENTS,
    ...(pattern ? ['--line-number', '--regexp', pattern] : ['--files']),
    ...(literal ? ['--fixed-strings'] : []),
    ...(ignore_case ? ['--ignore-case'] : []),
    ...(glob ? ['--glob', glob] : []),
  ];
  const script = `TIMEFORMAT='%3U %3S %3R'; time rg "$@" </dev/null; true`;
  const { stdout, stderr } = await promisify(execFile)('bash', ['-c', script, 'bash', ...args], { cwd: root });
  const [userMs, systemMs, elapsedMs] = stderr.split(' ').map((seconds) => 1000 * seconds.replace(',', '.'));
  const lines = stdout.split(/\r?\n/).filter(Boolean);
  return { lines: lines.map((line) => line.replace(/:\d+:/, '$& ')), cpuMs: userMs + systemMs, elapsedMs };
}

/** The first round is a warm-up. Resolves to the samples of each contender. */
async function measureWorkload(root, input, contenders, roundCount) {
  const samples = Object.fromEntries(contenders.map(([name]) => [name, []]));
  let expectedLines;
  for (let round = 0; round <= roundCount; round++) {
    for (const [name, runContender] of contenders) {
      const sample = await runContender(root, input);
      expectedLines ??= sample.lines.toSorted();
      assert.deepEqual(sample.lines.toSorted(), expectedLines, `${name} has another result`);
      if (round > 0) samples[name].push(sample);
    }
  }
  return { lineCount: expectedLines.length, ...samples };
}

function formatRow(name, { lineCount, keelson, ripgrep }) {
  const getValue = (samples, field) =>
    samples &&
    getPercentile(
      samples.map((sample) => sample[field]),
      0.5,
    );
  const formatTime = (ms) => (ms === undefined ? '' : formatMs(ms));
  const formatComparison = (field) => {
    const [own, peer] = [getValue(keelson, field), getValue(ripgrep, field)];
    return [formatTime(own), formatTime(peer), own && peer ? (own / peer).toFixed(2) : ''];
  };
  const stall = formatTime(getValue(keelson, 'stallMs'));
  return [`\`${name}\``, lineCount, ...formatComparison('cpuMs'), ...formatComparison('elapsedMs'), stall];
}

export default {
  title: 'File tools',
  async createReport({ workload: filters, contender: names, quick }) {
    const workloads = WORKLOADS.filter(([name]) => filters?.some((part) => name.includes(part.toLowerCase())) ?? true);
    const hasRipgrep = !spawnSync('rg', ['--version']).error;
    const contenders = Object.entries({ keelson: runKeelson, ...(hasRipgrep && { ripgrep: runRipgrep }) }).filter(
      ([name]) => names?.includes(name) ?? true,
    );
    if (workloads.length === 0 || contenders.length === 0) return '';
    if (!hasRipgrep) console.error('rg is not on PATH: skipping ripgrep.');
    const fileCount = quick ? 10_000 : 100_000;
    using directory = mkdtempDisposableSync(join(tmpdir(), 'keelson-bench-'));
    generateTree(directory.path, fileCount);
    const rows = [];
    for (const [name, input] of workloads) {
      console.error(`… ${name}`);
      rows.push(formatRow(name, await measureWorkload(directory.path, input, contenders, quick ? 1 : 3)));
    }
    const header = [`${fileCount.toLocaleString('en-US')} files`, 'Lines', 'CPU', 'ripgrep', 'Ratio'];
    return formatTable([...header, 'Elapsed', 'ripgrep', 'Ratio', 'Longest stall'], rows);
  },
};

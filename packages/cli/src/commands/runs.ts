import { Crew, type StoredRun, type StoredRuns, truncateLine } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { loadStoreConfig, openDefaultStore } from '../project.ts';
import { formatRunCommand } from '../run-flags.ts';
import { formatApprovalCommands } from '../terminal/approval.ts';
import { formatEscapedJson, printStderr, printStdout } from '../terminal/output.ts';

interface RunsFlags {
  readonly json?: boolean;
}

/** Calls `operation` with the crew's runs. */
async function withStoredRuns(file: string | undefined, operation: (runs: StoredRuns) => Promise<void>) {
  const config = await loadStoreConfig(file);
  const memory = await openDefaultStore(config);
  try {
    await using crew = new Crew(config, { memory });
    await operation(await crew.runs());
  } finally {
    await memory?.close?.();
  }
  return EXIT.ok;
}

const printJson = (value: unknown) => printStdout(`${formatEscapedJson(value)}\n`);
const formatTime = (time: number | undefined) =>
  time === undefined ? '' : new Date(time).toISOString().replace(/\.\d+/, '');
const formatStatus = ({ status }: StoredRun) => status ?? 'unknown';
const formatText = (value: unknown) => truncateLine(typeof value === 'string' ? value : (JSON.stringify(value) ?? ''));

function printTable(rows: readonly (readonly string[])[]): void {
  const widths = rows[0]?.map((_, i) => rows.reduce((width, row) => Math.max(width, row[i]?.length ?? 0), 0)) ?? [];
  const formatRow = (row: readonly string[]) => row.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join('  ');
  printStdout(rows.map((row) => `${formatRow(row).trimEnd()}\n`).join(''));
}

export const runRunsListCommand = (file: string | undefined, { json }: RunsFlags): Promise<number> =>
  withStoredRuns(file, async (store) => {
    const runs = await store.list();
    if (json) return printJson(runs);
    if (runs.length === 0) return printStderr('This crew has no runs.');
    const rows = runs.map((run) => [run.runId, formatStatus(run), formatTime(run.startedAt), formatText(run.input)]);
    printTable([['RUN', 'STATUS', 'STARTED', 'INPUT'], ...rows]);
  });

export const runRunsShowCommand = (id: string, file: string | undefined, { json }: RunsFlags): Promise<number> =>
  withStoredRuns(file, async (store) => {
    const run = await store.get(id);
    if (json) return printJson(run);
    const fields = [
      ['Run', run.runId],
      ['Status', formatStatus(run)],
      ['Started', formatTime(run.startedAt)],
      ['Updated', formatTime(run.updatedAt)],
      ['Task', formatText(run.input)],
      ...Object.entries(run.inputs ?? {}).map(([name, value]) => [`Input ${formatText(name)}`, formatText(value)]),
      ['Error', formatText(run.error)],
    ];
    printTable(fields.filter(([, value]) => value));
    const rows = Object.entries(run.checkpoints).map(([key, { status, output }]) => [
      formatText(key),
      status,
      formatText(output),
    ]);
    printStdout('\n');
    printTable([['NODE', 'STATUS', 'OUTPUT'], ...rows]);
    const resumeCommand = formatRunCommand(file, {}, { run: run.runId });
    for (const approval of run.approvals) printStdout(`\n${formatApprovalCommands(approval, resumeCommand)}\n`);
  });

export const runRunsDeleteCommand = (id: string, file: string | undefined): Promise<number> =>
  withStoredRuns(file, async (store) => printStderr(`Deleted run ${await store.delete(id)}.`));

export const runApprovalsCommand = (file: string | undefined, { json }: RunsFlags): Promise<number> =>
  withStoredRuns(file, async (store) => {
    const approvals = await store.listApprovals();
    if (json) return printJson(approvals);
    if (approvals.length === 0) return printStderr('Nothing waits for approval.');
    const sections = approvals.map((approval) =>
      formatApprovalCommands(approval, formatRunCommand(file, {}, { run: approval.runId })),
    );
    printStdout(`${sections.join('\n\n')}\n`);
  });

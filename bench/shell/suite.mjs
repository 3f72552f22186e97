import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempDisposableSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { formatMs, formatTable, getPercentile } from '../harness/figures.mjs';
import { importKeelson } from '../harness/keelson.mjs';

const FILES_PER_DIRECTORY = 10;
const WORKLOADS = [
  { name: '100 files', fileCount: 100, protectedCount: 1 },
  { name: '10,000 files', fileCount: 10_000, protectedCount: 10 },
  { name: '100,000 files', fileCount: 100_000, protectedCount: 10 },
  { name: '10,000 files, 200 of them protected', fileCount: 10_000, protectedCount: 200 },
];

/** Creates a Git repository, in which the first `protectedCount` directories have a `.env`. */
function createProject(root, { fileCount, protectedCount }) {
  for (let index = 0; index < fileCount / FILES_PER_DIRECTORY; index++) {
    const directory = join(root, `package-${index % 20}`, `module-${index % 500}`, `part-${index}`);
    mkdirSync(directory, { recursive: true });
    for (let file = 0; file < FILES_PER_DIRECTORY; file++)
      writeFileSync(join(directory, file === 0 && index < protectedCount ? '.env' : `source-${index}-${file}.ts`), '');
  }
  execFileSync('git', ['init', '--quiet', root]);
}

/** Returns a function that times one turn of a session, in which the model runs `echo`. */
async function createTurnTimer(options, cwd) {
  const [{ Agent }, { scripted }, { shellTool }] = await Promise.all(['index', 'testing', 'tools'].map(importKeelson));
  const responses = [{ toolCalls: [{ name: 'shell', arguments: { command: 'echo done' } }] }, 'Done.'];
  const provider = scripted(Array(100).fill(responses).flat());
  const session = Agent.builder()
    .provider(provider)
    .tool(shellTool(options))
    .workingDirectory(cwd)
    .build()
    .session('s');
  return async () => {
    const startedAt = performance.now();
    const { messages } = await session.say('Go.');
    assert.equal(messages.at(-2).content, 'done\n[exit code 0]');
    return performance.now() - startedAt;
  };
}

export default {
  title: 'Shell',
  async createReport({ workload: workloads = [], quick }) {
    const selected = WORKLOADS.filter(
      ({ name }) => workloads.length === 0 || workloads.some((text) => name.includes(text)),
    );
    if (selected.length === 0) return '';
    using directory = mkdtempDisposableSync(join(tmpdir(), 'keelson-bench-'));
    const startupMs = await (await createTurnTimer({ sandbox: true }, directory.path))();
    const rows = [];
    for (const [index, workload] of selected.entries()) {
      const cwd = join(directory.path, String(index));
      createProject(cwd, workload);
      const timePlain = await createTurnTimer({ needsApproval: false }, cwd);
      const timeSandboxed = await createTurnTimer({ sandbox: true }, cwd);
      const firstMs = await timeSandboxed();
      const samples = [];
      for (let round = 0; round < (quick ? 5 : 15); round++) samples.push([await timePlain(), await timeSandboxed()]);
      const [plainMs, sandboxedMs] = [0, 1].map((column) =>
        getPercentile(
          samples.map((sample) => sample[column]),
          0.5,
        ),
      );
      const times = [plainMs, sandboxedMs, sandboxedMs - plainMs].map(formatMs);
      rows.push([workload.name, ...times, (sandboxedMs / plainMs).toFixed(1), formatMs(firstMs)]);
    }
    const header = ['Working directory', 'No sandbox', 'Sandbox', 'Added', 'Ratio', 'First command there'];
    return `${formatTable(header, rows)}\n\nThe first sandboxed command of the process took ${formatMs(startupMs)}.`;
  },
};

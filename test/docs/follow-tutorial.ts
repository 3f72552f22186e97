import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findFreePort } from '../support/programs.ts';
import { listCodeBlocks, readPage } from './markdown.ts';
import { startModelServer } from './model-server.ts';
import { createIsolatedEnvironment } from './project.ts';

export const TUTORIAL_PAGE = 'docs/tutorial.md';

/** In the output that the page shows, `…` stands for any text. */
const toOutputPattern = (text) => new RegExp(`^${text.trim().split('…').map(RegExp.escape).join('.*')}$`, 's');

/** Runs a command until it exits or, if it `keepsRunning`, until its output matches `pattern`. Returns the output. */
async function runCommand({ code, keepsRunning }, pattern, options, resources) {
  const child = spawn('bash', ['-ec', `exec 2>&1\n${code}`], { ...options, detached: true, stdio: 'pipe' });
  child.stdin.end();
  const closed = once(child, 'close');
  resources.defer(async () => {
    if (child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
    await closed;
  });
  const ready = Promise.withResolvers();
  let output = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => {
    output += chunk;
    if (keepsRunning && output.endsWith('\n') && pattern.test(output.trim())) ready.resolve([0]);
  });
  const [exitCode] = await Promise.race([closed, ready.promise]);
  assert.equal(exitCode, 0, `${code}exited with code ${exitCode}:\n${output}`);
  assert.match(output.trim(), pattern);
  return output;
}

function applyDiff(directory, diff) {
  const [path, removedLine, addedLine] = /^--- (.+)\n-(.+)\n\+(.+)\n$/.exec(diff).slice(1);
  const text = readFileSync(join(directory, path), 'utf8');
  assert.ok(text.includes(removedLine), `${path} has no line "${removedLine}".`);
  writeFileSync(join(directory, path), text.replace(removedLine, addedLine));
}

async function checkStudioInbox(output) {
  const address = new URL(/http:\S+/.exec(output)[0]);
  const { items } = await (await fetch(`${address.origin}/${address.searchParams.get('token')}/api/inbox`)).json();
  assert.equal(items.length, 1);
  assert.match(JSON.stringify(items[0]), /"name":"refund".*"orderId":"1002"/);
}

/**
 * Follows the tutorial in `directory`, where its dependencies must be installed: writes each file, applies each diff, and
 * runs each command, whose output must match the `text` block after it. Servers listen on free ports instead of the page's.
 */
export async function followTutorial(directory, variables) {
  await using resources = new AsyncDisposableStack();
  const model = resources.use(await startModelServer());
  const options = { cwd: directory, env: createIsolatedEnvironment(model.url, [], variables) };
  const text = readPage(TUTORIAL_PAGE).replaceAll('3000', await findFreePort());
  const blocks = listCodeBlocks(text.replace(/^npx keelson studio.*/m, '$& --port 0').replaceAll(':4848/', ':…/'));
  for (const [index, block] of blocks.entries()) {
    const { language, code, fileName, exemptionReason } = block;
    if (language === 'text' || exemptionReason) continue;
    if (language === 'ts') writeFileSync(join(directory, fileName), code);
    else if (language === 'diff') applyDiff(directory, code);
    else {
      const expectedOutput = blocks[index + 1]?.language === 'text' ? blocks[index + 1].code : '…';
      const output = await runCommand(block, toOutputPattern(expectedOutput), options, resources);
      if (code.includes('keelson studio')) await checkStudioInbox(output);
    }
  }
}

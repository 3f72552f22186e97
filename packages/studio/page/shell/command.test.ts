import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { chromiumPath, getButton, getLink, sendMessage, useBrowser, waitForText } from '../test/browser.ts';

const ROOT = resolve(import.meta.dirname, '../../../..');
const openPage = useBrowser();

const formatModule = (reply) => `import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
export const helper = Agent.builder().name('helper').provider(scripted(() => '${reply}')).system('${reply}').build();`;

async function startCommand(source) {
  const directory = mkdtempSync(join(tmpdir(), 'keelson-studio-page-'));
  mkdirSync(join(directory, 'node_modules'));
  symlinkSync(ROOT, join(directory, 'node_modules/keelson'));
  const writeModule = (text) => writeFileSync(join(directory, 'agents.mjs'), text);
  writeModule(source);
  const args = [
    '--conditions=keelson-source',
    join(ROOT, 'packages/cli/src/cli.ts'),
    'studio',
    'agents.mjs',
    '--port',
    '0',
  ];
  const child = spawn(process.execPath, args, { cwd: directory, stdio: ['ignore', 'pipe', 'ignore'] });
  const exit = once(child, 'exit');
  onTestFinished(async () => {
    child.kill();
    await exit;
    rmSync(directory, { recursive: true });
  });
  for await (const line of createInterface(child.stdout))
    if (line.startsWith('http')) return { url: line, directory, writeModule };
  throw new Error('keelson studio exited without printing its address.');
}

test.skipIf(!chromiumPath)(
  'keelson studio: the page follows a failed and a successful reload, and saves a test',
  async () => {
    const { url, directory, writeModule } = await startCommand(formatModule('First version'));
    const page = await openPage(url);
    await waitForText(page, 'First version');
    writeModule('throw new Error("Broken module");');
    await waitForText(page.getByRole('alert'), 'Broken module');
    writeModule(formatModule('Second version'));
    await waitForText(page, 'Second version');
    expect(await page.getByRole('alert').count()).toBe(0);

    await sendMessage(page, 'Hello');
    await waitForText(page.locator('.markdown'), 'Second version');
    await getLink(page, 'Inspect').click();
    const download = page.waitForEvent('download');
    await getLink(page, 'Export').click();
    expect(await (await download).failure()).toBeNull();
    await getButton(page, 'Save as a test').click();
    await getButton(page, 'Save').click();
    await waitForText(page.getByRole('dialog'), 'node --test test/hello.test.mjs');
    expect(existsSync(join(directory, 'test/hello.recording.json'))).toBe(true);
  },
);

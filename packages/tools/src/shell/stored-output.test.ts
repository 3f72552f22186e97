import { readdirSync, readlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { redact } from 'keelson/steering';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createShell, getJobId } from '../../test/shell.ts';
import { createTempDirectory } from '../../test/support.ts';

const OPTIONS = { needsApproval: false, maxOutputChars: 200 };

/** Follows the continuation offsets from 0, and joins the pages. */
async function readAllPages(getContent, job_id) {
  let text = '';
  for (let offset = 0; ; ) {
    const content = await getContent({ job_id, offset });
    const [, page, from, to, end] = /^(.*)\n\[bytes (\d+) to (\d+) of (\d+)/s.exec(content);
    expect(Number(from)).toBe(offset);
    text += Buffer.byteLength(page) < to - from ? `${page}\n` : page;
    if (to === end) return text;
    offset = Number(to);
  }
}

test('a truncated result names the offset at which the omitted text starts', async () => {
  const { getContent } = createShell(OPTIONS);
  const content = await getContent('seq 1000 200000');
  const [, job_id, offset] =
    /\n1019\n\n\[truncated.*\]\n\[to read them, call with job_id "(\w+)" and offset (\d+)\]/.exec(content);
  expect(await getContent({ job_id, offset: Number(offset) })).toMatch(
    /^1020\n.*\n1059\n\[bytes 100 to 300 of 1285007: continue with offset 300\]$/s,
  );
  expect(await getContent({ job_id, offset: 1_284_995 })).toBe(
    '199999\n200000\n[bytes 1284993 to 1285007 of 1285007]\n[exit code 0]',
  );
  expect(await getContent({ job_id, offset: 2_000_000 })).toContain('past the end');
  expect(await getContent({ job_id, offset: 0 }, 'other')).toContain('There is no job');
});

test('the pages of any text join to that text', async () => {
  const { getContent, cwd } = createShell({ ...OPTIONS, maxOutputChars: 64 });
  const unit = fc.constantFrom('a', 'word ', 'x\n', '€', '😀', 'b'.repeat(70));
  const property = fc.asyncProperty(fc.string({ unit, minLength: 70, maxLength: 90 }), async (text) => {
    writeFileSync(join(cwd, 'file'), text);
    expect(await readAllPages(getContent, getJobId(await getContent('cat file')))).toBe(text);
  });
  await fc.assert(property, { numRuns: 10, seed: 19 });
});

test('result guards see a whole secret at every offset', async () => {
  const configure = (builder) => builder.guard(redact([/key-\d{12}/]));
  const { getContent } = createShell(OPTIONS, { configure });
  const job_id = getJobId(await getContent(`seq 50; for i in $(seq 20); do echo key-777777777777; done; seq 50`));
  for (let offset = 130; offset < 180; offset += 3) {
    const page = await getContent({ job_id, offset });
    expect(page).toContain('[redacted]');
    expect(page).not.toMatch(/^7{2,}$|key-/m);
  }
});

test('a read of more than a page returns its end, and the offset of the rest', async () => {
  const { getContent } = createShell(OPTIONS);
  const content = await getContent({ command: 'seq 1000 9999', background: true, timeout_ms: 60_000 });
  expect(content).toMatch(
    /^\[44850 bytes skipped: to read them, call with job_id "\w+" and offset 0\]\n9970\n.*\n9999\n\[exit code 0\]$/s,
  );
});

test.runIf(process.platform === 'linux')(
  'the last 32 MB are kept, in a file that has no name and is closed with its session',
  async () => {
    const listFiles = () =>
      readdirSync('/proc/self/fd').flatMap((fd) => {
        try {
          return readlinkSync(`/proc/self/fd/${fd}`).match(/keelson-output-.*/) ?? [];
        } catch {
          return [];
        }
      });
    const { getContent, agent } = createShell(OPTIONS);
    // 340,000 lines of 100 bytes
    const job_id = getJobId(await getContent(`seq -f '%099g' 0 339999`));
    expect(await getContent({ job_id, offset: 0 })).toMatch(/^\[the output before offset \d+ was discarded\]/);
    for (const line of [5000, 335_544, 339_999]) {
      expect(await getContent({ job_id, offset: line * 100 })).toMatch(new RegExp(`^0{93,95}${line}\n`));
    }
    expect(listFiles()).toEqual([expect.stringContaining('(deleted)')]);
    await agent.session('main').delete();
    expect(listFiles()).toEqual([]);
  },
);

test('a session keeps its most recent outputs', async () => {
  const { getContent } = createShell(OPTIONS);
  const jobIds = [];
  for (let index = 0; index < 18; index++) jobIds.push(getJobId(await getContent('seq 200')));
  expect(await getContent({ job_id: jobIds[0], offset: 0 })).toContain('There is no job');
  expect(await getContent({ job_id: jobIds[1], offset: 0 })).toMatch(/^1\n2\n/);
});

test('without a temporary directory, the command completes and a read says what was discarded', async () => {
  const { getContent } = createShell(OPTIONS);
  vi.stubEnv('TMPDIR', join(createTempDirectory(), 'missing'));
  onTestFinished(() => vi.unstubAllEnvs());
  const content = await getContent('seq 100000');
  expect(content).toMatch(/100000\n\[exit code 0\]$/);
  expect(await getContent({ job_id: getJobId(content), offset: 0 })).toContain('was discarded');
});

import { spawnSync } from 'node:child_process';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { allowCommands } from 'keelson/steering';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createCallStep, createFixture, expectConfigError } from '../../test/support.ts';

const guard = allowCommands(['npm test', 'git log *', 'ls *', 'export *']);
const getVerdictType = async (command, commandGuard = guard) =>
  (await commandGuard.check({ type: 'tool-call', call: { id: '1', name: 'shell', arguments: { command } } })).type;

test.each([
  'npm test',
  '  npm \t "test"\n',
  'ls',
  'ls src/*.ts ~/notes my\\ file "año 1"',
  `git log --grep='a; $(b) > c' HEAD~2`,
  'ls && npm test || git log | ls; ls',
])('allows %j', async (command) => expect(await getVerdictType(command)).toBe('allow'));

test.each([
  ...['', ' ', '# ls', 'npm', 'npm testx', 'npm test --prefix x', '"npm test"', 'lsof', './ls', 'l?', 'git -c a=b log'],
  ...[
    'ls; other',
    'ls && other',
    'ls | other',
    'ls & ls',
    'ls &',
    'ls |& ls',
    'ls\nls',
    'ls\rother',
    'ls \\\nx',
    'ls \0',
  ],
  ...[
    'ls $(other)',
    'ls `other`',
    'ls "$(other)"',
    'ls "`other`"',
    'ls <(other)',
    'ls $X',
    'ls "$X"',
    'ls $((1))',
    'ls [$(other)]',
  ],
  ...[
    "ls $'a'",
    'ls $"a"',
    'ls $[1]',
    'ls {a,b}',
    'ls @(a)',
    'ls > f',
    '>f ls',
    'ls 2>&1',
    'ls < f',
    'ls <<< a',
    'ls <<E',
  ],
  ...[
    'X=1 ls',
    'X=1',
    'X=1; ls',
    'export X=1',
    '(ls)',
    '{ ls; }',
    '! ls',
    'time ls',
    'ls() { ls; }',
    'if ls; then ls; fi',
  ],
  ...['ls "a', "ls 'a", 'ls &&', 'ls )', 'ls (other', 'ls # other', 'ls $[', 'ls ;; other', undefined, 7],
])('denies %j', async (command) => expect(await getVerdictType(command)).toBe('deny'));

test('a job_id is allowed only without a command', async () => {
  const checkInput = (input) => guard.check({ type: 'tool-call', call: { id: '1', name: 'shell', arguments: input } });
  expect((await checkInput({ job_id: 'a1', stop: true })).type).toBe('allow');
  expect((await checkInput({ job_id: 'a1', command: 'touch file' })).type).toBe('deny');
});

test('on Windows, quoting that cmd.exe would not honor is denied', async () => {
  const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('win32');
  onTestFinished(() => platform.mockRestore());
  expect([await getVerdictType(`ls 'a & other'`), await getVerdictType('ls "a & b"')]).toEqual(['deny', 'allow']);
});

test('very long and very deep lines get a verdict', async () => {
  expect(await getVerdictType(`${'ls a && '.repeat(4000)}ls`)).toBe('allow');
  expect(await getVerdictType(`ls ${'$('.repeat(8000)}`)).toBe('deny');
});

test.each(['sh', 'bash'])('for any allowed line, %s runs only listed commands and writes no file', async (shell) => {
  const cwd = mkdtempSync(join(tmpdir(), 'keelson-commands-'));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const fragments = [
    ...` ;|&"'\\#$\`(){}[]<>*!=~\t`,
    ' ',
    ' ',
    'good',
    'good ',
    'unlisted',
    ' unlisted ',
    ';unlisted',
    '$(unlisted)',
    '&&',
  ];
  const onlyGood = allowCommands(['good *']);
  const allowed = [];
  for (const parts of await fc.sample(fc.array(fc.constantFrom(...fragments), { maxLength: 8 }), { numRuns: 30_000 })) {
    const line = `good ${parts.join('')}`;
    if ((await getVerdictType(line, onlyGood)) === 'allow') allowed.push(line);
  }
  expect(allowed.length).toBeGreaterThan(1000);
  const input = `PATH=; good() { :; }; while IFS= read -r line; do eval "$line" </dev/null; done; echo end`;
  const { stdout, stderr } = spawnSync(shell, ['-c', input], {
    cwd,
    input: `${allowed.join('\n')}\n`,
    encoding: 'utf8',
  });
  expect({ stdout, stderr, files: readdirSync(cwd) }).toEqual({ stdout: 'end\n', stderr: '', files: [] });
});

test('in a run: other tools pass, and a denied command is not stored', async () => {
  const { builder, executedTools } = createFixture(
    [createCallStep(['shell', { command: 'unlisted-word' }], 'other'), 'done'],
    {
      shell: {},
      other: {},
    },
  );
  const { messages } = await builder.guard(guard).build().execute('go');
  expect(executedTools).toEqual(['other']);
  expect(JSON.stringify(messages)).toContain('`npm test`');
  expect(JSON.stringify(messages)).not.toContain('unlisted-word');
});

test('otherwise: ask suspends only unlisted commands', async () => {
  const { builder, executedTools } = createFixture(
    [createCallStep(['run', { command: 'ls' }], ['run', { command: 'ls > f' }]), 'done'],
    {
      run: {},
    },
  );
  const session = builder
    .guard(allowCommands(['ls'], { otherwise: 'ask', tools: ['run'] }))
    .build()
    .session('s');
  const { approvals } = await session.say('go');
  expect([executedTools.length, approvals.length]).toEqual([1, 1]);
  await session.approve(approvals[0].id);
  expect(executedTools).toHaveLength(2);
});

test.each(['', '*', 'git * log', 'ls*', 'a && b', 'echo "a"', /ls/])('rejects the rule %j', (rule) =>
  expect(() => allowCommands([rule])).toThrow(expectConfigError('literal words')),
);

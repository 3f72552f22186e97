import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../workflow/test/crew.ts';
import { startModelServer } from '../../workflow/test/model-server.ts';
import { formatCrewFile, runCli } from '../test/command.ts';
import { parseInputFlags } from './input-flags.ts';
import { TEMPLATES } from './templates/templates.ts';

test('init writes a template that runs at once, validates and is drawn, and a finished run is not passed off as new', async () => {
  const cwd = createTempDirectory();
  expect((await runCli(['init', 'crew', '--template'], { cwd })).stderr).toContain('keelson run crew/agents.yaml');
  const runOnCrew = (command, ...args) => runCli([command, 'crew/agents.yaml', ...args], { cwd });
  const [run, validation, graph, secondInit] = await Promise.all([
    runOnCrew('run', '--set', 'topic=tea', '--json'),
    runOnCrew('validate'),
    runOnCrew('graph'),
    runCli(['init', 'crew', '--template', 'steps'], { cwd }),
  ]);
  const { output, outputs } = JSON.parse(run.stdout);
  expect([outputs.researcher.length, outputs.critic.approved]).toEqual([3, true]);
  expect(output).toMatch(/^# A briefing on tea\n.*Recommendation/s);
  expect(validation.stdout).toContain('critic: repeats from writer, at most 3 times');
  expect(graph.stdout).toMatch(
    /for each outputs.planner.questions.*planner --> researcher.*critic -\.->\|"repeat until .*"\| writer/s,
  );
  expect([secondInit.code, existsSync(join(cwd, 'crew/functions.mjs'))]).toEqual([2, false]);

  const resumed = await runOnCrew('run', '--resume', '-o', 'out/brief.md');
  expect(resumed).toMatchObject({ code: 0, stdout: '', stderr: expect.stringContaining('had already finished') });
  expect(readFileSync(join(cwd, 'out/brief.md'), 'utf8')).toBe(output);
});

test.each([
  ['triage', /billing team/],
  ['publish', /announcement of a faster search/],
  ['steps', /^\{"lines":\d+\}$/],
])('the template %s runs', async (name, expected) => {
  const result = await runCli(['run'], { cwd: createTempDirectory(TEMPLATES.get(name)) });
  expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(expected) });
});

test('a gate is listed, rejected with a reason that feeds its loop, and approved; the run is shown and deleted', async () => {
  const cwd = createTempDirectory(TEMPLATES.get('publish'));
  const runJson = async (...args) => JSON.parse((await runCli([...args, '--json'], { cwd })).stdout);
  const first = await runCli(['run', '--set', 'review=yes', '-o', 'out.md'], { cwd });
  expect(first).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('review needs approval:\n  | Publish this?'),
  });
  expect(existsSync(join(cwd, 'out.md'))).toBe(false);
  const [{ id, runId }] = await runJson('approvals');
  const second = await runCli(['run', '--reject', id, '--reason', 'Name the price'], { cwd });
  expect(second.stderr).toMatch(
    /Reused: writer \(earlier iterations\)\.\nWaiting for approval: review\..*revised for: Name the price/s,
  );
  const [, secondId] = /--approve (\S+)/.exec(second.stderr);
  expect((await runCli(['run', '--approve', secondId], { cwd })).code).toBe(0);
  expect(readFileSync(join(cwd, 'announcement.md'), 'utf8')).toContain('Name the price');

  const [list, run] = await Promise.all([
    runCli(['runs', 'list'], { cwd }),
    runJson('runs', 'show', runId.slice(0, 8)),
  ]);
  expect(list.stdout).toMatch(new RegExp(`${runId} +done`));
  expect(run).toMatchObject({
    inputs: { review: true },
    approvals: [],
    checkpoints: { review: { output: { approved: false } }, 'writer#2': { status: 'done' } },
  });
  expect((await runCli(['runs', 'delete', runId], { cwd })).code).toBe(0);
  const { DatabaseSync } = await import('node:sqlite');
  using database = new DatabaseSync(join(cwd, '.keelson/runs.db'));
  const tables = database.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").all();
  expect(JSON.stringify(tables.map(({ name }) => database.prepare(`SELECT * FROM ${name}`).all()))).not.toContain(
    runId,
  );
});

test('a file that names no model runs with --model, and is inspected without one', async () => {
  const server = await startModelServer();
  const cwd = createTempDirectory({
    'agents.yaml': `agents: [{ id: writer, role: writer }]
steps:
  - { id: review, depends: [writer], approval: Go?, repeat: { from: writer, max_iterations: 3 } }
  - { id: publish, depends: [review], run: 'true' }`,
  });
  const modelFlags = ['--model', 'ollama/m', '--base-url', server.url];
  expect((await runCli(['run', ...modelFlags], { cwd })).code).toBe(3);
  const commands = [['approvals', '--json'], ['runs', 'list'], ['graph'], ['validate', ...modelFlags], ['validate']];
  const results = await Promise.all(commands.map((args) => runCli(args, { cwd })));
  expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 2]);
  expect(results[4].stderr).toContain('pass --model');

  const { stderr } = await runCli(['run', '--reject', JSON.parse(results[0].stdout)[0].id, ...modelFlags], { cwd });
  expect(stderr).toContain('[review] repeats from writer');
  expect(server.requests[1].messages[1].content).toMatch(/Feedback from review\n\nRejected, with no reason given\.$/);
});

test('a rejected gate fails the run, and the summary says that resuming keeps the rejection', async () => {
  const cwd = createTempDirectory({ 'agents.yaml': 'steps: [{ id: review, approval: Go? }]' });
  const [, id] = /--reject (\S+)/.exec((await runCli(['run'], { cwd })).stderr);
  const result = await runCli(['run', '--reject', id], { cwd });
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining('The rejection is stored') });
});

test('--output does not overwrite a file that defines the crew', async () => {
  const cwd = createTempDirectory(TEMPLATES.get('steps'));
  const result = await runCli(['run', '-o', 'agents.yaml'], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining('would overwrite agents.yaml') });
});

test('piped text follows --input', async () => {
  const server = await startModelServer();
  const cwd = createTempDirectory({ 'agents.yaml': formatCrewFile(server.url, 'agents: [{ id: a, role: writer }]') });
  await runCli(['run', '-i', 'Summarize'], { cwd, stdin: 'The document' });
  expect(server.requests[0].messages[1].content).toBe('Summarize\n\nThe document');
});

test('chat reports a call to a tool without execute as a failure', async () => {
  const server = await startModelServer(() => ({ name: 'ask', input: {} }));
  const cwd = createTempDirectory({
    'agents.yaml': formatCrewFile(server.url, 'plugins: [p.mjs]\nagents: [{ id: a, role: writer, tools: [ask] }]'),
    'p.mjs': "export const tools = [{ name: 'ask', description: 'Asks', inputSchema: { type: 'object' } }];",
  });
  const { code, stderr } = await runCli(['chat'], { cwd, stdin: 'Hello\n' });
  expect([code, stderr]).toEqual([1, expect.stringContaining('[ask] needs a result for {}\n[not answered]')]);
});

const LIST = { type: 'array', items: { type: 'string' } };

test('--set shows the syntax of a list if the value is not JSON', async () => {
  await expect(parseInputFlags(['x=a,b'], { x: LIST })).rejects.toThrow(`x='["a", "b"]'`);
});

test.each([
  [{ type: 'string' }, 'x=007', '007'],
  [{ type: 'string' }, 'x=@@handle', '@handle'],
  [{ type: 'string' }, 'x=a=b', 'a=b'],
  [{ type: 'integer' }, 'x=3', 3],
  [{ default: 1.5 }, 'x=2.5', 2.5],
  [{ type: 'boolean' }, 'x=False', false],
  [{ enum: ['auto', 2] }, 'x=2', 2],
  [{ enum: [2, '2'] }, 'x=2', '2'],
  [LIST, 'x=["a"]', ['a']],
])('--set with the schema %j reads %s', async (schema, flag, expected) => {
  expect(await parseInputFlags([flag], { x: schema })).toEqual({ x: expected });
});

test.each([
  [{ type: 'string' }, 'a.txt', Buffer.from('\ufeffcafé\r\nthé', 'utf16le'), 'café\nthé'],
  [{ type: 'integer' }, 'a.txt', '\ufeff42\r\n', 42],
  [LIST, 'a.txt', '\ufeffone \r\n\r\n2\r\n', ['one', '2']],
  [LIST, 'a.json', '\ufeff[\r\n  "a", // first\r\n]', ['a']],
  [LIST, 'a.yaml', '- a\r\n- b\r\n', ['a', 'b']],
  [{ type: 'array' }, 'a.jsonl', '{"a":1}\r\n{"a":2}\r\n', [{ a: 1 }, { a: 2 }]],
  [{ type: 'string' }, 'a.txt', Buffer.from('café', 'latin1'), /not UTF-8/],
  [LIST, 'a.json', '["a"\n"b"]', /a.json:2:1: Invalid JSON/],
  [LIST, 'a.json', '\n', /the file is empty/],
  [LIST, 'a.csv', 'name\na', /is a table/],
])('--set with the schema %j reads the file %s', async (schema, name, content, expected) => {
  const path = join(createTempDirectory(), name);
  writeFileSync(path, content);
  const values = parseInputFlags([`x=@${path}`], { x: schema });
  if (expected instanceof RegExp) await expect(values).rejects.toThrow(expected);
  else expect(await values).toEqual({ x: expected });
});

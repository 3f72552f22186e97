import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { Agent } from 'keelson';
import { sqlite } from 'keelson/memory/sqlite';
import { scripted } from 'keelson/testing';
import { fileTools } from 'keelson/tools';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createTempDirectory } from '../../../tools/test/support.ts';
import { startModelServer } from '../../../workflow/test/model-server.ts';
import { formatCrewFile, ROOT_DIRECTORY, runCli } from '../../test/command.ts';
import { startInTmux, tmuxPath } from '../../test/tmux.ts';

const CREW_YAML = `tools: [{ name: edit_file, approval: true }]
agents: [{ id: a, role: executor, tools: [read_file, write_file, edit_file, book, sign_in, release] }]`;
const CHAT_ARGUMENTS = ['chat', '--plugin', join(ROOT_DIRECTORY, 'packages/cli/test/chat-tools.mjs')];
const APPROVAL_PROMPT = 'Allow it? [y/N/a reason to refuse]';
const CALLS = {
  read: { name: 'read_file', input: { path: 'app.js' } },
  edit: { name: 'edit_file', input: { path: 'app.js', old_text: 'total', new_text: 'sum\u202e', replace_all: true } },
  write: { name: 'write_file', input: { path: 'app.js', content: 'let total = 1;\n' } },
  ask: { name: 'ask_user', input: { question: 'Which database?', options: ['PostgreSQL', 'SQLite'] } },
  book: { name: 'book', input: {} },
  sign_in: { name: 'sign_in', input: {} },
  release: { name: 'release', input: { prompt: 'Go' } },
  skill: { name: 'load_skill', input: { name: 'refunds' } },
};

/** The model makes the call that a message names, and otherwise repeats the last message. */
function replyToMessage({ messages }) {
  const { role, content } = messages.at(-1);
  return (role === 'user' && CALLS[content]) || `Got: ${content}`;
}

async function createProject(files = {}, reply = replyToMessage) {
  const { url, requests } = await startModelServer(reply);
  const cwd = createTempDirectory({
    'agents.yaml': formatCrewFile(url, CREW_YAML),
    'app.js': 'let total = 0;\n',
    ...files,
  });
  return {
    cwd,
    requests,
    pipeLines: (lines, ...args) => runCli([...CHAT_ARGUMENTS, ...args], { cwd, stdin: lines.join('\n') }),
    async openTerminal(ending = '\n>') {
      const terminal = await startInTmux(CHAT_ARGUMENTS, { cwd });
      await terminal.waitForEnding(ending);
      return terminal;
    },
  };
}

describe('with piped stdin', () => {
  test('/model, /fork and /cost apply to the session, and a path is a message', async () => {
    const { requests, pipeLines } = await createProject();
    const first = await pipeLines(['/help', 'One', '/model openai/other', '/fork', '/tmp is full', '/cost']);
    expect(first).toMatchObject({ code: 0, stdout: 'Got: One\nGot: /tmp is full\n' });
    expect(first.stderr).toMatch(
      /\/fork \[name\].*"default-2".*openai\/m: 15 tokens.*openai\/other: 15 tokens.*Total: 30 tokens/s,
    );
    const second = await pipeLines([
      '/fork default-2',
      '/model other',
      '/model nope/m',
      '/cost now',
      '/cost',
      ' /help me',
    ]);
    expect(second.code).toBe(1);
    expect(second.stderr).toMatch(
      /"default-2" exists.*provider\/id.*Unknown provider.*no argument.\nopenai\/m: 15 tokens[^\n]*\n\[/s,
    );
    expect(requests.map(({ model, messages }) => [model, messages.length])).toEqual([
      ['m', 2],
      ['other', 4],
      ['m', 4],
    ]);
  });

  test('shows short results and diffs, refuses approvals, and loads skills', async () => {
    const { pipeLines } = await createProject({
      'app.js': `let total = 0;\n${Array.from({ length: 9 }, (_, index) => `// ${index}\n`).join('')}`,
      '.agents/skills/refunds/SKILL.md': '---\nname: refunds\ndescription: Refunds\n---\nCheck the date.',
    });
    const { code, stdout, stderr } = await pipeLines(['read', 'edit', 'write', 'skill']);
    expect(code).toBe(0);
    expect(stderr).toContain(
      '[read_file] app.js\n  │ let total = 0;\n  │ // 0\n  │ // 1\n  … 5 more lines\n  │ // 7\n  │ // 8\n',
    );
    expect(stderr).toContain('[write_file] app.js (+1 -10)\n  @@ line 1\n  -let total = 0;\n');
    expect(stdout).toMatch(/no terminal to ask at.*Got: Check the date/s);
  });

  test('/continue finishes a turn that failed', async () => {
    const statuses = [400];
    const { pipeLines } = await createProject({}, (body) =>
      statuses.length > 0 ? { status: statuses.pop() } : replyToMessage(body),
    );
    const { stdout, stderr } = await pipeLines(['One', '/continue', '/continue']);
    expect([stdout, stderr]).toEqual(['Got: One\n', expect.stringMatching(/HTTP 400.*no unfinished turn/s)]);
  });
});

describe.skipIf(!tmuxPath)('at a terminal', () => {
  test('shows a diff before an edit is approved, and sends the reason of a refusal', async () => {
    const { cwd, openTerminal } = await createProject();
    const terminal = await openTerminal();
    expect(await terminal.submitLine('edit', APPROVAL_PROMPT)).toContain(
      'assistant wants to change app.js (+1 -1)\n  @@ line 1\n  -let total = 0;\n  +let sum\\u202e = 0;\n',
    );
    await terminal.submitLine(
      'Keep the name',
      'Got: Not run: the approval was rejected: Keep the name\n[30 tokens]\n>',
    );
    expect(readFileSync(join(cwd, 'app.js'), 'utf8')).toBe('let total = 0;\n');
    await terminal.submitLine('edit', APPROVAL_PROMPT);
    await terminal.submitLine('y', 'Got: Edited app.js at line 1.\n[30 tokens]\n>');
    expect(readFileSync(join(cwd, 'app.js'), 'utf8')).toBe('let sum\u202e = 0;\n');
  });

  test('a question stays open after Ctrl-C, and is asked again by the next process', async () => {
    const { openTerminal } = await createProject();
    const first = await openTerminal();
    expect(await first.submitLine('ask', 'Answer:')).toContain('  | Which database?\n  1. PostgreSQL\n  2. SQLite\n');
    await first.pressKey('C-c');
    await first.waitForEnding('/continue asks again.\n>');
    await first.submitLine('/exit', 'exit code 0');
    const second = await openTerminal('Answer:');
    await second.submitLine('2', 'Got: SQLite\n[15 tokens]\n>');
  });

  test('decides an approval that another process stored, and one inside a sub-agent', async () => {
    const { cwd, openTerminal, pipeLines } = await createProject();
    await pipeLines(['Hello']);
    const memory = sqlite(join(cwd, '.keelson/runs.db'));
    onTestFinished(() => memory.close());
    const agent = Agent.builder()
      .provider(scripted([{ toolCalls: [{ name: 'write_file', arguments: CALLS.write.input }] }]))
      .tools(fileTools({ needsApproval: true }))
      .memory(memory)
      .build();
    await agent.session((await agent.sessions()).sessions[0].id).say('Change it');
    expect(await pipeLines(['Later'])).toMatchObject({ code: 0, stdout: 'Got: Later\n' });
    const terminal = await openTerminal(`  +let total = 1;\n${APPROVAL_PROMPT}`);
    await terminal.submitLine('y', ' tokens]\n>');
    expect(readFileSync(join(cwd, 'app.js'), 'utf8')).toBe('let total = 1;\n');
    await terminal.submitLine('release', `releaser wants to call deploy with {}\n${APPROVAL_PROMPT}`);
    expect(await terminal.submitLine('y', ' tokens]\n>')).toContain('[release] Go\n  │ Live\n');
  });

  test('fills in a form, asking again for an invalid field, and confirms or declines a URL', async () => {
    const { openTerminal, requests } = await createProject();
    const terminal = await openTerminal();
    await terminal.submitLine('book', 'Email (email):');
    await terminal.submitLine('nobody', 'email must match format "email"\nEmail (email):');
    await terminal.submitLine('a@example.com\r\r0\r2\r\r2, bag\rn\redit\r\r3\rfish\r\r\r', '[15 tokens]\n>');
    expect(JSON.parse(requests.at(-1).messages.at(-1).content)).toEqual({
      email: 'a@example.com',
      seats: 3,
      meal: 'f',
      extras: ['wifi', 'bag'],
      window: false,
    });
    expect(await terminal.submitLine('sign_in', 'finished.')).toContain('\nhttp://127.0.0.1/authorize?state=1\n');
    await terminal.submitLine('', 'Got: true\n[15 tokens]\n>');
    await terminal.submitLine('sign_in', 'finished.');
    await terminal.submitLine('/skip', 'Got: The user declined to answer.\n[15 tokens]\n>');
    await terminal.pressKey('Up');
    await terminal.waitForEnding('\n> sign_in');
  });

  test('a message that is typed during a turn steers it, and a command waits', async () => {
    const release = Promise.withResolvers();
    const { openTerminal, requests } = await createProject({}, async (body) =>
      release.promise.then(() => replyToMessage(body)),
    );
    const terminal = await openTerminal();
    await terminal.typeText('edit\r');
    await vi.waitUntil(() => requests.length, 30_000);
    await terminal.submitLine('Be brief\r/model', '> /model\nThinking… Type to steer, Ctrl-C to stop.');
    release.resolve();
    await terminal.waitForEnding(APPROVAL_PROMPT);
    const screen = await terminal.submitLine('n', '[30 tokens]\nThe model is openai/m.\n>');
    expect(screen.match(/Got: .*/g)).toEqual(['Got: Be brief']);
    expect(requests.map(({ messages }) => messages.map(({ role }) => role).join())).toEqual([
      'system,user',
      'system,user,assistant,tool,user',
    ]);
  });

  test('streamed text stays above a draft that wraps, and Ctrl-C stops the reply, clears the line, then exits', async () => {
    const server = createServer().listen(0, '127.0.0.1');
    await once(server, 'listening');
    onTestFinished(() => server.close().closeAllConnections());
    const args = ['chat', '--model', 'openai/m', '--base-url', `http://127.0.0.1:${server.address().port}/v1`];
    const terminal = await startInTmux(args, { cwd: createTempDirectory(), width: 20 });
    await terminal.waitForEnding('\n>');
    const [[, response]] = await Promise.all([once(server, 'request'), terminal.typeText('Go\r')]);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    const sendText = (content) =>
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`);
    sendText('One');
    await terminal.waitForEnding('> Go\nOne');
    await terminal.typeText('a draft that needs2 rows');
    const draft = '> a draft that needs\n2 rows';
    await terminal.waitForEnding(`> Go\nOne\n${draft}`);
    sendText('Two\nThree');
    await terminal.waitForEnding(`> Go\nOne\nTwo\n${draft}`);
    await terminal.pressKey('C-c');
    expect(await terminal.waitForEnding(` tokens]\n${draft}`)).toContain('> Go\nOne\nTwo\nThree\n[stopped]\n');
    await terminal.pressKey('C-c');
    await terminal.waitForEnding(' tokens]\n>');
    await terminal.pressKey('C-c');
    await terminal.waitForEnding(' tokens]\nexit code 0');
  });

  test('control sequences from a file or a model do not reach the terminal', async () => {
    const { openTerminal } = await createProject({ 'app.js': 'a\x1b[2J\x1b[Hb\rc\b\x9b2Jd\x1b]0;title\x07e' });
    const terminal = await openTerminal();
    await terminal.submitLine('read', '> read\n[read_file] app.js\n  │ abcde\nGot: abcde\n[30 tokens]\n>');
    await terminal.submitLine('/modle', 'Did you mean "/model"? To send it as a message, start with a space.\n>');
  });
});

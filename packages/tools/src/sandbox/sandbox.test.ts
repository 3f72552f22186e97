import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { captureCommand, shellTool } from 'keelson/tools';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { createShell, getJobId, spawnApplication } from '../../test/shell.ts';
import { createTempDirectory, expectError, startServer } from '../../test/support.ts';

const GIT_IDENTITY = '[user]\nname = Test\nemail = test@example.invalid\n';
const createSandbox = (sandbox = true, files = {}) => createShell({ sandbox }, { cwd: createTempDirectory(files) });
const runGit = (cwd, ...args) => execFileSync('git', args, { cwd, encoding: 'utf8', stdio: 'pipe' });
const startTextServer = (text) => startServer((_, response) => response.end(text));
const getHost = ({ port }) => `127.0.0.1:${port}`;

function stubHome(files = {}) {
  const home = createTempDirectory({ '.gitconfig': GIT_IDENTITY, ...files });
  vi.stubEnv('HOME', home);
  return home;
}

beforeEach(() => {
  stubHome();
  for (const name of Object.keys(process.env)) if (/_proxy$/i.test(name)) vi.stubEnv(name, undefined);
});
afterEach(() => vi.unstubAllEnvs());

test.each([
  ['yes', 'sandbox'],
  [{ allowHost: [] }, 'allowHosts'],
  [{ allowWrite: 'out' }, 'allowWrite'],
  [{ allowHosts: ['https://example.com'] }, 'no scheme'],
  [{ allowHosts: ['*'] }, 'is invalid'],
  [{ allowHosts: ['example.com:70000'] }, 'is invalid'],
  [{ denyRead: ['~/*.txt'] }, 'no wildcard'],
  [{ protect: ['*.{a,b}'] }, 'ambiguous'],
])('rejects the option %j', (sandbox, message) => {
  expect(() => shellTool({ sandbox })).toThrow(expectError('invalid_config', message));
});

test('a sandboxed command needs approval only if the application says so', () => {
  expect(shellTool({ sandbox: true }).needsApproval).toBe(false);
  expect(shellTool({ sandbox: true, needsApproval: true }).needsApproval({ command: 'true' })).toBe(true);
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test('writes stay in the working directory and the listed paths', async () => {
    const [outside, listed] = [createTempDirectory(), createTempDirectory()];
    const { getContent, cwd } = createSandbox({ allowWrite: [listed] });
    symlinkSync(outside, join(cwd, 'link'));
    const content = await getContent(`touch inside ${listed}/file ${outside}/file link/file ~/file`);
    expect(content).toMatch(
      /Read-only file system\n\[sandbox: writes are limited to the working directory.*\n\[exit code 1\]$/,
    );
    expect([cwd, listed, outside, process.env.HOME].map((path) => readdirSync(path))).toEqual([
      ['inside', 'link'],
      ['file'],
      [],
      ['.gitconfig'],
    ]);
  });

  test('a listed path inside the working directory grants nothing if it is a link', async () => {
    const outside = createTempDirectory();
    const { call, cwd } = createSandbox({ allowWrite: ['build'] });
    symlinkSync(outside, join(cwd, 'build'));
    expect((await call('touch build/file')).isError).toBe(true);
  });

  test('a command behaves as it does outside', async () => {
    const cwd = createTempDirectory({ '[a] b?/file': '' });
    const options = { sandbox: true, baseDir: '[a] b?', env: { GIVEN: `it's "$x"`, LANG: undefined } };
    const { call, getContent } = createShell(options, { cwd });
    const quotes = `'a' `.repeat(5000);
    const command = `pwd; cat; echo "$GIVEN$LANG!" >/dev/stderr; echo ${quotes} >file; wc -w <file; exit 3`;
    expect(await call(command)).toMatchObject({
      content: `${cwd}/[a] b?\nit's "$x"!\n5000\n[exit code 3]`,
      isError: true,
    });
    expect(await getContent({ command: 'sleep 100', timeout_ms: 100 })).toContain('timed out after 100 ms');
    expect(readdirSync(join(cwd, '[a] b?'))).toEqual(['file']);
  });

  test('protected files are unreadable in the working directory and the home directory', async () => {
    const toFiles = (names, content) => Object.fromEntries(names.map((name) => [name, content]));
    const homeNames = ['.aws/credentials', '.npmrc', 'code/team/app/api/.env', 'dotfiles/keys/work'];
    const home = stubHome({ ...toFiles(homeNames, 'hunter2'), 'notes.txt': 'visible\n' });
    symlinkSync('dotfiles/keys', join(home, '.ssh'));
    const names = ['.env', 'a/b/c/d/e/f/server.KEY', '[x]/tls.pem', '.keelson/store.db', 'data/users.csv'];
    const outside = createTempDirectory({ file: 'hunter2' });
    const { getContent, cwd } = createSandbox(
      { protect: ['*.csv'], denyRead: [outside] },
      { ...toFiles(names, 'hunter2'), '.env.example': 'visible\n', 'ca.pem': '-----BEGIN CERTIFICATE-----\nvisible\n' },
    );
    symlinkSync('.env', join(cwd, 'alias'));
    const paths = [...names, 'alias', `${outside}/file`, ...homeNames.map((name) => join(home, name))];
    const content = await getContent(
      `cat .env.example ca.pem ~/notes.txt '${paths.join("' '")}'; echo changed >.env; mv a moved`,
    );
    expect(content).not.toContain('hunter2');
    expect(content.match(/^visible$/gm)).toHaveLength(3);
    expect(content).toMatch(/\[sandbox: protected files cannot be read.*\.env/);
    for (const name of names) expect(readFileSync(join(cwd, name), 'utf8')).toBe('hunter2');
  });

  test('a file that appears between commands is protected', async () => {
    const { getContent, cwd } = createSandbox(true, { 'a/b/file': '' });
    await getContent('sleep 0.06');
    await getContent('true');
    writeFileSync(join(cwd, 'a/b/.env'), 'hunter2');
    expect(await getContent('cat a/b/.env')).toContain('Permission denied');
  });

  test('allowRead and a negated pattern expose only what they name', async () => {
    const home = stubHome({ '.npmrc': 'home\n', '.netrc': 'hunter2', 'app/.netrc': 'project\n' });
    const sandbox = { allowRead: ['~/.npmrc'], protect: ['!.netrc'] };
    const { getContent } = createShell({ sandbox }, { cwd: join(home, 'app') });
    expect(await getContent('cat ~/.npmrc .netrc ~/.netrc')).toMatch(/^home\nproject\ncat: .*Permission denied/);
  });

  test("the parent's environment is not visible", async () => {
    const env = { ...process.env, HARMLESS_LOOKING: 'hunter2' };
    const input = { command: 'env; cat /proc/*/environ' };
    const application = spawnApplication({ sandbox: true, maxOutputChars: 1_000_000 }, input, {
      cwd: createTempDirectory(),
      env,
    });
    const output = (await application.stdout.toArray()).join('');
    expect(output).toContain('PATH=');
    expect(output).not.toContain('hunter2');
  });

  test('Git can commit, without the credentials in its configuration', async () => {
    const { getContent, cwd } = createSandbox(true, { file: 'text', '.env': 'KEY=1', '.gitignore': '.env' });
    runGit(cwd, 'init');
    runGit(cwd, 'remote', 'add', 'origin', 'https://user:hunter2@example.invalid/repository');
    runGit(cwd, 'config', 'http.extraHeader', 'Authorization: hunter2');
    const content = await getContent(
      'git add -A && git commit -qm first && git checkout -qb config && git remote -v && cat .git/config',
    );
    expect(content).toMatch(/@example.invalid\/repository.*\[exit code 0\]$/s);
    expect(content).not.toContain('hunter2');
    expect(runGit(cwd, 'ls-files')).toBe('.gitignore\nfile\n');
    expect(await getContent('git commit -q --allow-empty -m second')).toContain('[exit code 0]');
    expect(readdirSync(cwd)).toEqual(['.env', '.git', '.gitignore', 'file']);
  });

  test('a note says how to use Git with a protected file that is committed', async () => {
    const { getContent, cwd } = createSandbox(true, { '.npmrc': 'save-exact=true', file: '' });
    runGit(cwd, 'init');
    runGit(cwd, 'add', '.');
    expect(await getContent('echo added >file; git diff')).toMatch(/committed: .npmrc\]\n.*git diff -- . ':!PATH'/);
    expect(await getContent(`git diff -- . ':!.npmrc'`)).toMatch(/\+added\n\[exit code 0\]$/);
    expect((await createShell({ sandbox: { allowRead: ['.npmrc'] } }, { cwd }).call('git diff')).isError).toBe(false);
  });

  test('denyRead hides the home directory around the working directory', async () => {
    const home = stubHome({ 'notes.txt': '', 'app/.env': 'hunter2' });
    const { getContent } = createShell({ sandbox: { denyRead: ['~'] } }, { cwd: join(home, 'app') });
    expect(await getContent('ls -A ~; touch made; cat .env')).toMatch(/^app\ncat: .env: Permission denied/);
    expect(existsSync(join(home, 'app/made'))).toBe(true);
  });

  test('the next command starts a new host if the last one was killed', async () => {
    const { getContent } = createSandbox();
    const [temporaryDirectory] = (await getContent('dirname $TMPDIR')).split('\n');
    const pid = Number(execFileSync('pgrep', ['-P', String(process.pid), '-f', 'sandbox-host']));
    process.kill(pid, 'SIGKILL');
    await vi.waitFor(() => expect(() => process.kill(pid, 0)).toThrow('ESRCH'), { timeout: 30_000 });
    expect(await getContent('touch $TMPDIR/file ~/file')).toMatch(/^touch: [^\n]*Read-only file system\n\[sandbox/);
    await expect.poll(() => existsSync(temporaryDirectory), { timeout: 30_000 }).toBe(false);
  });

  test('files that would run code outside the sandbox are not writable', async () => {
    const files = {
      'scripts/hooks/pre-push': '',
      '.husky/pre-commit': '',
      'app/.vscode/tasks.json': '',
      '.bashrc': '',
      'pinned.txt': '',
    };
    const { getContent, cwd } = createSandbox({ writeProtect: ['pinned.txt'] }, files);
    runGit(cwd, 'init');
    runGit(cwd, 'init', '--template=', 'a/b/c/nested');
    runGit(cwd, 'config', 'core.hooksPath', 'scripts/hooks');
    const gitPaths = ['', 'a/b/c/nested/'].flatMap((path) => [`${path}.git/config`, `${path}.git/hooks/pre-commit`]);
    const paths = [
      ...Object.keys(files),
      ...gitPaths,
      '.mcp.json',
      '.vscode/tasks.json',
      '.claude/settings.json',
      '.git/commondir',
    ];
    const content = await getContent(
      `for path in ${paths.join(' ')}; do mkdir -p $(dirname $path); echo changed >>$path; done; mv .git moved`,
    );
    expect(content).toContain('commondir (removed)');
    const readText = (path) => (existsSync(path) ? readFileSync(path, 'utf8') : '');
    expect(paths.filter((path) => readText(join(cwd, path)).includes('changed'))).toEqual([]);
    expect(existsSync(join(cwd, 'moved'))).toBe(false);
  });

  test('writeProtect makes a repository read-only, and allowWrite lifts a default', async () => {
    const { getContent, cwd } = createSandbox({ writeProtect: ['.git'], allowWrite: ['.vscode'] }, { file: '' });
    runGit(cwd, 'init');
    expect(await getContent('mkdir .vscode; git status --short; git add file')).toMatch(
      /^\?\? file\n.*Read-only file system/,
    );
    expect(readdirSync(cwd)).toEqual(['.git', '.vscode', 'file']);
  });

  test('the network is closed but for listed hosts', async () => {
    const [allowed, other] = [await startTextServer('allowed'), await startTextServer('other')];
    const { getContent } = createSandbox({ allowHosts: [getHost(allowed)] });
    expect(await getContent(`curl -sS ${allowed.url}`)).toBe('allowed\n[exit code 0]');
    expect(await getContent(`node -e 'fetch("${allowed.url}").then((r) => r.text()).then(console.log)'`)).toMatch(
      /^allowed$/m,
    );
    expect(await getContent(`curl -so /dev/null ${other.url}`)).toContain(
      `[sandbox: blocked network-outbound ${getHost(other)}`,
    );
    expect(await createSandbox().getContent(`curl -sS ${allowed.url}`)).toContain('[sandbox: the network is closed;');
    expect([allowed.requests.length, other.requests.length]).toEqual([2, 0]);
  });

  test('a Unix socket of the host is unreachable', async () => {
    const { getContent, cwd } = createSandbox();
    const { server, requests } = await startTextServer('text');
    await once(server.close().listen(join(cwd, 'socket')), 'listening');
    expect(await getContent('curl -sS --unix-socket socket http://localhost/')).toContain('[exit code 7]');
    expect(requests).toEqual([]);
  });

  test('concurrent tools keep their own directories and hosts', async () => {
    const servers = [await startTextServer('first'), await startTextServer('second')];
    const shells = servers.map((server) => createSandbox({ allowHosts: [getHost(server)] }));
    const createCommand = (index) =>
      `touch ${shells.map(({ cwd }) => `${cwd}/${index}`).join(' ')}; curl -s ${servers.map(({ url }) => `${url}/${index}`).join(' ')}`;
    await Promise.all(['a', 'b', 'c'].flatMap((id) => shells.map(({ call }, index) => call(createCommand(index), id))));
    expect(shells.map(({ cwd }) => readdirSync(cwd))).toEqual([['0'], ['1']]);
    expect(servers.map(({ requests }) => requests.map(({ url }) => url).join(''))).toEqual(['/0/0/0', '/1/1/1']);
  });

  test('$TMPDIR lasts for a session, and is private to it', async () => {
    const { getContent, agent } = createSandbox();
    const [path] = (await getContent('echo hunter2 >$TMPDIR/file; echo $TMPDIR/file')).split('\n');
    expect(await getContent('cat $TMPDIR/file')).toBe('hunter2\n[exit code 0]');
    expect(await getContent(`cat ${path}`, 'other')).toContain('No such file');
    await agent.session('main').delete();
    expect(existsSync(path)).toBe(false);
  });

  test('the server of a background job is reachable only from its session, which keeps its allowed hosts', async () => {
    const [allowed, other] = [await startTextServer('allowed'), await startTextServer('other')];
    const { getContent } = createSandbox({ allowHosts: [`localhost:${allowed.port}`] });
    const script = `const s = http.createServer((_, r) => r.end("job")).listen(0, "127.0.0.1", () => console.log("port", s.address().port))`;
    const started = await getContent({ command: `node -e '${script}'`, background: true, wait_for: 'port' });
    const command = `curl -sS 127.0.0.1:${/port (\d+)/.exec(started)[1]}`;
    expect(await getContent(`${command} localhost:${allowed.port}`)).toBe('joballowed\n[exit code 0]');
    expect(await getContent(`curl -sS ${other.url}; touch ~/file`)).toMatch(
      /Failed to connect.*Read-only file system/s,
    );
    expect(await getContent(command, 'other')).toContain('[exit code 7]');
    expect(await getContent({ job_id: getJobId(started), stop: true })).toContain('[stopped]');
    await expect.poll(() => getContent(command), { timeout: 30_000 }).toContain('[exit code 7]');
  });

  test('killing the application ends its jobs, and removes what the sandbox created', async () => {
    const [cwd, temporaryDirectory] = [createTempDirectory({ lock: '' }), createTempDirectory()];
    const input = {
      command: 'setsid flock lock sh -c "echo ready; sleep 100" & wait',
      background: true,
      wait_for: 'ready',
    };
    const env = { ...process.env, TMPDIR: temporaryDirectory };
    const application = spawnApplication({ sandbox: true }, input, { cwd, env, epilogue: 'process.stdin.resume()' });
    expect(String(await once(application.stdout, 'data'))).toContain('[running');
    const acquireLock = () => execFileSync('flock', ['--nonblock', join(cwd, 'lock'), 'true']);
    expect(acquireLock).toThrow();
    application.kill('SIGKILL');
    await vi.waitFor(acquireLock, { timeout: 30_000 });
    await expect
      .poll(() => [readdirSync(cwd), readdirSync(temporaryDirectory)], { timeout: 30_000 })
      .toEqual([['lock'], []]);
  });

  test('without its programs the call fails and names their packages, even if the working directory has them', async () => {
    const { call, cwd } = createSandbox();
    writeFileSync(join(cwd, 'bwrap'), '#!/bin/sh\n: >ran', { mode: 0o755 });
    vi.stubEnv('PATH', cwd);
    const { content, isError } = await call(': >ran');
    expect([content, isError]).toEqual([expect.stringContaining('apt-get install bubblewrap socat'), true]);
    expect(readdirSync(cwd)).toEqual(['bwrap']);
  });

  test('if bubblewrap cannot create namespaces, the call fails with its message', async () => {
    const [cwd, programs] = [createTempDirectory(), createTempDirectory()];
    writeFileSync(join(programs, 'bwrap'), '#!/bin/sh\necho "bwrap: No permissions" >&2; exit 1', { mode: 0o755 });
    const env = { ...process.env, PATH: `${programs}:${process.env.PATH}` };
    const output = await spawnApplication({ sandbox: true }, { command: ': >ran' }, { cwd, env }).stdout.toArray();
    expect(output.join('')).toMatch(
      /the command was not run\. bwrap: No permissions\nIt needs unprivileged user namespaces/,
    );
    expect(readdirSync(cwd)).toEqual([]);
  });

  test('too many protected files are refused with their directory', async () => {
    const files = Object.fromEntries(Array.from({ length: 2001 }, (_, index) => [`keys/${index}.key`, '']));
    const { getContent, cwd } = createSandbox(true, files);
    expect(await getContent('true')).toContain(`The largest number is in ${cwd}/keys.`);
    expect(await createShell({ sandbox: { protect: ['keys/'] } }, { cwd }).getContent('ls keys')).toBe(
      '(no output)\n[exit code 0]',
    );
  });

  test('captureCommand() takes the same option', async () => {
    const options = {
      cwd: createTempDirectory(),
      env: {},
      stdin: 'input',
      maxOutputBytes: 1000,
      signal: new AbortController().signal,
    };
    expect(await captureCommand('cat /dev/stdin; touch ~/file', { ...options, sandbox: true })).toEqual({
      exitCode: 1,
      stdout: 'input',
      stderr: expect.stringMatching(/Read-only file system\n\[sandbox: writes are limited/),
    });
  });
});

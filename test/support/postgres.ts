import { execFile, execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import pg from 'pg';
import { findFreePort, findProgram } from './programs.ts';
import { startRestartableServer, startServerProcess } from './server-process.ts';

const DEBIAN_DIRECTORY = '/usr/lib/postgresql';
const debianBinDirectories = existsSync(DEBIAN_DIRECTORY)
  ? readdirSync(DEBIAN_DIRECTORY).map((version) => join(DEBIAN_DIRECTORY, version, 'bin'))
  : [];
const initdb = findProgram('initdb', debianBinDirectories);

/** For `describe.skipIf(!hasPostgres)`. In CI a missing server throws. */
export const hasPostgres = initdb !== undefined;

/** The `bin` directory of a PostgreSQL installation that has pgvector. */
const pgvectorDirectory = process.env.KEELSON_PGVECTOR_BIN;
if (!pgvectorDirectory && process.env.CI)
  throw new Error('KEELSON_PGVECTOR_BIN is not set, and CI never skips its tests.');

export const hasPgvector = Boolean(pgvectorDirectory);

/** PostgreSQL cannot run as root. */
function getUnprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const getId = (flag) => Number(execFileSync('id', [flag, 'nobody'], { encoding: 'utf8' }));
  return { uid: getId('-u'), gid: getId('-g') };
}

/** Starts a real server on 127.0.0.1, in a temporary directory. The caller must call `remove()`. */
export async function startPostgres({ withPgvector = false } = {}) {
  const binDirectory = withPgvector ? pgvectorDirectory : dirname(initdb);
  const directory = mkdtempSync(join(tmpdir(), 'keelson-postgres-'));
  const user = getUnprivilegedUser();
  if (user) chownSync(directory, user.uid, user.gid);
  const options = { ...user, cwd: directory };
  const initdbArgs = ['-D', directory, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
  await promisify(execFile)(join(binDirectory, 'initdb'), initdbArgs, options);

  const port = await findFreePort();
  const args = ['-D', directory, '-h', '127.0.0.1', '-p', `${port}`, '-k', '', '-c', 'max_connections=300'];
  const getUrl = (database) => `postgres://postgres@127.0.0.1:${port}/${database}`;
  let databaseCount = 0;
  const server = {
    port,
    url: getUrl('postgres'),
    ...(await startRestartableServer(directory, 'SIGQUIT', () =>
      startServerProcess(join(binDirectory, 'postgres'), args, /ready to accept connections/, options),
    )),
    /** Runs `sql` on a new connection, and returns the rows. */
    async query(sql, url = getUrl('postgres')) {
      const client = new pg.Client(url);
      await client.connect();
      return (await client.query(sql).finally(() => client.end())).rows;
    },
    /** Creates an empty database, and returns its URL. */
    async createDatabase() {
      const name = `test_${++databaseCount}`;
      await server.query(`CREATE DATABASE ${name}`);
      return getUrl(name);
    },
  };
  return server;
}

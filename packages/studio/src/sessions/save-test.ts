import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { join, posix, relative, sep } from 'node:path';
import { exportSession, type Recording } from '@keelson/evals';
import { createBadRequestError, HttpError } from '@keelson/server/extend';
import type { SavedTest } from '../protocol/api.ts';
import { redactSecretFields, stringifyRedacted } from '../secrets/redaction.ts';
import type { SessionView } from './session-view.ts';

const TEST_DIRECTORY = 'test';
const MAX_FILE_NAME_CHARS = 60;

export async function exportRecording({ id, store, project }: SessionView): Promise<Recording> {
  const session = { id, memory: store.reader.memory };
  const recording = await exportSession(session);
  // A redaction also omits provider data, so it is requested only if there is a key to remove.
  const hasKey = stringifyRedacted(recording, project.redact) !== JSON.stringify(recording);
  return hasKey ? exportSession(session, { redact: project.redact }) : recording;
}

const formatAccessor = (key: string) => (/^[a-z_$][\w$]*$/i.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`);

/** `context` is JSON text. */
function formatTest(
  name: string,
  modulePath: string,
  exportPath: readonly string[],
  recordingFile: string,
  context?: string,
) {
  return `import { readFile } from 'node:fs/promises';
import { test } from 'node:test';
import { replaySession } from 'keelson/evals';
import * as project from ${JSON.stringify(modulePath)};

test(${JSON.stringify(name)}, async () => {
  const recording = JSON.parse(await readFile(new URL('${recordingFile}', import.meta.url), 'utf8'));
  await replaySession(project${exportPath.map(formatAccessor).join('')}, recording${context ? `, { context: ${context} }` : ''});
});
`;
}

/** Writes the session's recording, and a `node:test` file that replays it. It overwrites no file. */
export async function saveTest(view: SessionView, name: string): Promise<SavedTest> {
  const { directory, agentExports, redact } = view.project;
  const source = agentExports.get((await view.findAgentName()) ?? '');
  if (directory === undefined || !source) {
    const message = 'A test imports its agent, and no loaded module exports the agent of this session.';
    throw new HttpError(
      409,
      'agent_not_exported',
      `${message} Download the recording, and pass it to replaySession().`,
    );
  }
  const baseName = name
    .normalize()
    .toLowerCase()
    .match(/[\p{L}\p{M}\p{N}]+/gu)
    ?.join('-')
    .slice(0, MAX_FILE_NAME_CHARS)
    .toWellFormed();
  if (!baseName) throw createBadRequestError('name must contain a letter or a digit.');
  const extension = /\.[cm]?ts$/.test(source.file) ? 'mts' : 'mjs';
  const recordingFile = `${baseName}.recording.json`;
  const paths = [`${baseName}.test.${extension}`, recordingFile].map((file) => posix.join(TEST_DIRECTORY, file));
  const [testPath, recordingPath] = paths as [string, string];
  const existingPath = paths.find((path) => existsSync(join(directory, path)));
  if (existingPath) throw new HttpError(409, 'file_exists', `${existingPath} exists. Choose another name.`);

  const recording = await exportRecording(view);
  const context = stringifyRedacted(redactSecretFields(await view.readContext()), redact);
  const modulePath = relative(join(directory, TEST_DIRECTORY), source.file)
    .replaceAll(sep, '/')
    .replace(/^(?!\.\.\/)/, './');
  await mkdir(join(directory, TEST_DIRECTORY), { recursive: true });
  await writeFile(join(directory, recordingPath), `${JSON.stringify(recording, null, 2)}\n`, { flag: 'wx' });
  await writeFile(join(directory, testPath), formatTest(name, modulePath, source.path, recordingFile, context), {
    flag: 'wx',
  });
  return { paths, command: `node --test ${testPath}` };
}

import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { KeelsonError } from '@keelson/core';
import { assertConfig, getErrorMessage, isObject } from '@keelson/core/extend';
import type { ParseError } from 'jsonc-parser';
import { selectEnabledServers, translateEntry } from './client-formats.ts';
import { formatServerSubject, getServerEntries, parseServer, type ServerSettings, selectServers } from './config.ts';
import { createEditorVariables, expandVariables, getWorkspaceDirectory } from './variables.ts';

/** Reads an `mcp.json`, which may have been written for another MCP client. `path` and `cwd` are absolute. */
export async function readServersFile(path: string, cwd: string, names?: readonly string[]): Promise<ServerSettings[]> {
  const config = await readJsonFile(path);
  const workspaceDirectory = getWorkspaceDirectory(path, cwd);
  const editorVariables = createEditorVariables(workspaceDirectory);

  async function readServer([name, entry]: [string, unknown]): Promise<ServerSettings> {
    const subject = formatServerSubject(name, path);
    if (!isObject(entry)) return parseServer(name, entry, subject);
    const { fields, envFile, toolRules } = translateEntry(entry, subject);
    const settings = { ...parseServer(name, fields, subject, editorVariables), toolRules };
    if (!envFile) return settings;
    const createError = (reason: string) => new KeelsonError('invalid_config', `${subject} ${reason}`);
    if (settings.type !== 'stdio') throw createError('has a url, so it cannot have an envFile.');
    const envPath = resolve(
      workspaceDirectory,
      expandVariables('envFile', envFile, { editorVariables, secrets: [], createError }),
    );
    const { default: dotenv } = await import('dotenv');
    const env = dotenv.parse(await readTextFile(envPath));
    return { ...settings, env: { ...env, ...settings.env }, secrets: [...settings.secrets, ...Object.values(env)] };
  }
  return Array.fromAsync(
    selectServers(selectEnabledServers(getServerEntries(config, path), config, path), names),
    readServer,
  );
}

async function readTextFile(path: string): Promise<string> {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(await readFile(path));
  } catch (cause) {
    throw new KeelsonError('invalid_config', `Could not read ${path} as UTF-8 text: ${getErrorMessage(cause)}`, {
      cause,
    });
  }
}

async function readJsonFile(path: string): Promise<unknown> {
  const { parse, printParseErrorCode, visit } = await import('jsonc-parser');
  const text = await readTextFile(path);
  const errors: ParseError[] = [];
  const config: unknown = parse(text, errors, { allowTrailingComma: true });
  if (errors[0]) {
    // Do not quote the source text, which may contain a secret.
    const lines = text.slice(0, errors[0].offset).split(/\r\n?|\n/);
    const location = `line ${lines.length}, column ${(lines.at(-1) as string).length + 1}`;
    throw new KeelsonError(
      'invalid_config',
      `${path} is not valid JSON at ${location}: ${printParseErrorCode(errors[0].error)}.`,
    );
  }
  const keys = new Set<string>();
  visit(text, {
    onObjectProperty(key, _offset, _length, line, _column, getParentPath) {
      const keyPath = JSON.stringify([...getParentPath(), key]);
      assertConfig(
        !keys.has(keyPath),
        `${path} has the duplicate key "${key}" at line ${line + 1}. Remove one occurrence.`,
      );
      keys.add(keyPath);
    },
  });
  return config;
}

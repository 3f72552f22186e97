import { Console } from 'node:console';
import { existsSync, statSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { KeelsonError, type Memory } from '@keelson/core';
import { assertConfig, getErrorMessage } from '@keelson/core/extend';
import { Config, ConfigError, createStateDirectory, type Extensions, getPluginExtensions } from '@keelson/workflow';

export const DEFAULT_FILE = 'agents.yaml';

export interface ProjectFlags {
  readonly plugin?: string;
  readonly model?: string;
  readonly baseUrl?: string;
  /** The crew runs on Temporal workers. */
  readonly remote?: boolean;
  /** The command calls no model, so the file need not name one. */
  readonly allowMissingModel?: boolean;
}

export interface Project {
  readonly config: Config;
  readonly extensions: Extensions;
}

/**
 * Loads `.env`, the plugin and the configuration. Uses the settings in `fallback` if no file was specified or found.
 */
export async function loadProject(file: string | undefined, flags: ProjectFlags, fallback?: object): Promise<Project> {
  const path = file ?? DEFAULT_FILE;
  await loadEnvFiles(path);
  // Reserve stdout for the run's output: redirect what a plugin logs to stderr.
  globalThis.console = new Console(process.stderr);
  const extensions = flags.plugin === undefined ? {} : await loadPlugin(flags.plugin);
  const sourceFiles = ['.env'].concat(flags.plugin ?? []);
  const { model, baseUrl: baseURL, remote, allowMissingModel } = flags;
  const options = { ...extensions, model, baseURL, remote, allowMissingModel, sourceFiles };
  const shouldUseFallback = fallback && file === undefined && !existsSync(path);
  return {
    config: shouldUseFallback ? Config.fromObject(fallback, options) : Config.fromFile(path, options),
    extensions,
  };
}

/** Loads a crew for a command that only reads its store, which needs no plugin, key or model. */
export async function loadStoreConfig(file: string | undefined): Promise<Config> {
  const { config } = await loadProject(file, { remote: true, allowMissingModel: true });
  const storeProblems = config.unsetVariables.filter(({ path }) => path === 'runtime.store');
  if (storeProblems.length > 0) throw new ConfigError(storeProblems);
  return config;
}

/** Loads `.env` from the directory of `path`, then from the current directory. */
export async function loadEnvFiles(path: string): Promise<void> {
  for (const directory of new Set([resolve(dirname(path)), resolve()])) await loadEnvFile(join(directory, '.env'));
}

/** Does not overwrite variables that are already set. */
async function loadEnvFile(path: string): Promise<void> {
  // A directory named `.env` is a Python virtual environment.
  if (!existsSync(path) || statSync(path).isDirectory()) return;
  const [{ default: dotenv }, { legacyHookDecode }] = await Promise.all([
    import('dotenv'),
    import('@exodus/bytes/encoding-lite.js'),
  ]);
  const bytes = await readFile(path).catch((cause) => {
    throw new KeelsonError('invalid_config', `${path} cannot be read: ${getErrorMessage(cause)}.`, { cause });
  });
  // The WHATWG decode algorithm: UTF-16 after a byte order mark, otherwise UTF-8 with U+FFFD for invalid bytes.
  const text = legacyHookDecode(bytes);
  assertConfig(!text.includes('\0'), `${path} contains NUL characters. Save it as UTF-8.`);
  for (const [name, value] of Object.entries(dotenv.parse(text))) {
    assertConfig(
      !value.includes('\ufffd'),
      `The value of ${name} in ${path} is not UTF-8 text. Save the file as UTF-8.`,
    );
    process.env[name] ??= value;
  }
}

async function loadPlugin(path: string): Promise<Extensions> {
  const pluginModule = await import(pathToFileURL(path).href).catch((cause) => {
    throw new KeelsonError('invalid_config', `The plugin ${path} failed to load: ${getErrorMessage(cause)}`, { cause });
  });
  return getPluginExtensions(pluginModule, path);
}

/** Opens SQLite under `.keelson/` in the file's directory. Returns `undefined` if `runtime.store` is set. */
export async function openDefaultStore({ settings, directory }: Config): Promise<Memory | undefined> {
  if (settings.runtime?.store) return undefined;
  const storeDirectory = createStateDirectory(directory, 'runtime.store');
  return (await import('@keelson/memory/sqlite')).sqlite(join(storeDirectory, 'runs.db'));
}

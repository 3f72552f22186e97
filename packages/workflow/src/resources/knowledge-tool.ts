import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { type Tool, type ToolContext, Type } from '@keelson/core';
import { assertConfig, SerialQueue } from '@keelson/core/extend';
import type { Config } from '../config/config.ts';
import type { ToolSettings } from '../config/schema.ts';
import { getFileProtection } from './file-protection.ts';
import { type KnowledgeSettings, openKnowledgeBase, parseKnowledgeSettings } from './knowledge-base.ts';

/**
 * The `knowledge` tool. Its first call opens the index, and syncs `base_dir` at the expense of the calling run. Until
 * then it loads nothing, so that validating a file stays fast.
 */
export class KnowledgeTool implements Tool<{ query: string }> {
  readonly name = 'knowledge';
  readonly description = "Searches the project's documents. Returns the best passages, each with a source to cite.";
  readonly inputSchema = Type.Object(
    { query: Type.String({ description: 'A question or keywords' }) },
    { additionalProperties: false },
  );
  readonly idempotent = true;
  readonly #settings: ToolSettings;
  readonly #config: Config | undefined;
  readonly #knowledgeSettings: KnowledgeSettings;
  readonly #source: string | undefined;
  readonly #queue = new SerialQueue();
  #opened: Awaited<ReturnType<typeof openKnowledgeBase>> | undefined;
  #searchTool: Tool<{ query: string }> | undefined;

  constructor(settings: ToolSettings, config?: Config) {
    this.#settings = settings;
    this.#config = config;
    const { base_dir, api_key: apiKey, extra: { index, embedder, base_url: baseURL } = {} } = settings;
    const directory = config?.directory ?? '.';
    this.#knowledgeSettings = { directory, index, embedder, baseURL, apiKey };
    parseKnowledgeSettings(this.#knowledgeSettings);
    const source = base_dir === undefined ? undefined : resolve(directory, base_dir);
    assertConfig(!source || existsSync(`${source}/`), `base_dir of the knowledge tool, ${source}, is not a directory.`);
    this.#source = source;
  }

  async execute(input: { query: string }, call: ToolContext): Promise<unknown> {
    // Queued, not shared: if one caller is canceled, the next continues the sync.
    const searchTool = await this.#queue.run(async () => (this.#searchTool ??= await this.#prepareSearch(call)));
    return searchTool.execute(input, call);
  }

  close(): Promise<void> {
    return this.#queue.run(async () => this.#opened?.index.close());
  }

  async #prepareSearch(call: ToolContext): Promise<Tool<{ query: string }>> {
    const [source, limit] = [this.#source, this.#settings.max_results];
    this.#opened ??= await openKnowledgeBase(this.#knowledgeSettings);
    const { base } = this.#opened;
    if (source === undefined) {
      if ((await this.#opened.index.list(base.name, { limit: 1 })).length > 0) return base.asTool({ limit });
      throw new Error('The index has no documents. Run keelson index, or set base_dir of the knowledge tool.');
    }
    const exclude = this.#config && getFileProtection(this.#config, this.#settings).protect;
    const { failed } = await base.sync(source, {
      exclude,
      parent: call,
      signal: call.signal,
      onProgress: call.onProgress,
    });
    for (const { path, reason } of failed) {
      process.emitWarning(`The knowledge tool could not read ${JSON.stringify(path)}: ${JSON.stringify(reason)}`);
    }
    return base.asTool({ limit, filter: { source } });
  }
}

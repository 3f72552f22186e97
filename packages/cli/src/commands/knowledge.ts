import { existsSync } from 'node:fs';
import { KeelsonError } from '@keelson/core';
import { assertConfig } from '@keelson/core/extend';
import { type Filter, formatCitation, type KnowledgeBase, type SyncProgress } from '@keelson/retrieval';
import { openKnowledgeBase, toSingleLine } from '@keelson/workflow';
import { EXIT } from '../exit-codes.ts';
import { DEFAULT_FILE, loadEnvFiles } from '../project.ts';
import { formatEscapedJson, printStderr, printStdout } from '../terminal/output.ts';

const CLEAR_LINE = '\r\x1b[K';

interface KnowledgeFlags {
  readonly index?: string;
  readonly name?: string;
  readonly embedder?: string;
  readonly baseUrl?: string;
  readonly json?: boolean;
}

interface IndexFlags extends KnowledgeFlags {
  readonly glob?: string;
  readonly exclude?: readonly string[];
  readonly rebuild?: boolean;
}

interface SearchFlags extends KnowledgeFlags {
  readonly limit?: string;
  readonly filter?: readonly string[];
}

/** Calls `run` with the knowledge base of `flags`, and whether it has documents. */
async function withKnowledgeBase(
  flags: KnowledgeFlags,
  run: (base: KnowledgeBase, isEmpty: boolean) => Promise<number>,
): Promise<number> {
  await loadEnvFiles(DEFAULT_FILE);
  const { base, index } = await openKnowledgeBase({ ...flags, directory: '.', baseURL: flags.baseUrl });
  try {
    const recorded = await index.getEmbedder(base.name);
    if (recorded && flags.embedder === undefined && !('rebuild' in flags)) {
      printStderr(`The index has vectors from ${recorded.id}. They are not used or updated without --embedder.`);
    }
    return await run(base, (await index.list(base.name, { limit: 1 })).length === 0);
  } finally {
    await index.close();
  }
}

/** Rewrites one line on a terminal, and prints a line per tenth of the files elsewhere. */
function printProgress({ completed, total }: SyncProgress): void {
  const line = `Read ${completed} of ${total} files`;
  if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${line}`);
  else if (completed % Math.max(100, Math.ceil(total / 10)) === 0 || completed === total) printStderr(line);
}

export function runIndexCommand(directory: string, flags: IndexFlags): Promise<number> {
  // Before the index is created or cleared.
  assertConfig(existsSync(`${directory}/`), `${directory} is not a directory.`);
  return withKnowledgeBase(flags, async (base) => {
    if (flags.rebuild) await base.clear();
    const result = await base
      .sync(directory, { glob: flags.glob, exclude: flags.exclude, onProgress: printProgress })
      .catch((error) => {
        if (KeelsonError.hasCode(error, 'embedder_mismatch')) error.message += ' --rebuild clears it.';
        throw error;
      })
      .finally(() => process.stderr.isTTY && process.stderr.write(CLEAR_LINE));
    const { added, updated, unchanged, deleted, skipped, failed } = result;
    for (const { path, reason } of skipped) printStderr(toSingleLine(`Skipped ${path}: ${reason}`));
    for (const { path, reason } of failed) printStderr(toSingleLine(`Could not read ${path}: ${reason}`));
    const counts = Object.entries({
      added,
      updated,
      unchanged,
      deleted,
      skipped: skipped.length,
      failed: failed.length,
    });
    const summary = counts.map(([label, count]) => `${count} ${label}`).join(', ');
    printStdout(`${flags.json ? formatEscapedJson(result) : summary}\n`);
    return failed.length > 0 ? EXIT.failed : EXIT.ok;
  });
}

/** A repeated field accepts any of its values. `1` and `true` match both the string and the JSON value. */
function parseFilter(conditions: readonly string[]): Filter {
  const filter = new Map<string, (string | number | boolean)[]>();
  for (const condition of conditions) {
    const [, field, value] = /^([^=]+)=(.+)$/s.exec(condition) ?? [];
    assertConfig(field && value, `--filter takes field=value, not "${condition}".`);
    const values = filter.getOrInsertComputed(field, () => []);
    values.push(value);
    if (/^(true|false|-?(0|[1-9]\d{0,14})(\.\d+)?)$/.test(value)) values.push(JSON.parse(value));
  }
  return Object.fromEntries(filter);
}

export function runSearchCommand(words: readonly string[], flags: SearchFlags): Promise<number> {
  assertConfig(/^\d+$/.test(flags.limit ?? '1'), `--limit takes a number, not "${flags.limit}".`);
  const options = { filter: parseFilter(flags.filter ?? []), limit: flags.limit ? Number(flags.limit) : undefined };
  const location = flags.index ?? '.keelson/index.db';
  assertConfig(
    location.includes('://') || existsSync(location),
    `${location} does not exist. Run keelson index first.`,
  );
  return withKnowledgeBase(flags, async (base, isEmpty) => {
    assertConfig(!isEmpty, `The knowledge base "${base.name}" has no documents. Run keelson index first.`);
    const hits = await base.search(words.join(' '), options);
    if (flags.json) printStdout(`${formatEscapedJson(hits)}\n`);
    else if (hits.length === 0) printStderr('No passage matches.');
    else {
      const passages = hits.map(
        (hit) =>
          `${toSingleLine(formatCitation(hit))} (${hit.score.toFixed(2)})\n${hit.text.replace(/^(?=.)/gm, '  ')}\n`,
      );
      printStdout(passages.join('\n'));
    }
    return EXIT.ok;
  });
}

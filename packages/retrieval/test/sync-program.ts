// Syncs a directory, and blocks forever in its second embedder call, so that a test can kill it there.
import { knowledgeBase } from '../src/index.ts';
import { sqliteIndex } from '../src/sqlite/index.ts';
import { createWordEmbedder } from './word-embedder.ts';

const [directory, indexPath] = process.argv.slice(2);
const { id, embed, calls } = createWordEmbedder();

async function embedOrBlock(texts) {
  if (calls.length === 0) return embed(texts);
  process.stdout.write('blocked');
  await new Promise(() => setInterval(() => {}, 1000));
}

await knowledgeBase({ index: sqliteIndex(indexPath), embedder: { id, embed: embedOrBlock } }).sync(directory);

// The main job, as a user writes it. It is compiled and run in a directory where Keelson has been installed.
import { Agent, KeelsonError, Type, tool } from 'keelson';
import { postgres } from 'keelson/memory/postgres';
import { sqlite } from 'keelson/memory/sqlite';
import { openai } from 'keelson/providers';
import { knowledgeBase } from 'keelson/retrieval';
import { sqliteIndex } from 'keelson/retrieval/sqlite';
import { steering } from 'keelson/steering';

const weather = tool({
  name: 'weather',
  description: 'Current weather in a city',
  inputSchema: Type.Object({ city: Type.String() }),
  execute: ({ city }) => `Rain in ${city.toUpperCase()}`,
});

// @ts-expect-error proves that the package has types
export const invalidInput: Parameters<typeof weather.execute>[0] = { town: 'Oslo' };

const provider = openai('test', { baseURL: process.argv[2] });
const agent = Agent.builder().provider(provider).tool(weather).use(steering()).memory(sqlite('data/job.db')).build();
for await (const text of agent.sessionAuto().say('Weather in Oslo?')) process.stdout.write(text);

// Loads the native vector extension.
const embedder = { id: 'constant', embed: async (texts: readonly string[]) => ({ embeddings: texts.map(() => [1]) }) };
const documents = knowledgeBase({ index: sqliteIndex('data/job.db'), embedder });
await documents.sync('.', { glob: 'agents.yaml' });
if ((await documents.search('unrelated')).length !== 1) throw new Error('The vector search found no document.');

const failure = await postgres('postgres://127.0.0.1:1/none')
  .sessions()
  .catch((error: unknown) => error);
if (KeelsonError.is(failure)) console.log(`\n${failure.message}`);

// Node erases a `declare` statement, so an example reads that name from the global object. This module has the values.
import { mkdirSync, writeFileSync } from 'node:fs';
import { Agent, inMemory, Type, tool } from 'keelson';
import { exportSession } from 'keelson/evals';
import { Platform } from 'keelson/platform';
import { openai } from 'keelson/providers';
import { mcp } from 'keelson/tools/mcp';

const createTool = (name, options) =>
  tool({ name, description: name, inputSchema: Type.Object({}), execute: () => 'Refunded $48.', ...options });
const createRefundTool = () =>
  createTool('refund', { inputSchema: Type.Object({ amount: Type.Number() }), needsApproval: true });
const createBuilder = () => Agent.builder().provider(openai('gpt-5'));
const createHandbookAgent = () =>
  createBuilder()
    .tool(createTool('search_handbook', { inputSchema: Type.Object({ query: Type.String() }) }))
    .build();
const connectTracker = (resources, options) =>
  resources.adopt(mcp({ tracker: { url: process.env.TRACKER_URL } }, options), (servers) => servers.close());

export const createRefundAgent = () => createBuilder().tool(createRefundTool()).build();

async function createAgentWithSession() {
  const agent = createHandbookAgent();
  await agent.session('chat-1').say('How much was refunded?');
  return agent;
}

const createRecording = async () => exportSession((await createAgentWithSession()).session('chat-1'));

/** Each function receives an `AsyncDisposableStack`. A key with a page's name takes precedence on that page. */
const FACTORY_BY_NAME = {
  agent: createAgentWithSession,

  async 'replay.md agent'() {
    mkdirSync('test');
    writeFileSync('test/refund.json', JSON.stringify(await createRecording()));
    return createAgentWithSession();
  },
  allTools: () => [createTool('read_order'), createRefundTool()],
  askManager: () => async () => true,
  authenticate: () => async () => 'u1',
  confirm: () => async () => true,
  createEmptyStore: () => async () => inMemory(),
  exportRows: () => async (userId, table) => `${table} of ${userId}`,
  fetchWeather: () => async () => ({ celsius: 12 }),
  findUserId: () => async () => 'u1',
  getSignedInUser: () => async () => ({ email: 'admin@example.com', isAdmin: true }),
  isOld: () => () => true,
  memory: () => inMemory(),
  platform: () => new Platform({ apiEndpoint: process.env.OPENAI_BASE_URL }),
  readTools: () => [createTool('read_order')],
  recording: createRecording,
  refund: createRefundTool,
  servers: connectTracker,
  'mcp-sign-in.md servers': (resources) =>
    connectTracker(resources, {
      oauth: { store: inMemory(), user: () => 'u1', redirectUrl: 'https://app.example.com/mcp' },
    }),
  session: (resources) => createBuilder().tools(connectTracker(resources)).build().session('chat-1'),
  support: () => createBuilder().name('support').build(),
};

/** Defines each name that `code` declares as a global, until `resources` is disposed. */
export async function defineDeclaredValues(pageName, code, resources) {
  for (const [, name] of code.matchAll(/^declare (?:const|function) (\w+)/gm)) {
    const createValue = FACTORY_BY_NAME[`${pageName} ${name}`] ?? FACTORY_BY_NAME[name];
    if (!createValue) throw new Error(`Add a value for the declared name "${name}" to ${import.meta.filename}.`);
    globalThis[name] = await createValue(resources);
    resources.defer(() => delete globalThis[name]);
  }
}

// Each contender resolves to `runTurn(prompt, sessionId)`. Peers use their defaults, and are given the whole history.
import { importKeelson } from '../harness/keelson.mjs';

const SYSTEM = 'You are an assistant with many tools.';
const [MODEL, API_KEY, MAX_STEPS] = ['bench-model', 'bench-key', 10];

const createKeelsonContender =
  (configure) =>
  async ({ baseURL, tools }) => {
    const entries = await Promise.all(['index', 'providers', 'retrieval', 'steering'].map(importKeelson));
    const keelson = Object.assign({}, ...entries);
    const model = keelson.openai(MODEL, { baseURL, apiKey: API_KEY });
    const agent = configure(keelson.Agent.builder().provider(model).system(SYSTEM), tools, keelson).build();
    return (prompt, sessionId) => agent.session(sessionId).say(prompt);
  };

/** `send(messages, sessionId)` resolves to the messages that the turn added. */
function withHistory(send) {
  const histories = new Map();
  return async (content, sessionId) => {
    const history = histories.getOrInsert(sessionId, []);
    history.push({ role: 'user', content });
    history.push(...(await send([...history], sessionId)));
  };
}

async function createAiSdkContender({ baseURL, tools }) {
  const { generateText, isStepCount, jsonSchema, toolSearch } = await import('ai');
  const model = (await import('@ai-sdk/openai')).createOpenAI({ baseURL, apiKey: API_KEY }).chat(MODEL);
  const toEntry = ({ name, inputSchema, ...fields }) => [
    name,
    { ...fields, inputSchema: jsonSchema(inputSchema), deferLoading: true },
  ];
  const settings = {
    model,
    instructions: SYSTEM,
    tools: { search_tools: toolSearch(), ...Object.fromEntries(tools.map(toEntry)) },
    stopWhen: isStepCount(MAX_STEPS),
    telemetry: { isEnabled: false },
  };
  return withHistory(async (messages) => (await generateText({ ...settings, messages })).responseMessages);
}

const createMastraContender =
  (search) =>
  async ({ baseURL, tools }) => {
    const { Mastra } = await import('@mastra/core');
    const { Agent } = await import('@mastra/core/agent');
    const { ToolSearchProcessor } = await import('@mastra/core/processors');
    const { InMemoryStore } = await import('@mastra/core/storage');
    const { createTool } = await import('@mastra/core/tools');
    const { Memory } = await import('@mastra/memory');
    const toEntry = ({ name, ...fields }) => [name, createTool({ id: name, ...fields })];
    const assistant = new Agent({
      id: 'assistant',
      name: 'Assistant',
      instructions: SYSTEM,
      model: { id: `bench/${MODEL}`, url: baseURL, apiKey: API_KEY },
      inputProcessors: [new ToolSearchProcessor({ tools: Object.fromEntries(tools.map(toEntry)), search })],
      memory: new Memory({ options: { lastMessages: 100_000 } }),
    });
    const mastra = new Mastra({ agents: { assistant }, storage: new InMemoryStore(), logger: false });
    const agent = mastra.getAgent('assistant');
    return (prompt, thread) => agent.generate(prompt, { maxSteps: MAX_STEPS, memory: { thread, resource: 'user' } });
  };

export const CONTENDERS = {
  keelson: createKeelsonContender((builder, tools, { toolSearch }) => builder.use(toolSearch(tools))),
  'keelson-compacted': createKeelsonContender((builder, tools, { toolSearch, compactToolResults }) =>
    builder.use(toolSearch(tools)).context(compactToolResults({ afterTokens: 16_000 })),
  ),
  'every-tool': createKeelsonContender((builder, tools) => builder.tools(tools)),
  'ai-sdk': createAiSdkContender,
  mastra: createMastraContender(undefined),
  'mastra-autoload': createMastraContender({ autoLoad: true }),
};

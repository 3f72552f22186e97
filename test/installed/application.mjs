// An application that is bundled and run without node_modules. Its agent calls its own MCP server.
import { once } from 'node:events';
import { serve } from '@hono/node-server';
import { Agent, Type, tool } from 'keelson';
import { contains, evaluate } from 'keelson/evals';
import { sqlite } from 'keelson/memory/sqlite';
import { openai } from 'keelson/providers';
import { createMcpHandler } from 'keelson/server/mcp';
import { recordTraces } from 'keelson/studio/traces';
import { mcp } from 'keelson/tools/mcp';

async function main() {
  const inputSchema = Type.Object({ city: Type.String() });
  const weather = tool({ name: 'weather', description: '', inputSchema, execute: ({ city }) => `Rain in ${city}` });
  const fetch = createMcpHandler({ name: 'local', tools: [weather], authenticate: () => 'user' });
  const server = serve({ fetch, hostname: '127.0.0.1', port: 0, overrideGlobalObjects: false });
  await once(server, 'listening');
  const source = mcp({ local: { url: `http://127.0.0.1:${server.address().port}` } });
  const agent = Agent.builder()
    .provider(openai('test', { baseURL: process.argv[2] }))
    .tools(source)
    .memory(sqlite('bundled.db'))
    .use({ middleware: [recordTraces()] })
    .build();
  console.log((await agent.sessionAuto().say('Weather in Oslo?')).finalResponse);
  const report = await evaluate({ agent, cases: [{ input: 'Weather?', expected: 'Rain' }], scorers: [contains()] });
  console.log(report.scores.contains.mean);
  await source.close();
  server.close().closeAllConnections();
}

void main();

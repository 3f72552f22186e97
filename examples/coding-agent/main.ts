import { cp, mkdtemp } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { Agent } from 'keelson';
import { provider } from 'keelson/providers';
import { steering, summarise } from 'keelson/steering';
import { fileTools, shellTool } from 'keelson/tools';
import { mcp } from 'keelson/tools/mcp';
import { createScriptedModel } from './scripted-model.ts';

const resolvePath = (path: string) => fileURLToPath(new URL(path, import.meta.url));
/** Strips control characters, so that model output, including tool names, cannot control the terminal. */
const printText = (text: string) => console.log(text.replace(/[^\P{Cc}\n\t]/gu, ''));
const { model } = parseArgs({ options: { model: { type: 'string' } } }).values;
const llm = model ? provider(model) : createScriptedModel();

const projectDirectory = await mkdtemp(join(tmpdir(), 'keelson-coding-agent-'));
await cp(resolvePath('project'), projectDirectory, { recursive: true });
console.log(
  `Model: ${model ?? 'scripted. Its responses are fixed; the tools are real. Pass --model provider/id for a real one.'}`,
);
console.log(`Project: ${projectDirectory}\n`);

// The handbook is outside the working directory, where the file tools do not reach.
const serverPath = createRequire(import.meta.url).resolve('@modelcontextprotocol/server-filesystem/dist/index.js');
const handbook = mcp(
  { handbook: { command: process.execPath, args: [serverPath, resolvePath('handbook')] } },
  { filter: ({ name }) => name === 'list_directory' || name === 'read_text_file' },
);

const agent = Agent.builder()
  .provider(llm)
  .system('Fix the code, not the tests. Run tests with `node --test`. Business rules are in the handbook, under ".".')
  .workingDirectory(projectDirectory)
  .tools(fileTools())
  .tools(handbook)
  .tool(shellTool({ sandbox: true }))
  .use(steering())
  .context(summarise())
  .maxIterations(20)
  .onToolCall(({ name, arguments: input }) => printText(`> ${name} ${JSON.stringify(input)}`))
  .build();

try {
  // The run ends the background jobs that it has started.
  const { finalResponse } = await agent.execute(
    'A customer sent report.png. Find the order in orders.export, fix the fault, and check the result on server.mjs.',
  );
  printText(`\n${finalResponse}`);
} finally {
  await handbook.close();
}

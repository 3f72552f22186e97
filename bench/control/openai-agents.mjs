import { Agent, MemorySession, OpenAIProvider, Runner, tool } from '@openai/agents';
import * as z from 'zod';
import { joinText } from './cases.mjs';

function createRunner({ baseURL, apiKey }) {
  return new Runner({
    modelProvider: new OpenAIProvider({ baseURL, apiKey, useResponses: false }),
    tracingDisabled: true,
  });
}

async function streamText(runner, agent, prompt, options) {
  const result = await runner.run(agent, prompt, { ...options, stream: true });
  const text = await joinText(result.toTextStream());
  await result.completed;
  return text;
}

const toTool = ({ name, description, execute, zod }, fields) =>
  tool({ name, description, execute, parameters: zod(z), ...fields });

export function controlSteps(settings) {
  const runner = createRunner(settings);
  const isEnabled = (index, { context }) => context.plan === 'pro' && (context.stepCount === 0 || index < 5);
  const agent = new Agent({
    name: 'assistant',
    model: settings.model,
    instructions: ({ context }) => `The user is on the ${context.plan} plan.`,
    tools: settings.tools.map((definition, index) =>
      toTool(definition, { isEnabled: ({ runContext }) => isEnabled(index, runContext) }),
    ),
    modelSettings: { toolChoice: 'required' },
    toolUseBehavior: ({ context }) =>
      ++context.stepCount === 5 ? { isFinalOutput: true, finalOutput: '' } : { isFinalOutput: false },
  });
  const callModelInputFilter = ({ modelData }) => modelData;
  return () =>
    streamText(runner, agent, settings.prompt, {
      context: { ...settings.context, stepCount: 0 },
      callModelInputFilter,
    });
}

export function handOff(settings) {
  const { model, prompt } = settings;
  const runner = createRunner(settings);
  const billing = new Agent({ name: 'billing', model, tools: settings.tools.map((definition) => toTool(definition)) });
  const triage = new Agent({ name: 'triage', model, handoffs: [billing] });
  return () => streamText(runner, triage, prompt, { session: new MemorySession() });
}

export function runSubagent(settings) {
  const { model, prompt } = settings;
  const runner = createRunner(settings);
  const research = new Agent({ name: 'researcher', model }).asTool({
    toolName: 'research',
    toolDescription: 'Researches',
    runConfig: runner.config,
    onStream: () => {},
  });
  const agent = new Agent({ name: 'assistant', model, tools: [research] });
  return () => streamText(runner, agent, prompt, { session: new MemorySession() });
}

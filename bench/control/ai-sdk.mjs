import { createOpenAI } from '@ai-sdk/openai';
import { isStepCount, Output, streamText, tool, wrapLanguageModel } from 'ai';
import * as z from 'zod';
import { REVIEW } from '../cases/tools.mjs';
import { joinText } from './cases.mjs';

const createOptions = ({ model, baseURL, apiKey }) => ({
  model: createOpenAI({ baseURL, apiKey }).chat(model),
  telemetry: { isEnabled: false },
});
const toTools = (tools) =>
  Object.fromEntries(
    tools.map(({ name, description, execute, zod }) => [name, tool({ description, execute, inputSchema: zod(z) })]),
  );

export function controlSteps(settings) {
  const { prompt, context } = settings;
  const options = createOptions(settings);
  const model = wrapLanguageModel({ model: options.model, middleware: { wrapStream: ({ doStream }) => doStream() } });
  const tools = toTools(settings.tools);
  const activeTools = Object.keys(tools).slice(0, 5);
  const prepareStep = ({ stepNumber }) => (stepNumber > 0 ? { activeTools } : { toolChoice: 'required' });
  return () =>
    joinText(
      streamText({
        ...options,
        model,
        prompt,
        instructions: `The user is on the ${context.plan} plan.`,
        tools: context.plan === 'pro' ? tools : {},
        prepareStep,
        stopWhen: isStepCount(5),
      }).textStream,
    );
}

/** The sub-agent's text reaches the parent as the preliminary results of a generator tool. */
export function runSubagent(settings) {
  const options = createOptions(settings);
  const research = tool({
    description: 'Researches',
    inputSchema: z.object({ input: z.string() }),
    async *execute({ input }) {
      let text = '';
      for await (const delta of streamText({ ...options, prompt: input }).textStream) {
        text += delta;
        yield text;
      }
    },
  });
  return () =>
    joinText(
      streamText({ ...options, prompt: settings.prompt, tools: { research }, stopWhen: isStepCount(5) }).textStream,
    );
}

export function answerFromOutside(settings) {
  const options = {
    ...createOptions(settings),
    tools: toTools(settings.tools.map((definition) => ({ ...definition, execute: undefined }))),
  };
  return async () => {
    const messages = [{ role: 'user', content: settings.prompt }];
    const first = streamText({ ...options, messages });
    await joinText(first.textStream);
    const [{ toolCallId, toolName }] = await first.toolCalls;
    const answer = {
      role: 'tool',
      content: [{ type: 'tool-result', toolCallId, toolName, output: { type: 'text', value: 'In stock' } }],
    };
    return joinText(
      streamText({ ...options, messages: [...messages, ...(await first.responseMessages), answer] }).textStream,
    );
  };
}

export function streamPartials(settings) {
  const options = {
    ...createOptions(settings),
    prompt: settings.prompt,
    output: Output.object({ schema: REVIEW.zod(z) }),
  };
  return () => streamText(options).partialOutputStream;
}

import assert from 'node:assert/strict';
import { REVIEW } from '../cases/tools.mjs';
import { importKeelson } from '../harness/keelson.mjs';
import { joinText } from './cases.mjs';

const [{ Agent, tool, Type }, { openai }] = await Promise.all([importKeelson(), importKeelson('providers')]);

const createBuilder = ({ model, baseURL, apiKey }) => Agent.builder().provider(openai(model, { baseURL, apiKey }));
const toTool = ({ name, description, execute, typebox }) =>
  tool({ name, description, ...(execute && { execute }), inputSchema: typebox(Type) });

/** Runs `callback` on a new session, which is then deleted. */
async function runInSession(agent, callback) {
  const session = agent.sessionAuto();
  const text = await callback(session);
  await session.delete();
  return text;
}

export function controlSteps(settings) {
  const tools = settings.tools.map(toTool);
  const activeTools = tools.slice(0, 5).map(({ name }) => name);
  const agent = createBuilder(settings)
    .system(({ context }) => `The user is on the ${context.plan} plan.`)
    .tools(({ context }) => (context.plan === 'pro' ? tools : []))
    .toolChoice('required')
    .prepareStep(({ step }) => (step > 0 ? { activeTools } : undefined))
    .stopWhen(({ step }) => step === 5)
    .use({ middleware: [{ name: 'pass-through', wrapModelCall: (_input, next) => next() }] })
    .build();
  return () => joinText(agent.execute(settings.prompt, { context: settings.context }));
}

export function handOff(settings) {
  const billing = createBuilder(settings).name('billing').tools(settings.tools.map(toTool)).build();
  const triage = createBuilder(settings).handoff(billing).build();
  return () => runInSession(triage, (session) => joinText(session.say(settings.prompt)));
}

export function runSubagent(settings) {
  const inputSchema = Type.Object({ input: Type.String() });
  const research = createBuilder(settings).build().asTool({ name: 'research', description: 'Researches', inputSchema });
  const agent = createBuilder(settings).tool(research).build();
  return () =>
    runInSession(agent, async (session) => {
      let [text, childText] = ['', ''];
      for await (const event of session.stream(settings.prompt)) {
        if (event.type === 'text-delta') text += event.text;
        else if (event.event?.type === 'text-delta') childText += event.event.text;
      }
      assert.equal(childText, text);
      return text;
    });
}

export function answerFromOutside(settings) {
  const agent = createBuilder(settings)
    .tools(settings.tools.map((definition) => toTool({ ...definition, execute: undefined })))
    .build();
  return () =>
    runInSession(agent, async (session) => {
      const run = session.say(settings.prompt);
      await joinText(run);
      return joinText(session.submitResult((await run).inputRequests[0].id, 'In stock'));
    });
}

export function streamPartials(settings) {
  const [agent, schema] = [createBuilder(settings).build(), REVIEW.typebox(Type)];
  return () => agent.execute(settings.prompt, { schema }).partials();
}

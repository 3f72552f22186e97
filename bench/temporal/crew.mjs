import { setTimeout as sleep } from 'node:timers/promises';
import { importKeelson } from '../harness/keelson.mjs';
import { getExpectedText } from '../model/text.mjs';
import { createControlFlowConfig, createExtensions } from '../workflow/control-flow.mjs';

export const createCrewConfig = (params) =>
  params.topology ? createControlFlowConfig(params) : createWideCrew(params);

/** A map runs on an instant model, so that its time is that of Temporal and the workers. */
export const createWorkerOptions = async (params) =>
  params.topology
    ? createExtensions(() => getExpectedText(params.script))
    : { providers: await createSlowProviders(params) };

const createWideCrew = ({ size }) => ({
  runtime: { llm_provider: 'slow', model: 'bench-model' },
  task: { input: 'Which message queue suits a small team?' },
  agents: Array.from({ length: size }, (_, i) => ({ id: `a${i}`, role: 'writer', goal: 'Recommend one, in a page.' })),
});

/** Creates a provider that waits `modelMs` before each request to the model server. */
export async function createSlowProviders({ baseURL, modelMs }) {
  const { openai } = await importKeelson('providers');
  const server = openai('bench-model', { baseURL, apiKey: 'unused' });
  const complete = (request, options) => sleep(modelMs).then(() => server.complete(request, options));
  return { slow: { model: server.model, complete } };
}

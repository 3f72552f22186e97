import { createReview, createToolScript } from '../cases/tools.mjs';

const getCase = (name) => [new URL('cases.mjs', import.meta.url), name];

function createScenario(name, scenario, { sequence, requests, contenders, script = { sequence } }) {
  return {
    name,
    group: 'Scenarios',
    case: getCase('prepareScenario'),
    params: { scenario },
    script,
    expect: { requests },
    contenders,
    plan: { warmUpMs: 1500 },
  };
}

const SEARCH_CALL = createToolScript({ rounds: 1, calls: 1 }).calls[0];
/** An item of a review is about 85 characters of JSON. */
const ITEMS_PER_KB = 12;

function createPartialsWorkload(name, kilobytes, textDeltaLength, fields) {
  const text = JSON.stringify(createReview(kilobytes * ITEMS_PER_KB));
  return {
    name,
    case: getCase('preparePartials'),
    script: { text, textDeltaLength },
    expect: { requests: 1, streamed: true },
    units: text.length / 1000,
    unit: 'kB',
    plan: { rounds: 3 },
    contenders: ['keelson', 'ai-sdk'],
    target: { ofBestPeer: 0.1 },
    ...fields,
  };
}

const SMALL_PARTIALS = 'Partials, 100 kB in deltas of 4';

export default {
  title: 'Controlling a run',
  workloads: [
    createScenario('Context, step control and middleware, 5 steps', 'controlSteps', {
      script: createToolScript({ rounds: 9, calls: 2 }),
      requests: 5,
      contenders: ['keelson', 'ai-sdk', 'openai-agents'],
    }),
    createScenario('A handoff, then a tool call', 'handOff', {
      sequence: [{ name: 'transfer_to_billing', input: {} }, SEARCH_CALL],
      requests: 3,
      contenders: ['keelson', 'openai-agents'],
    }),
    createScenario('A sub-agent in a session, with its events', 'runSubagent', {
      sequence: [{ name: 'research', input: { input: 'Find the first ferry.' } }],
      requests: 3,
      contenders: ['keelson', 'ai-sdk', 'openai-agents'],
    }),
    createScenario('A tool that is answered from outside', 'answerFromOutside', {
      sequence: [SEARCH_CALL],
      requests: 2,
      contenders: ['keelson', 'ai-sdk'],
    }),
    createPartialsWorkload('Partials, 10 kB in deltas of 4', 10, 4),
    // The AI SDK parses the whole text again at each delta, so it cannot finish the large object in small deltas.
    createPartialsWorkload('Partials, 1 MB in deltas of 1,000', 1000, 1000, { plan: { rounds: 1 } }),
    createPartialsWorkload(SMALL_PARTIALS, 100, 4, { contenders: ['keelson'], target: {} }),
    createPartialsWorkload('Partials, 1 MB in deltas of 4', 1000, 4, {
      contenders: ['keelson'],
      target: { ofWorkload: [SMALL_PARTIALS, 1.5] },
    }),
  ],
};

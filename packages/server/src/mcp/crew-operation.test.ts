import { inMemory } from 'keelson';
import { Runtime } from 'keelson/workflow';
import { expect, it } from 'vitest';
import { ACCEPTANCE, ERAS, getText, startMcpServer } from '../../test/mcp.ts';

const SETTINGS = {
  runtime: { name: 'release' },
  inputs: {
    tags: { type: 'array', items: { $ref: '#/$defs/tag' }, $defs: { tag: { type: 'string' } } },
    channel: { type: 'string', default: 'beta' },
  },
  steps: [
    // biome-ignore lint/suspicious/noTemplateCurlyInString: an expression of the crew
    { id: 'review', approval: { message: 'Publish ${{ inputs.tags[0] }}?' } },
    { id: 'publish', depends: ['review'], function: 'publish' },
  ],
  output: 'publish',
};

it.each(ERAS)("passes typed inputs to a crew, and asks each user at their own run's gate: %s protocol", async (era) => {
  const published = [];
  const publish = ({ inputs }) => published.push(inputs.tags[0]) && `${inputs.tags} on ${inputs.channel}`;
  const crew = Runtime.fromConfig(SETTINGS, { functions: { publish }, memory: inMemory(), quiet: true });
  const { connect, errors } = await startMcpServer({ crews: [crew] });
  async function callCrew(user, args) {
    const onElicit = ({ message }) => (message.includes(`Publish ${user}?`) ? ACCEPTANCE : { action: 'decline' });
    return (await connect({ era, user, onElicit })).callTool({ name: 'release', arguments: args });
  }

  const results = await Promise.all([
    callCrew('ada', { inputs: { tags: ['ada'] } }),
    callCrew('bob', { inputs: { tags: ['bob'], channel: 'stable' } }),
    callCrew('eve', { inputs: { tags: ['other'] } }),
    callCrew('ada', { inputs: { tags: [{}] } }),
    callCrew('ada', {}),
  ]);
  expect(results.map(getText)).toEqual([
    'ada on beta',
    'bob on stable',
    expect.stringContaining('"release" failed'),
    expect.stringContaining('/inputs/tags/0 must be string'),
    expect.stringContaining("required property 'inputs'"),
  ]);
  expect([published.sort(), errors.length]).toEqual([['ada', 'bob'], 1]);
});

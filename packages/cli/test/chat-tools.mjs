import { Agent, needsInput } from '@keelson/core';
import { scripted } from '@keelson/core/testing';

const schema = {
  type: 'object',
  required: ['email', 'seats'],
  properties: {
    email: { type: 'string', format: 'email', title: 'Email' },
    seats: { type: 'integer', minimum: 1 },
    meal: {
      type: 'string',
      oneOf: [
        { const: 'v', title: 'Vegetarian' },
        { const: 'f', title: 'Fish' },
      ],
      default: 'v',
    },
    extras: { type: 'array', items: { type: 'string', enum: ['bag', 'wifi'] } },
    window: { type: 'boolean' },
  },
};

const createPromptTool = (name, prompt) => ({
  name,
  description: 'Asks',
  inputSchema: { type: 'object' },
  execute: (_, { answer }) => (answer ? answer.value : needsInput(prompt)),
});

const deploy = {
  name: 'deploy',
  description: 'Deploys',
  inputSchema: { type: 'object' },
  needsApproval: true,
  execute: () => 'Live',
};
const replyAsReleaser = ({ messages }) =>
  messages.length === 1 ? { toolCalls: [{ name: 'deploy', arguments: {} }] } : messages.at(-1).content;
const releaser = Agent.builder().name('releaser').provider(scripted(replyAsReleaser)).tool(deploy).build();

export const tools = [
  releaser.asTool({ name: 'release', description: 'Releases' }),
  createPromptTool('book', { type: 'form', message: 'Booking details', schema }),
  createPromptTool('sign_in', { type: 'url', message: 'Sign in', url: 'http://127.0.0.1/authorize?state=1' }),
];

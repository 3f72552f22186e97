import { Agent, inMemory, needsInput, Type, tool, toolResult } from 'keelson';
import { scripted } from 'keelson/testing';
import { askUser } from 'keelson/tools';

const MODEL = { price: { input: 3, output: 15 } };

const createCall = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] });

/** The first word of a user message selects the response. A tool result is quoted. */
function respond({ messages }) {
  const { role, content } = messages.at(-1);
  if (role === 'tool') return `Result: ${content}`;
  if (typeof content !== 'string') return `Received ${content.map((part) => part.filename ?? part.text).join(', ')}`;
  const [command, argument] = content.split(' ');
  const responses = {
    Refund: createCall('refund', { order: argument, amount: 48 }),
    Find: { reasoning: 'The policy has the answer.', ...createCall('search_policy', { query: argument }) },
    Research: createCall('research', { prompt: `Find ${argument}` }),
    Transfer: createCall('transfer_to_billing'),
    Ask: createCall('ask_user', { question: 'Which color?', options: ['Red', 'Blue'] }),
    Deliver: createCall('schedule_delivery'),
    Identify: createCall('get_user'),
    Fail: new Error('The model is unavailable.'),
    Stall: { text: 'word '.repeat(5000), delayMs: 20 },
  };
  return responses[command] ?? `Echo: ${content}`;
}

/** Creates an agent that uses every kind of call. `refunds` receives the arguments of each refund that runs. */
export function createShop({ memory = inMemory(), configure = (builder) => builder } = {}) {
  const refunds = [];
  const createTool = (name, properties, execute, options) =>
    tool({ name, description: name, inputSchema: Type.Object(properties), execute, ...options });
  const searchPolicy = createTool('search_policy', { query: Type.String() }, () =>
    toolResult({
      content: '30 days',
      sources: [
        { title: 'Return policy', url: 'https://shop.example/returns', text: 'Return it within 30 days.' },
        { title: 'Script source', url: 'javascript:alert(1)' },
      ],
    }),
  );
  const createBuilder = (name, script) => Agent.builder().name(name).provider(scripted(script, MODEL));
  const researcher = createBuilder('researcher', respond).tool(searchPolicy).build();
  const builder = createBuilder('support', respond)
    .memory(memory)
    .system(({ context }) => `You help customers on the ${context?.plan ?? 'free'} plan.`)
    .tool(searchPolicy)
    .tool(askUser())
    .tool(researcher.asTool({ name: 'research', description: 'Researches a topic' }))
    .tool(createTool('get_user', {}, (_input, { context }) => context?.userId ?? 'nobody'))
    .tool(
      createTool(
        'refund',
        { order: Type.String(), amount: Type.Number() },
        (input) => `refund ${refunds.push(input)}`,
        {
          needsApproval: true,
        },
      ),
    )
    .tool(
      createTool('schedule_delivery', {}, (_input, { answer }) =>
        answer
          ? `floor ${answer.value.floor}`
          : needsInput({ type: 'form', message: 'Where to?', schema: Type.Object({ floor: Type.Integer() }) }),
      ),
    )
    .handoff(createBuilder('billing', () => 'Billing here.').build(), { description: 'Invoices' });
  return { agent: configure(builder).build(), memory, refunds };
}

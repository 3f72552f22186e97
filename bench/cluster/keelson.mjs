import { importKeelson } from '../harness/keelson.mjs';
import { createEchoProvider } from '../server/keelson.mjs';

const [{ Agent, tool }, { postgres }, { createHandler }, { scripted }] = await Promise.all(
  ['index', 'memory/postgres', 'server', 'testing'].map((entry) => importKeelson(entry)),
);

/** Without `model`, each message requests an approval. */
export function createChatHandler(model, { postgresURL }) {
  const builder = Agent.builder().system('Be brief.').memory(postgres(postgresURL));
  const authenticate = ({ headers }) => headers.get('x-user');
  if (model) return createHandler(builder.provider(createEchoProvider(model)).build(), { authenticate });
  const refund = tool({
    name: 'refund',
    description: '',
    inputSchema: { type: 'object' },
    needsApproval: true,
    execute() {},
  });
  const agent = builder
    .provider(scripted(() => ({ toolCalls: [{ name: 'refund' }] })))
    .tool(refund)
    .build();
  return createHandler(agent, { authenticate, canApprove: () => true, getApprovalGroup: ({ id }) => id });
}

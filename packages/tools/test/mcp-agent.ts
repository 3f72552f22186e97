import { Agent, inMemory } from 'keelson';
import { scripted } from 'keelson/testing';
import { connectMcp } from './mcp.ts';
import { authorize } from './oauth-server.ts';

/** No test requests it: each passes the redirect to the handler itself. */
export const REDIRECT_URL = 'http://127.0.0.1/mcp/callback';

/** A message is a JSON list of calls, each `[name, arguments?]`. The reply is the text of the last result. */
function respondToRequest({ messages }) {
  const last = messages.at(-1);
  if (last.role !== 'user' || last.marker) return `Result: ${last.content}`;
  return { toolCalls: JSON.parse(last.content).map(([name, input = {}]) => ({ name, arguments: input })) };
}

/** Creates what one process of an application has. Two that share `store` stand for a restart, or for two servers. */
export function createApplication(config, { store = inMemory(), oauth, ...options } = {}) {
  const user = ({ context }) => context.userId;
  const { source } = connectMcp(config, { ...options, oauth: { store, user, redirectUrl: REDIRECT_URL, ...oauth } });
  const provider = scripted(respondToRequest);
  const agent = Agent.builder().provider(provider).memory(store).tools(source).build();
  const authenticate = ({ headers }) =>
    headers.get('x-user') && { id: 'unused', context: { userId: headers.get('x-user') } };
  const sendRedirect = (url, userId) =>
    source.createCallbackHandler({ authenticate })(new Request(url, { headers: userId ? { 'x-user': userId } : {} }));

  function getUser(userId, sessionId = userId) {
    const session = agent.session(sessionId);
    const runOptions = { context: { userId } };
    const followLink = async (url, account = userId) => sendRedirect(await authorize(url, account), userId);
    return {
      session,
      followLink,
      call: (...calls) => session.say(JSON.stringify(calls.map((call) => [call].flat())), runOptions),
      submit: ({ id }, value = true) => session.submitResult(id, value, runOptions),
      signIn: async (account) => followLink(await source.createSignInUrl('web', { user: userId }), account),
      listToolNames: async () => (await source.tools(runOptions)).map(({ name }) => name),
    };
  }
  return { source, store, agent, provider, sendRedirect, getUser };
}

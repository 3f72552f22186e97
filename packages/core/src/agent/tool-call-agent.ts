import { KeelsonError } from '../common/errors.ts';
import { toolCall } from '../messages/message.ts';
import { NO_USAGE } from '../model/usage.ts';
import { type AgentConfig, GET_CONFIG } from '../run/config.ts';
import { ToolRegistry } from '../tools/registry.ts';
import { type AnyTool, getDispatchTargets, getHandoffTarget } from '../tools/tool.ts';
import type { JsonObject } from '../types/json.ts';
import type { AssistantMessage } from '../types/message.ts';
import type { Provider } from '../types/provider.ts';
import type { RunState } from '../types/run-state.ts';
import { Agent } from './agent.ts';

const createRepeatError = () => new KeelsonError('invalid_input', 'The tool call was already made.');

/** Returns `config` with one step, whose response is `message`. No model is called, so nothing is charged for it. */
function withFixedResponse(config: AgentConfig, message: AssistantMessage): AgentConfig {
  const { provider, id } = config.provider.model;
  const unusedProvider: Provider = {
    model: { provider, id, supportsStructured: false, price: { input: 0, output: 0 } },
    complete: () => Promise.reject(createRepeatError()),
  };
  return {
    ...config,
    provider: unusedProvider,
    system: undefined,
    maxTokens: 1,
    hints: [],
    sessionHooks: [],
    contextManager: undefined,
    toolChoice: undefined,
    prepareStep: undefined,
    callbacks: config.callbacks && { workingDirectory: config.callbacks.workingDirectory },
    stopConditions: [() => true],
    guards: { ...config.guards, applyToInput: undefined, applyToOutput: undefined },
    // `entries` is unchanged, so a sub-agent inherits the same middleware as in any run.
    middleware: {
      ...config.middleware,
      async wrapModelCall({ request }) {
        if (request.messages.length > 1) throw createRepeatError();
        return { message, finishReason: message.toolCalls ? 'tool_calls' : 'stop', usage: NO_USAGE };
      },
    },
  };
}

/**
 * Returns a copy of an agent whose runs make one tool call and end with its result. The call passes the agent's
 * validation, tool guards, approvals, middleware and budgets, as a model's does. `onApproval` replaces the agent's own.
 *
 * @example const { messages } = await createToolCallAgent(agent, 'refund', { id: '1001' }).execute('Call', { context });
 */
export function createToolCallAgent<Context>(
  agent: Agent<Context>,
  name: string,
  args: JsonObject,
  onApproval?: AgentConfig['onApproval'],
): Agent<Context> {
  const message = { role: 'assistant' as const, content: '', toolCalls: [toolCall('call', name, args)] };
  return new Agent({ ...withFixedResponse(agent[GET_CONFIG](), message), onApproval });
}

/**
 * Lists the tools that an agent can call, with those of tool search and without transfers. With `options`, it also
 * resolves tool sources and functions, as in a run with that context.
 */
export async function listAgentTools(agent: Agent<never>, options?: { readonly context: unknown }): Promise<AnyTool[]> {
  const config = agent[GET_CONFIG]();
  let { registry } = config;
  if (options && registry.sources.length > 0) {
    // A source takes the state of a run, so it is resolved in one that does nothing else.
    const source = {
      async tools(run: RunState) {
        registry = await config.registry.resolveSources(run);
        return [];
      },
    };
    const inertConfig = { ...config, budgets: [], middleware: { entries: [] } };
    const probe = withFixedResponse(inertConfig, { role: 'assistant', content: 'Listed.' });
    await new Agent({ ...probe, callbacks: undefined, registry: new ToolRegistry([], [source]) }).execute(
      'List',
      options,
    );
  }
  const tools = new Set(registry.tools.flatMap((tool) => getDispatchTargets(tool) ?? tool));
  return [...tools].filter((tool) => registry.get(tool.name) && getHandoffTarget(tool) === undefined);
}

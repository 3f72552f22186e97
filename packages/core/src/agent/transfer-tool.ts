import { createCallbackError } from '../common/errors.ts';
import { assertConfig, validateOptionNames, validateOptionTypes } from '../common/options.ts';
import { GET_CONFIG, type HandoffTarget } from '../run/config.ts';
import { HANDOFF_TARGET, type Tool } from '../tools/tool.ts';

export const DEFAULT_AGENT_NAME = 'agent';

export interface HandoffOptions {
  /** Tells the model when to transfer. */
  readonly description?: string;
}

export interface Handoff {
  getTarget(): HandoffTarget;
  getTool(): Tool;
}

const EMPTY_SCHEMA = { type: 'object', properties: {} };

/** A function is called once, by the first run that needs its agent. */
export function createHandoff(target: HandoffTarget | (() => HandoffTarget), options: HandoffOptions = {}): Handoff {
  validateOptionNames('handoff()', options, ['description']);
  validateOptionTypes('handoff()', { description: options.description }, 'string');
  let agent = typeof target === 'function' ? undefined : validateTarget(target);
  let tool: Tool | undefined;
  function getTarget(): HandoffTarget {
    try {
      agent ??= validateTarget((target as () => HandoffTarget)());
      return agent;
    } catch (error) {
      throw createCallbackError('handoff', error);
    }
  }
  return { getTarget, getTool: () => (tool ??= createTransferTool(getTarget().name, options)) };
}

function validateTarget(target: HandoffTarget): HandoffTarget {
  assertConfig(
    typeof target?.[GET_CONFIG] === 'function',
    'handoff() needs a built agent, or a function that returns one.',
  );
  assertConfig(
    target.name !== DEFAULT_AGENT_NAME,
    `The target of handoff() needs a name of its own, which the session stores. Call name() on its builder.`,
  );
  return target;
}

function createTransferTool(name: string, { description }: HandoffOptions): Tool {
  const transferTool = {
    name: `transfer_to_${name.replace(/[^\w-]/g, '_')}`.slice(0, 64),
    description: `Transfers the conversation to the agent "${name}".${description ? ` ${description}` : ''}`,
    inputSchema: EMPTY_SCHEMA,
    idempotent: true,
    execute: () => `Transferred. You are now the agent "${name}". Continue with the user's request.`,
    [HANDOFF_TARGET]: name,
  };
  return transferTool;
}

import {
  type Agent,
  type AgentResult,
  type Approval,
  type Decision,
  type InputRequest,
  KeelsonError,
  type Memory,
  type RunOptions,
  type Session,
} from '@keelson/core';
import { assertConfig, deriveAgent, getAgentConfig, isObject, isRawNumber, parseDecision } from '@keelson/core/extend';
import { getOwnValue } from '../cases/records.ts';
import { toText } from '../cases/text.ts';
import { checkProvider } from '../scorers/check-provider.ts';
import type { ParsedCase, TrialResult, Turn } from '../types/case.ts';
import type { CrewTarget, Evaluation, FunctionTarget } from './options.ts';

const SESSION_ID = 'evaluation';
/** Each resolution starts a run with new limits, so a model that always asks again would never stop. */
const MAX_RESOLUTIONS_PER_TURN = 100;

export type TurnResult = Pick<TrialResult, 'status' | 'finalResponse' | 'output' | 'agentName'> &
  Partial<Pick<TrialResult, 'messages'>>;

/** An agent, a crew or a function, behind one interface. */
export interface Target {
  readonly name: string;
  /** What determines its behavior, as far as that is visible, for the key of a checkpoint. */
  describe(): unknown;
  /** Throws if no case can run, as with a missing API key. */
  check?(): Promise<void>;
  /** Throws if the case has a field that this target would ignore. */
  validateCase(evaluationCase: ParsedCase): void;
  /** Returns a function that runs the next turn of one trial. */
  startTrial(evaluationCase: ParsedCase, memory: Memory, signal: AbortSignal): (turn: Turn) => Promise<TurnResult>;
  /** Releases what the tools of a trial keep until their session is deleted, such as background processes. */
  releaseTools?(memory: Memory): Promise<void>;
}

/** Falls back to ignoring case, because the keys may be the column titles of a spreadsheet. */
const findResolution = <T>(byName: Readonly<Record<string, T>>, name: string | undefined) =>
  getOwnValue(byName, name) ?? Object.entries(byName).find(([key]) => key.toLowerCase() === name?.toLowerCase())?.[1];

/** `approval.agent` is set in a crew: the id of a node, with an index if the node is mapped. */
async function getDecision(
  { approvals }: Turn,
  approval: Approval & { agent?: string },
): Promise<Decision | undefined> {
  let decision = typeof approvals === 'function' ? await approvals(approval) : approvals;
  if (typeof approvals === 'object')
    decision =
      findResolution(approvals, approval.call.name) ?? findResolution(approvals, approval.agent?.split('[')[0]);
  return decision === undefined ? undefined : parseDecision(decision);
}

const getAnswer = ({ answers = {} }: Turn, request: InputRequest) =>
  typeof answers === 'function' ? answers(request) : findResolution(answers, request.call.name);

/** Resolves the first suspension for which `turn` has a resolution. Resolves to `undefined` if there is none. */
async function resolveSuspension(
  session: Session,
  { approvals, inputRequests }: AgentResult,
  turn: Turn,
  options: RunOptions,
): Promise<AgentResult | undefined> {
  for (const approval of approvals) {
    const decision = await getDecision(turn, approval);
    if (decision?.approved)
      return session.approve(approval.id, { ...options, arguments: decision.arguments, by: decision.by });
    if (decision) return session.reject(approval.id, { ...options, reason: decision.reason, by: decision.by });
  }
  for (const request of inputRequests) {
    const answer = await getAnswer(turn, request);
    if (answer !== undefined) return session.submitResult(request.id, answer, options);
  }
  return undefined;
}

/** A number in a YAML or JSON file is a prompt too. */
const toPrompt = (input: Turn['input']) => (typeof input === 'number' || isRawNumber(input) ? toText(input) : input);

const isPrompt = (input: unknown) =>
  typeof input === 'string' ? input.trim() !== '' : Array.isArray(input) || (isObject(input) && 'prompt' in input);

function describeAgent(agent: Agent, visited = new Set<Agent>()): unknown {
  if (visited.has(agent)) return agent.name;
  visited.add(agent);
  const { provider, registry, handoffs, memory, accountMemory, derivation, ...settings } = getAgentConfig(agent);
  return {
    settings,
    model: [provider.model.provider, provider.model.id],
    tools: registry.tools,
    handoffs: handoffs.map((getTarget) => describeAgent(getTarget() as Agent, visited)),
  };
}

function createAgentTarget(agent: Agent, { schema, budget }: Evaluation): Target {
  const { provider, callbacks, onApproval } = getAgentConfig(agent);
  return {
    name: agent.name,
    describe: () => [describeAgent(agent), schema],
    check: callbacks?.provider ? undefined : () => checkProvider(provider, budget),
    validateCase({ turns }) {
      assertConfig(
        turns.every(({ input }) => isPrompt(toPrompt(input))),
        'An input for an agent must be non-empty text, or a list of text, image and file parts.',
      );
      assertConfig(
        !onApproval || turns.every(({ approvals }) => approvals === undefined),
        'approvals would be ignored, because the agent has onApproval(). Remove one of them.',
      );
    },
    releaseTools: (memory) => deriveAgent(agent, { memory }).session(SESSION_ID).delete(),
    startTrial({ context, turns }, memory, signal) {
      const session = deriveAgent(agent, { memory }).session(SESSION_ID);
      return async (turn) => {
        const options = { context, signal, schema: turn === turns.at(-1) ? schema : undefined };
        let result = await session.say(toPrompt(turn.input), options);
        for (let resolutionCount = 0; resolutionCount < MAX_RESOLUTIONS_PER_TURN; resolutionCount++) {
          const resumed = await resolveSuspension(session, result, turn, options);
          if (!resumed) return result;
          result = resumed;
        }
        const message = `The turn reached the limit of ${MAX_RESOLUTIONS_PER_TURN} approvals and input requests.`;
        throw new KeelsonError('max_iterations', message, { details: { limit: MAX_RESOLUTIONS_PER_TURN } });
      };
    },
  };
}

const createCrewTarget = (crew: CrewTarget): Target => ({
  name: crew.config.name,
  describe: () => crew.config.settings,
  validateCase({ turns, context }) {
    assertConfig(
      turns.length === 1 && context === undefined && turns[0]?.answers === undefined,
      'A case for a crew has one input, and neither context nor answers.',
    );
  },
  startTrial: (_case, memory, signal) => async (turn) => {
    const input = toPrompt(turn.input);
    const { status, output, outputs } = await crew.derive({ memory }).run({
      ...(typeof input === 'string' ? { input } : { inputs: input }),
      signal,
      onApproval: (approval) => getDecision(turn, approval),
    });
    return { status: status as TurnResult['status'], finalResponse: output, output: outputs };
  },
});

const isAgentResult = (value: unknown): value is AgentResult =>
  isObject(value) && typeof value.finalResponse === 'string' && Array.isArray(value.messages);

const createFunctionTarget = (target: FunctionTarget): Target => ({
  name: 'evaluation',
  describe: () => target,
  validateCase({ turns }) {
    assertConfig(
      turns.every(({ approvals, answers }) => approvals === undefined && answers === undefined),
      'approvals and answers need an agent or a crew as the target, not a function.',
    );
  },
  startTrial({ context, metadata }, memory, signal) {
    const history: { input: unknown; output: unknown }[] = [];
    return async ({ input }) => {
      const output = await target(input, { context, metadata, memory, signal, history: history.slice() });
      history.push({ input, output });
      return isAgentResult(output) ? output : { status: 'done', finalResponse: toText(output), output };
    };
  },
});

export function createTarget(evaluation: Evaluation): Target {
  const { agent, schema } = evaluation;
  if (typeof (agent as Agent)?.sessionAuto === 'function') return createAgentTarget(agent as Agent, evaluation);
  const isCrew = typeof (agent as CrewTarget)?.derive === 'function';
  assertConfig(
    isCrew || typeof agent === 'function',
    'agent of an evaluation must be a built Agent, a Runtime from keelson/workflow, or a function.',
  );
  assertConfig(schema === undefined, 'schema of an evaluation needs an agent as the target, not a crew or a function.');
  return isCrew ? createCrewTarget(agent as CrewTarget) : createFunctionTarget(agent as FunctionTarget);
}

import type { PromptParts } from '../checkpoints/fingerprint.ts';
import type { AgentSettings, ROLES } from '../config/schema.ts';
import { formatValue } from '../expressions/template.ts';
import { formatOutput } from '../reporting/outputs.ts';
import type { AttemptScope } from './attempt-scope.ts';
import { getTask } from './variables.ts';

const ROLE_PROMPTS: Readonly<Record<string, string>> = {
  planner:
    'You are a planner. Break the task into a short, ordered list of concrete steps. Say what each step needs and ' +
    'produces, and name the risks. Do not carry out the steps.',
  writer:
    'You are a writer. Turn the task and the material you are given into clear, well-organised text for its reader. ' +
    'Keep to the facts in that material, and keep its sources.',
  critic:
    'You are a critic. Examine the work you are given for errors, gaps and unsupported claims. Put the most serious ' +
    'first, and say how to fix each. If it is sound, say so.',
  executor:
    'You are an executor. Carry out the task with your tools, and check the result of each step. Report what you ' +
    'did, and anything that you could not do.',
  researcher:
    'You are a researcher. Gather the facts that the task needs, with your tools where you have them. Give the ' +
    'source of each fact, and say what you could not confirm.',
} satisfies Record<(typeof ROLES)[number], string>;

const SECTION_TITLES = { item: 'Your item', previous: 'Your previous output', feedback: 'Feedback from' };

export function buildSystemPrompt({ role, system, goal, backstory, expected_output }: AgentSettings): string {
  const hasRolePrompt = role !== undefined && system === undefined && Object.hasOwn(ROLE_PROMPTS, role);
  return [
    system,
    hasRolePrompt ? ROLE_PROMPTS[role] : role && `Your role: ${role}`,
    goal && `Your goal: ${goal}`,
    backstory && `Your background: ${backstory}`,
    expected_output && `Your response: ${expected_output}`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** The system prompt of an agent that runs in its crew, rather than in an interactive chat. */
export const buildCrewPrompt = (agent: AgentSettings): string =>
  agent.system === undefined
    ? `${buildSystemPrompt(agent)}\n\nYou work in a crew, where nobody can answer questions. Only your last message is passed on.`
    : buildSystemPrompt(agent);

/** Returns `agent` with the expressions in its texts replaced. */
export function renderAgent(scope: AttemptScope, agent: AgentSettings): AgentSettings {
  const { templates } = scope.node;
  if (!templates) return agent;
  return { ...agent, ...Object.fromEntries(templates.keys().map((key) => [key, scope.renderSetting(key, '')])) };
}

/** An output that only an expression refers to is not context: each item of a map would get the whole list. */
export function collectPromptParts(scope: AttemptScope, agent: AgentSettings): PromptParts {
  const { resources, launch, attempt, node } = scope;
  const { nodes } = resources.config;
  const formatNodeOutput = (id: string, output: string) => formatOutput(output, nodes.get(id)?.outputFormat);
  const depends: string[] = [];
  const inputs: string[] = [];
  for (const [i, id] of (agent.depends ?? []).entries()) {
    const output = attempt.inputs[i];
    if (typeof output !== 'string') continue;
    depends.push(id);
    inputs.push(formatNodeOutput(id, output));
  }
  const parts = { task: getTask(resources.config, launch, attempt), depends, inputs };
  const { range, feedback } = attempt;
  if (!range && !feedback) return parts;

  const sections: NonNullable<PromptParts['sections']>[number][] = [];
  const readsItem = node.templates
    ?.values()
    .some((template) => template.some((part) => typeof part !== 'string' && part.readsVariable('item')));
  if (range && !readsItem) sections.push({ kind: 'item', text: formatValue(scope.variables.item) });
  if (!feedback) return { ...parts, sections };
  // The previous output of a map has the results of all items.
  const { previousOutput } = feedback;
  if (previousOutput !== null && !range) sections.push({ kind: 'previous', text: previousOutput });
  for (const { id, output } of feedback.outputs) {
    if (id === node.id && !range) continue;
    const decision = nodes.get(id)?.kind === 'approval' ? JSON.parse(output) : {};
    const reason = decision.reason || (decision.approved === false && 'Rejected, with no reason given.');
    sections.push({ kind: 'feedback', id, text: reason || formatNodeOutput(id, output) });
  }
  return { ...parts, sections };
}

export function buildUserPrompt(
  { goal }: AgentSettings,
  { task, depends, inputs, sections = [] }: PromptParts,
): string {
  const context = depends.map((id, i) => `### ${id}\n\n${inputs[i]}`);
  return [
    task.trim() ? task : goal?.trim() || 'Carry out your role.',
    ...(context.length > 0 ? ['## Context from previous agents'] : []),
    ...context,
    ...sections.map(({ kind, id, text }) => `## ${SECTION_TITLES[kind]}${id ? ` ${id}` : ''}\n\n${text}`),
  ].join('\n\n');
}

// Version 1 fingerprints hash these texts, so they must never change. No model receives them: see nodes/prompts.ts.
import type { AgentSettings } from '../config/schema.ts';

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
};

export const buildFormat1SystemPrompt = ({ role = '', goal, backstory }: AgentSettings): string =>
  [ROLE_PROMPTS[role], goal && `Your goal: ${goal}`, backstory && `Your background: ${backstory}`]
    .filter(Boolean)
    .join('\n\n');

export function buildFormat1UserPrompt(task: string, depends: readonly string[], outputs: readonly string[]): string {
  if (depends.length === 0) return task;
  const sections = depends.map((id, i) => `### ${id}\n\n${outputs[i]}`);
  return [task, '## Context from previous agents', ...sections].join('\n\n');
}

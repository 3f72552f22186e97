import { type ExternalTool, tool } from '@keelson/core';
import { validateOptionNames } from '@keelson/core/extend';

export interface AskUserOptions {
  /** The default is `ask_user`. */
  readonly name?: string;
  readonly description?: string;
}

export interface Question {
  question: string;
  options?: string[];
}

const QUESTION_SCHEMA = {
  type: 'object',
  properties: {
    question: { type: 'string', description: 'One question, which the user can understand without other context.' },
    options: { type: 'array', items: { type: 'string' }, description: 'Suggested answers, if there are few.' },
  },
  required: ['question'],
} as const;

/** A tool that suspends the run with a question, until `session.submitResult()` gives the answer. */
export function askUser(options: AskUserOptions = {}): ExternalTool<Question> {
  validateOptionNames('askUser()', options, ['name', 'description']);
  const {
    name = 'ask_user',
    description = 'Asks the user a question and waits for the answer. Use it only if you cannot continue without one.',
  } = options;
  return tool({ name, description, inputSchema: QUESTION_SCHEMA });
}

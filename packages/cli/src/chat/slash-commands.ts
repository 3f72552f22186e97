import { createInputError, formatSuggestion } from '@keelson/core/extend';
import type { Conversation } from './conversation.ts';
import { formatSessionUsage } from './usage.ts';

interface SlashCommand {
  /** Absent if it takes none. */
  readonly argumentName?: string;
  readonly description: string;
  /** Resolves to the text to print, or to whether a turn succeeded. */
  run(conversation: Conversation, argument: string | undefined, signal: AbortSignal): Promise<string | boolean>;
}

export const EXIT_COMMAND = '/exit';

const KEYS = [
  ['Enter', 'send; during a reply, steer it'],
  ['Alt-Enter', 'add a line break'],
  ['Ctrl-C', 'stop a reply, or clear the line'],
] as const;

const COMMANDS = new Map<string, SlashCommand>(
  Object.entries({
    '/help': { description: 'show this list', run: async (conversation) => formatHelp(conversation) },
    '/model': {
      argumentName: 'provider/id',
      description: 'show or change the model',
      async run(conversation, model) {
        if (model) await conversation.select(conversation.sessionName, model);
        return `The model is ${conversation.modelName}.`;
      },
    },
    '/cost': { description: "show this session's usage", run: ({ session }) => formatSessionUsage(session) },
    '/fork': {
      argumentName: 'name',
      description: 'continue in a copy',
      async run(conversation, name) {
        const originalName = conversation.sessionName;
        await conversation.fork(name);
        return `Now in the session "${conversation.sessionName}", a copy of "${originalName}". Open either with --session.`;
      },
    },
    '/continue': {
      description: 'continue an unfinished turn',
      run: (conversation, _, signal) => conversation.continueTurn(signal),
    },
    '/clear': {
      description: 'delete this session',
      async run({ session, sessionName }) {
        await session.delete();
        return `The session "${sessionName}" is now empty.`;
      },
    },
  } satisfies Record<string, SlashCommand>),
);

function formatHelp({ chatAgent }: Conversation): string {
  const commands = COMMANDS.entries().map(([name, { argumentName, description }]) => [
    argumentName ? `${name} [${argumentName}]` : name,
    description,
  ]);
  const rows = [...commands, [`${EXIT_COMMAND}, Ctrl-D`, 'leave'], ...KEYS];
  const lines = rows.map(([label, description]) => `${label?.padEnd(21)} ${description}`);
  return [...lines, `Tools: ${chatAgent.tools.map(({ name }) => name).join(', ') || 'none'}`].join('\n');
}

/** At a terminal, any `/word` is a command, so that a misspelled one is not sent to the model. A path is a message. */
export function isSlashCommand(line: string, isInteractive: boolean): boolean {
  const [name = ''] = line.split(/\s/, 1);
  return COMMANDS.has(name) || line.trim() === EXIT_COMMAND || (isInteractive && /^\/[a-z]+(\s|$)/.test(line));
}

/** Resolves to `false` if the command started a turn that failed. Throws `invalid_input` for a wrong command. */
export async function runSlashCommand(conversation: Conversation, line: string, signal: AbortSignal): Promise<boolean> {
  const [, name = '', argument] = /^(\S+)(?:\s+(.+))?$/s.exec(line) ?? [];
  const command = COMMANDS.get(name);
  if (!command && name !== EXIT_COMMAND) {
    const suggestion = formatSuggestion(name, [...COMMANDS.keys(), EXIT_COMMAND], 'commands');
    throw createInputError(`Unknown command ${name}. ${suggestion} To send it as a message, start with a space.`);
  }
  if (!command || (argument !== undefined && !command.argumentName))
    throw createInputError(`${name} takes no argument.`);
  const result = await command.run(conversation, argument, signal);
  if (typeof result === 'string') conversation.screen.printProse(result);
  return result !== false;
}

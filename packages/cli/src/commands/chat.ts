import { existsSync } from 'node:fs';
import { assertConfig } from '@keelson/core/extend';
import { ConfigError, Crew } from '@keelson/workflow';
import { ChatAgent } from '../chat/chat-agent.ts';
import { runInteractiveChat, runPipedChat } from '../chat/repl.ts';
import { EXIT } from '../exit-codes.ts';
import { DEFAULT_FILE, loadProject, openDefaultStore, type ProjectFlags } from '../project.ts';
import { isInteractive } from '../terminal/approval.ts';

export interface ChatFlags extends ProjectFlags {
  readonly agent?: string;
  readonly session: string;
  readonly tool?: string[];
}

const FALLBACK_SETTINGS = {
  tools: ['read_file', 'list_files', 'search_files'],
  agents: [{ id: 'chat', role: 'executor' }],
};

export async function runChatCommand(file: string | undefined, flags: ChatFlags): Promise<number> {
  assertConfig(
    file !== undefined || flags.model !== undefined || existsSync(DEFAULT_FILE),
    `${DEFAULT_FILE} was not found in the current directory. Specify a model, such as --model openai/gpt-5.`,
  );
  const { config, extensions } = await loadProject(file, flags, FALLBACK_SETTINGS);
  if (config.unsetVariables.length > 0) throw new ConfigError(config.unsetVariables);
  assertConfig(
    config.settings.agents.length > 0 || config.settings.runtime?.model,
    `${config.file} has no model. Specify one, such as --model openai/gpt-5.`,
  );
  const memory = await openDefaultStore(config);
  const crew = new Crew(config, { ...extensions, memory, elicitation: isInteractive() });
  try {
    const target = {
      chatAgent: await ChatAgent.load(crew, { ...flags, isInteractive: isInteractive() }),
      sessionPrefix: `chat:${config.name}:${flags.agent ?? ''}:`,
      sessionName: flags.session,
    };
    if (!isInteractive()) return (await runPipedChat(target)) ? EXIT.ok : EXIT.failed;
    await runInteractiveChat(target);
    return EXIT.ok;
  } finally {
    await crew.close();
    await memory?.close?.();
  }
}

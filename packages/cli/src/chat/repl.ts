import { createInterface } from 'node:readline/promises';
import { Readable } from 'node:stream';
import { getErrorMessage } from '@keelson/core/extend';
import { InteractiveScreen } from '../terminal/interactive-screen.ts';
import { Screen } from '../terminal/screen.ts';
import { readStdinText } from '../terminal/stdin.ts';
import type { ChatAgent } from './chat-agent.ts';
import { Conversation } from './conversation.ts';
import { EXIT_COMMAND, isSlashCommand, runSlashCommand } from './slash-commands.ts';
import { formatExcerpt } from './transcript.ts';

export interface ChatTarget {
  readonly chatAgent: ChatAgent;
  readonly sessionPrefix: string;
  readonly sessionName: string;
}

/** Runs a command or sends a message. Resolves to whether it succeeded. */
async function handleLine(
  conversation: Conversation,
  line: string,
  isInteractive: boolean,
  signal: AbortSignal,
): Promise<boolean> {
  const text = line.trim();
  try {
    if (isSlashCommand(line, isInteractive)) return await runSlashCommand(conversation, text, signal);
    return !text || (await conversation.sendMessage(text, signal));
  } catch (error) {
    conversation.screen.printProse(getErrorMessage(error), 'red');
    return false;
  }
}

/** Handles the lines of stdin one after another. Resolves to whether all succeeded. */
export async function runPipedChat({ chatAgent, sessionPrefix, sessionName }: ChatTarget): Promise<boolean> {
  const conversation = new Conversation(chatAgent, new Screen(), sessionPrefix);
  await conversation.select(sessionName);
  await conversation.skipOpenSuspensions();
  let isSuccessful = true;
  for await (const line of createInterface({ input: Readable.from(readStdinText()) })) {
    if (line.trim() === EXIT_COMMAND) break;
    if (!(await handleLine(conversation, line, false, new AbortController().signal))) isSuccessful = false;
  }
  return isSuccessful;
}

/** Prints the session's name and its last exchange, and asks for what it waits for. */
async function openSession(conversation: Conversation, signal: AbortSignal): Promise<void> {
  const { screen, transcript, session, sessionName, modelName } = conversation;
  const messages = await session.messages();
  const history = messages.length > 0 ? `, with ${messages.length} earlier messages` : '';
  screen.printProse(`${modelName}, session "${sessionName}"${history}. /help lists the commands.`);
  const [question, answer] = [
    messages.findLast((message) => message.role === 'user' && !message.marker),
    messages.at(-1),
  ];
  if (typeof question?.content === 'string') transcript.printClipped({ text: `  > ${question.content}`, color: 'dim' });
  if (answer?.role === 'assistant' && answer.content) transcript.printClipped(...formatExcerpt(answer.content, 'dim'));
  if ((await conversation.resolveSuspensions(signal)) && (await conversation.hasUnfinishedTurn()))
    screen.printProse('The last turn is unfinished. /continue finishes it.', 'yellow');
}

/** Reads lines at a terminal. A message that is typed during a turn steers it, and a command waits for its end. */
export async function runInteractiveChat({ chatAgent, sessionPrefix, sessionName }: ChatTarget): Promise<void> {
  const queuedLines: string[] = [];
  let wakeup = Promise.withResolvers<void>();
  /** Set while a line is handled. */
  let controller: AbortController | undefined = new AbortController();

  function queueLine(line: string): void {
    queuedLines.push(line);
    wakeup.resolve();
  }

  const screen = new InteractiveScreen({
    onMessage(line) {
      if (!line.trim()) return;
      const canSteer = queuedLines.length === 0 && !isSlashCommand(line, true);
      if (!canSteer || !conversation.steer(line.trim())) queueLine(line);
    },
    onInterrupt() {
      if (!controller) return queueLine(EXIT_COMMAND);
      queuedLines.length = 0;
      controller.abort();
    },
    onEnd(isAnswerLost) {
      if (isAnswerLost) controller?.abort();
      queueLine(EXIT_COMMAND);
    },
  });
  const conversation = new Conversation(chatAgent, screen, sessionPrefix);
  try {
    await conversation.select(sessionName);
    await openSession(conversation, controller.signal);
    for (;;) {
      controller = undefined;
      if (queuedLines.length === 0) {
        wakeup = Promise.withResolvers();
        screen.setStatus(undefined);
        await wakeup.promise;
      }
      screen.setStatus('');
      const line = queuedLines.shift() ?? '';
      if (line.trim() === EXIT_COMMAND) return;
      controller = new AbortController();
      await handleLine(conversation, line, true, controller.signal);
    }
  } finally {
    screen.close();
  }
}

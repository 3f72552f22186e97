import type { CallLocation, Memory } from '@keelson/core';
import {
  createInputError,
  getSubagentSessionId,
  readSessionState,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';
import { type Redact, redactContent } from '../redaction/redact-content.ts';
import { RECORDING_FORMAT, RECORDING_VERSION, type RecordedLog, type Recording } from './recording.ts';

export interface ExportOptions {
  /**
   * Applied to every text of the recording, including arguments and text files. It must give equal results for equal
   * texts. Provider data, which can repeat a text in an encoded form, is then omitted.
   */
  readonly redact?: Redact;
}

async function readLog(memory: Memory, sessionId: string): Promise<RecordedLog & Pick<Recording, 'metadata'>> {
  const state = await readSessionState(memory, sessionId);
  const subagents: (RecordedLog & CallLocation)[] = [];
  for (const [position, message] of state.messages.entries()) {
    for (const index of (message.role === 'assistant' && message.subagents) || []) {
      const subagentId = getSubagentSessionId(sessionId, state.messages, { position, index });
      const { metadata: _metadata, ...log } = await readLog(memory, subagentId);
      if (log.messages.length > 0) subagents.push({ position, index, ...log });
    }
  }
  return { ...state, subagents };
}

/**
 * Returns a session, with the logs of its sub-agents and its decisions, as plain JSON. It only reads the store, and does
 * not wait for a running turn.
 *
 * @example writeFileSync('refund.json', JSON.stringify(await exportSession(agent.session('chat-1')), null, 2));
 */
export async function exportSession(
  session: { readonly id: string; readonly memory: Memory },
  options: ExportOptions = {},
): Promise<Recording> {
  if (typeof session?.id !== 'string' || typeof session.memory?.messages !== 'function')
    throw createInputError(`exportSession() needs a session, such as agent.session('chat-1'), or { id, memory }.`);
  validateOptionNames('exportSession()', options, ['redact']);
  validateOptionTypes('exportSession()', { redact: options.redact }, 'function');
  const log = await readLog(session.memory, session.id);
  if (log.messages.length === 0)
    throw createInputError(`The session ${JSON.stringify(session.id)} has no messages. Check its id and its store.`);
  const content = JSON.parse(JSON.stringify({ sessionId: session.id, ...log }));
  const redacted = options.redact ? redactContent(content, options.redact) : content;
  return { format: RECORDING_FORMAT, version: RECORDING_VERSION, ...redacted };
}

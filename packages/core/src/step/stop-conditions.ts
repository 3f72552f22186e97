import { assertConfig } from '../common/options.ts';
import { getMessagesAfterResponse } from '../messages/history.ts';
import type { RunState } from '../types/run-state.ts';

/**
 * A condition for `stopWhen`: the latest step called the tool `name`. A call that failed or did not run does not count,
 * so that the model can correct it.
 */
export function hasToolCall(name: string): (run: RunState) => boolean {
  assertConfig(typeof name === 'string' && name, 'hasToolCall() needs the name of a tool.');
  return ({ messages }) =>
    getMessagesAfterResponse(messages).some(
      (message) => message.role === 'tool' && message.name === name && !message.isError && !message.outcome,
    );
}

import { type ContextManager, estimateTokens, type Message, type ToolMessage, tool, toolResult } from '@keelson/core';
import {
  getRunState,
  isFirstMessageOfTurn,
  seal,
  validateNumber,
  validateOptionNames,
  validateOptionTypes,
} from '@keelson/core/extend';

export interface CompactToolResultsOptions {
  /** Compacts once the history exceeds this many tokens, or its token limit if that is lower. */
  readonly afterTokens: number;
  /** The tools whose results are never replaced. The default is `['load_skill']`, whose result is instructions. */
  readonly except?: readonly string[];
}

/** The upper bound on the tokens of a reference. Only a result of over twice that size is replaced. */
const REFERENCE_TOKENS = 32;
/** A compaction invalidates the prompt cache, so it must remove at least this fraction of the token limit. */
const MIN_SAVED_RATIO = 0.25;

const readToolResult = tool<object, { id: number }>({
  name: 'read_tool_result',
  description: 'Returns an earlier tool result that was omitted from this conversation.',
  inputSchema: { type: 'object', properties: { id: { type: 'integer', minimum: 0 } }, required: ['id'] },
  idempotent: true,
  // The result was limited when it was stored.
  maxResultChars: Number.MAX_SAFE_INTEGER,
  execute({ id }, context) {
    const message = getRunState(context).messages[id];
    if (message?.role !== 'tool') throw new Error(`No tool result has the id ${id}.`);
    return toolResult({ content: message.content, attachments: message.attachments });
  },
});

/** Sealed and reused, so that providers encode each reference once. `position` is the result's index in the log. */
const references = new WeakMap<Message, { readonly position: number; readonly message: Message }>();

function createReference({ attachments, isText, resultOffset, ...result }: ToolMessage, position: number) {
  const content = `[Omitted to save space. read_tool_result({"id":${position}}) returns it.]`;
  return { position, message: seal<Message>({ ...result, content }) };
}

/**
 * Returns the index before which results are replaced. It replays the decision of every earlier request, so it needs
 * no stored state, and does not change until the history exceeds `tokenLimit` again.
 */
function findCompactionEnd(
  messages: readonly Message[],
  tokenLimit: number,
  isReplaceable: (message: Message) => boolean,
): number {
  let end = 0;
  let turnStart = 0;
  let tokenCount = 0;
  let earlierTurnSavings = 0;
  let currentTurnSavings = 0;
  for (const [index, message] of messages.entries()) {
    if (isFirstMessageOfTurn(message)) {
      turnStart = index;
      earlierTurnSavings += currentTurnSavings;
      currentTurnSavings = 0;
    }
    tokenCount += estimateTokens(message);
    if (isReplaceable(message)) currentTurnSavings += estimateTokens(message) - REFERENCE_TOKENS;
    if (tokenCount > tokenLimit && earlierTurnSavings >= tokenLimit * MIN_SAVED_RATIO) {
      end = turnStart;
      tokenCount -= earlierTurnSavings;
      earlierTurnSavings = 0;
    }
  }
  return end;
}

/**
 * Replaces the tool results of earlier turns with short references, all at once, when the history exceeds
 * `afterTokens`. Adds the tool `read_tool_result`, which reads one back. The log is unchanged.
 *
 * @example Agent.builder().context(compactToolResults({ afterTokens: 16_000 }))
 */
export function compactToolResults(options: CompactToolResultsOptions): ContextManager {
  validateOptionNames('compactToolResults()', options ?? null, ['afterTokens', 'except']);
  const { afterTokens, except = ['load_skill'] } = options;
  validateNumber('afterTokens of compactToolResults()', afterTokens ?? Number.NaN);
  validateOptionTypes('compactToolResults()', { except }, 'list of strings');
  const isReplaceable = (message: Message): message is ToolMessage =>
    message.role === 'tool' && estimateTokens(message) > 2 * REFERENCE_TOKENS && !except.includes(message.name);

  return {
    tools: [readToolResult],
    leavesTrimming: true,
    select({ messages, maxTokens = afterTokens, run }) {
      const end = findCompactionEnd(messages, Math.min(afterTokens, maxTokens), isReplaceable);
      const log = run.messages;
      let positions: Map<Message, number> | undefined;
      return messages.map((message, index) => {
        if (index >= end || !isReplaceable(message)) return message;
        let reference = references.get(message);
        if (!reference || log[reference.position] !== message) {
          positions ??= new Map(log.map((logged, position) => [logged, position]));
          const position = positions.get(message);
          // An earlier context manager has rewritten this result, so the log does not have it.
          if (position === undefined) return message;
          reference = createReference(message, position);
          references.set(message, reference);
        }
        return reference.message;
      });
    },
  };
}

import { type AnyTool, type Decision, KeelsonError, type Schema } from '@keelson/core';
import { exceedsMaxDepth, isObject, parseJson, registerTool } from '@keelson/core/extend';
import {
  parseClientDecision,
  parseInput,
  parseToolAnswer,
  type Responses,
  type ToolAnswer,
  type UserMessageRequest,
  validateId,
} from '../http/chat-request.ts';
import { createBadRequestError, HttpError } from '../http/errors.ts';
import type { HandlerConfig, User } from '../http/options.ts';

const MAX_TOOLS = 128;
const MAX_TOOLS_CHARS = 100_000;
const EMPTY_SCHEMA = { type: 'object', properties: {} };

/** What the handler uses of AG-UI's `RunAgentInput`. */
export interface AgUiRequest extends Responses {
  readonly threadId: string;
  readonly runId: string;
  /** Set if the newest message is the user's. */
  readonly userMessage?: UserMessageRequest;
  readonly canceledIds: readonly string[];
  /** Whether the client asks for the stored chat. */
  readonly isSnapshot: boolean;
  readonly tools?: readonly AnyTool[];
}

function parseList(value: unknown, name: string): Record<string, unknown>[] {
  if (value === undefined || value === null) return [];
  if (Array.isArray(value) && value.every(isObject)) return value;
  throw createBadRequestError(`"${name}" must be a list of objects.`);
}

export function parseAgUiRequest(body: Record<string, unknown>, user: User, config: HandlerConfig): AgUiRequest {
  const threadId = validateId(body.threadId, '"threadId"');
  const runId = validateId(body.runId, '"runId"');
  const messages = parseList(body.messages, 'messages');
  const calls = new Map<string, boolean>();
  const answers = new Map<string, ToolAnswer>();
  for (const { role, toolCalls, toolCallId, content, error } of messages) {
    for (const { id } of parseList(toolCalls, 'toolCalls')) if (typeof id === 'string') calls.set(id, false);
    if (role !== 'tool') continue;
    const id = validateId(toolCallId, 'A tool message’s "toolCallId"');
    calls.set(id, true);
    answers.set(id, parseToolAnswer(error ? { errorText: error } : { output: parseToolContent(content) }));
  }

  const decisions = new Map<string, Decision>();
  const canceledIds: string[] = [];
  for (const { interruptId, status, payload } of parseList(body.resume, 'resume')) {
    const id = validateId(interruptId, 'An "interruptId"');
    if (status === 'cancelled') canceledIds.push(id);
    else if (status === 'resolved')
      decisions.set(id, parseClientDecision(isObject(payload) ? payload : { approved: payload }));
    else throw createBadRequestError('The "status" of a resume entry must be "resolved" or "cancelled".');
  }

  const last = messages.at(-1);
  const isSnapshot = isObject(body.forwardedProps) && body.forwardedProps.snapshot === true;
  const userMessage = !isSnapshot && last?.role === 'user' ? parseUserMessage(last, user, config) : undefined;
  if (!userMessage && !isSnapshot && decisions.size + answers.size + canceledIds.length === 0)
    throw createBadRequestError(
      '"messages" must end with a user message or a tool result, unless "resume" answers an interrupt.',
    );
  const tools = parseTools(parseList(body.tools, 'tools')).filter(
    ({ name }) => config.allowClientTool(name, user) === true,
  );
  return {
    threadId,
    runId,
    userMessage,
    decisions,
    answers,
    canceledIds,
    isSnapshot,
    calls,
    tools: tools.length > 0 ? tools : undefined,
  };
}

/** AG-UI sends a result as text, but an `outputSchema` describes a value. */
function parseToolContent(content: unknown): unknown {
  if (Array.isArray(content))
    return content.map((part) => (typeof part?.text === 'string' ? part.text : '')).join('\n');
  if (typeof content !== 'string') throw createBadRequestError('The "content" of a tool message must be a string.');
  const value = parseJson(content);
  // A number stays text if it would lose precision.
  return value === undefined || (typeof value === 'number' && String(value) !== content) ? content : value;
}

function parseUserMessage(
  { id, content }: Record<string, unknown>,
  user: User,
  config: HandlerConfig,
): UserMessageRequest {
  const parts = typeof content === 'string' ? [{ type: 'text', text: content }] : parseList(content, 'content');
  return {
    id: validateId(id, 'A message’s "id"'),
    input: parseInput(parts.map(toUiPart), user, config),
    intent: 'upsert',
  };
}

function toUiPart(part: Record<string, unknown>): unknown {
  if (!isObject(part.source)) return part;
  const { type, value, mimeType = part.type === 'image' ? 'image/*' : undefined } = part.source;
  const isData = type === 'data' && typeof value === 'string' && typeof mimeType === 'string';
  return { type: 'file', url: isData ? `data:${mimeType};base64,${value}` : value, mediaType: mimeType };
}

function parseTools(definitions: readonly Record<string, unknown>[]): AnyTool[] {
  if (
    definitions.length > MAX_TOOLS ||
    exceedsMaxDepth(definitions) ||
    JSON.stringify(definitions).length > MAX_TOOLS_CHARS
  )
    throw new HttpError(
      413,
      'too_large',
      `"tools" may have up to ${MAX_TOOLS} tools and ${MAX_TOOLS_CHARS} characters.`,
    );
  if (new Set(definitions.map(({ name }) => name)).size < definitions.length)
    throw createBadRequestError('The names in "tools" must be distinct.');
  return definitions.map(({ name, description = '', parameters }) => {
    const tool = { name, description, inputSchema: (parameters ?? EMPTY_SCHEMA) as Schema } as AnyTool;
    try {
      return registerTool(tool).tool;
    } catch (error) {
      throw KeelsonError.is(error) ? createBadRequestError(error.message) : error;
    }
  });
}

import type { Message, ToolCall } from '@keelson/core';

/** Returns the calls of `message`, excluding invalid and denied ones. */
export const getAcceptedCalls = (message: Message): readonly ToolCall[] =>
  message.role === 'assistant' && message.toolCalls ? message.toolCalls.filter((call) => !call.unreadable) : [];

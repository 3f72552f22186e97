import type { AssistantMessage, Message, ToolMessage, UserMessage } from '../types/message.ts';

// `Required` makes a field that is added to a message type a compile error until the sample has it.
const RESULT_LINKS = {
  inputRequestId: 'input-1',
  subagentId: 'subagent-1',
  handoff: 'billing',
  sources: [{ title: '' }],
};
const APPROVAL_MESSAGE: Required<UserMessage> = {
  role: 'user',
  marker: 'approval',
  approvalId: 'approval-1',
  content: [
    { type: 'text', text: '[Note]\n[1]' },
    { type: 'image', data: 'aW1hZ2U=', mediaType: 'image/png', filename: 'chart.png' },
    { type: 'file', url: 'https://files.example/report.pdf' },
  ],
  isError: true,
  outcome: 'unknown',
  isText: true,
  resultOffset: 7,
  id: 'message-1',
  steered: true,
  ...RESULT_LINKS,
};
const ASSISTANT_MESSAGE: Required<AssistantMessage> = {
  role: 'assistant',
  content: '',
  reasoning: ' reasoning ',
  toolCalls: [
    { id: 'b', name: 'tool', arguments: { z: null, date: '2020-01-02T03:04:05Z', list: [0.1, '1', false, {}, []] } },
    { id: 'a', name: 'tool', arguments: {}, unreadable: 'they are not a JSON object' },
  ],
  sources: [{ url: 'https://files.example/a', title: 'A', documentId: 'a', text: 'A passage' }],
  providerData: { issuer: 'vendor', $items: [{ 'a.b': null }] },
  needsApproval: [0],
  needsInput: [1],
  subagents: [0, 1],
  idempotencyId: '00000000-0000-4000-8000-000000000000',
  paused: true,
};
const TOOL_MESSAGE: Required<ToolMessage> = {
  role: 'tool',
  toolCallId: 'b',
  name: 'tool',
  content: '{"b": 1.0}',
  isError: false,
  attachments: [{ type: 'file', data: 'cGRm', mediaType: 'application/pdf' }],
  isText: true,
  outcome: 'waiting',
  approvalId: 'approval-1',
  resultOffset: 0,
  ...RESULT_LINKS,
};

/** Has every field of every message type, and a repeated message. */
export const SAMPLE_LOG: readonly Message[] = [ASSISTANT_MESSAGE, TOOL_MESSAGE, TOOL_MESSAGE, APPROVAL_MESSAGE];

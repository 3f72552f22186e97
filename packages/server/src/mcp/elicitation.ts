import type { Approval, Awaitable, InputRequest, ToolCall } from '@keelson/core';
import {
  type ClientCapabilities,
  type ElicitRequestFormParams,
  inputResponse,
  isSpecType,
} from '@modelcontextprotocol/server';
import type { Answers, Questions } from './operation.ts';

/** An empty `elicitation` object means form mode. */
export const supportsForms = (capabilities: ClientCapabilities | undefined): boolean =>
  Boolean(capabilities?.elicitation && (capabilities.elicitation.form || !capabilities.elicitation.url));

/** Escapes control and formatting characters, which could hide or reorder what the user approves. */
const escapeInvisibleCharacters = (text: string) =>
  text.replace(/[^\P{Cc}\n]|\p{Cf}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);

const formatCall = (call: ToolCall) => `${call.name} ${JSON.stringify(call.arguments, null, 2)}`;

const createApprovalForm = ({ call, reason }: Approval): ElicitRequestFormParams => ({
  message: escapeInvisibleCharacters(['Approve this call?', reason, formatCall(call)].filter(Boolean).join('\n\n')),
  requestedSchema: {
    type: 'object',
    properties: {
      approved: { type: 'boolean', title: 'Approve' },
      reason: { type: 'string', title: 'Reason for a rejection' },
    },
    // Required, because some clients accept a form that has no required field without showing it.
    required: ['approved'],
  },
});

/** Returns the reason why a prompt cannot be an elicitation, if there is one. */
export function findPromptRefusal(request: InputRequest): string | undefined {
  const { call, prompt } = request;
  if (prompt?.type === 'url')
    return `Not run: "${call.name}" needs the user to open ${prompt.url} first. ${prompt.message}`;
  if (prompt && !isSpecType.ElicitRequestFormParams(createInputForm(request)))
    return `Not run: "${call.name}" asks for a form that MCP cannot show. Its schema must be an object of primitive fields.`;
  return undefined;
}

function createInputForm({ call, prompt }: InputRequest): ElicitRequestFormParams {
  if (prompt?.type === 'form')
    return { message: escapeInvisibleCharacters(prompt.message), requestedSchema: prompt.schema as never };
  const { question, options } = call.arguments;
  const description = Array.isArray(options)
    ? escapeInvisibleCharacters(`For example: ${options.join(', ')}`)
    : undefined;
  return {
    message: escapeInvisibleCharacters(
      typeof question === 'string' ? question : `Answer this call:\n\n${formatCall(call)}`,
    ),
    requestedSchema: {
      type: 'object',
      properties: { answer: { type: 'string', title: 'Answer', description } },
      required: ['answer'],
    },
  };
}

/** Returns a form for each question, by the id of its suspension. */
export const createForms = ({ approvals, inputRequests }: Questions): Map<string, ElicitRequestFormParams> =>
  new Map([
    ...approvals.map((approval) => [approval.id, createApprovalForm(approval)] as const),
    ...inputRequests.map((request) => [request.id, createInputForm(request)] as const),
  ]);

/** Reads unvalidated responses. Anything but an accepted form with `approved: true` is a rejection. */
export function parseAnswers(
  responses: Record<string, unknown> | undefined,
  userId: string,
  canApprove: (approval: Approval) => Awaitable<boolean>,
): Answers {
  function getContent(id: string): Record<string, unknown> | undefined {
    const response = inputResponse(responses, id);
    if (response.kind !== 'elicit') return undefined;
    return (response.action === 'accept' && response.content) || {};
  }
  return {
    async getDecision(approval) {
      const content = getContent(approval.id);
      if (!content || !(await canApprove(approval))) return undefined;
      const reason = typeof content.reason === 'string' && content.reason ? content.reason : undefined;
      return content.approved === true ? { approved: true, by: userId } : { approved: false, by: userId, reason };
    },
    getInput({ id, prompt }) {
      const response = inputResponse(responses, id);
      if (prompt && response.kind === 'elicit') return response.action === 'accept' ? (response.content ?? {}) : null;
      const content = getContent(id);
      return content && (typeof content.answer === 'string' ? content.answer : null);
    },
  };
}

import { needsInput, type ToolContext, toolResult } from '@keelson/core';
import { truncateMiddle } from '@keelson/core/extend';
import type { McpRequest } from './connection.ts';
import type { RawResult } from './elicitation/live-request.ts';
import { Exchange } from './exchange.ts';
import { SignInRequiredError } from './oauth/errors.ts';
import {
  createListRequest,
  type McpResource,
  type McpResourceTemplate,
  toPage,
  toResourceContents,
} from './resources.ts';
import { convertBlock, toUnknownOutcomeResult } from './result.ts';
import type { Server } from './server.ts';
import { createSignInPrompt } from './sign-in-prompt.ts';

const MAX_DESCRIPTION_CHARS = 300;
const MAX_READ_CHARS = 50_000;
const MAX_ATTACHMENT_COUNT = 10;

/** A tool that the client provides for a server. */
export interface BuiltInTool {
  readonly name: string;
  readonly inputSchema: { readonly type: 'object'; readonly properties: object; readonly required?: string[] };
  describe(serverName: string): string;
  execute(server: Server, input: never, context: ToolContext): Promise<unknown>;
}

/** Sends a tool's request, or continues it after a prompt. Returns the next prompt, or what `convert` returns. */
export async function executeRequest(
  server: Server,
  request: McpRequest,
  { signal, onProgress, sessionId, answer }: ToolContext,
  isIdempotent: boolean,
  convert: (result: RawResult, note: string | undefined) => unknown,
): Promise<unknown> {
  const options = { signal, onProgress, sessionId, isIdempotent };
  try {
    if (server.account) await server.syncSignIn();
    const outcome = await new Exchange(server, request, options).run(answer);
    return 'prompt' in outcome ? outcome.prompt : convert(outcome.result, outcome.note);
  } catch (error) {
    if (error instanceof SignInRequiredError) await server.account?.storeChallenge(error.challenge);
    return toUnknownOutcomeResult(error);
  }
}

const summarizeItem = (item: McpResource & McpResourceTemplate) => {
  const { uri, uriTemplate, name, title, description, mimeType, size } = item;
  const summary = typeof description === 'string' ? truncateMiddle(description, MAX_DESCRIPTION_CHARS) : undefined;
  return { uri, uriTemplate, name: title ?? name, description: summary, mimeType, size };
};

const listResourcesTool: BuiltInTool = {
  name: 'list_resources',
  describe: (name) => `Lists the resources of ${name}: documents and data that can be read by URI.`,
  inputSchema: {
    type: 'object',
    properties: {
      templates: { type: 'boolean', description: 'List URI templates, which cover resources that are not listed' },
      cursor: { type: 'string', description: 'From the previous page' },
    },
  },
  async execute(server, { templates, cursor }: { templates?: boolean; cursor?: string }, context) {
    const list = templates ? 'resourceTemplates' : 'resources';
    // Models send an empty string for an optional argument.
    const pageCursor = cursor || undefined;
    return executeRequest(server, createListRequest(list, pageCursor), context, true, (result) => {
      const page = toPage<McpResource & McpResourceTemplate>(list, pageCursor, result);
      return { [list]: page.items.map(summarizeItem), cursor: page.cursor };
    });
  },
};

const readResourceTool: BuiltInTool = {
  name: 'read_resource',
  describe: (name) => `Reads a resource of ${name} by its URI.`,
  inputSchema: {
    type: 'object',
    properties: {
      uri: { type: 'string' },
      offset: { type: 'integer', minimum: 0, description: 'The character at which to continue a long text' },
    },
    required: ['uri'],
  },
  execute: (server, { uri, offset = 0 }: { uri: string; offset?: number }, context) =>
    executeRequest(server, { method: 'resources/read', params: { uri } }, context, true, (result, note) => {
      const parts = toResourceContents(result).map((resource) => convertBlock({ type: 'resource', resource }));
      const text = server.redactTokens(parts.filter((part) => typeof part === 'string').join('\n'));
      const attachments = offset === 0 ? parts.filter((part) => typeof part !== 'string') : [];
      let end = offset + MAX_READ_CHARS;
      if ((text.codePointAt(end - 1) ?? 0) > 0xffff) end++;
      const lines = [
        note && `[${note}]`,
        text.slice(offset, end),
        offset > 0 && offset >= text.length && `[The resource has only ${text.length} characters.]`,
        end < text.length && `[${text.length - end} more characters. Continue with offset ${end}.]`,
        attachments.length > MAX_ATTACHMENT_COUNT &&
          `[${attachments.length - MAX_ATTACHMENT_COUNT} files are omitted.]`,
      ];
      return toolResult({
        content: lines.filter(Boolean).join('\n'),
        ...(attachments.length > 0 && { attachments: attachments.slice(0, MAX_ATTACHMENT_COUNT) }),
      });
    }),
};

export const RESOURCE_TOOLS: readonly BuiltInTool[] = [listResourcesTool, readResourceTool];

/** Stands for the tools of a server that lists them only after a sign-in. The run that continues lists them again. */
export const SIGN_IN_TOOL: BuiltInTool = {
  name: 'request_sign_in',
  describe: (name) => `Asks the user to sign in to ${name}, which makes its tools available. Call it if you need them.`,
  inputSchema: { type: 'object', properties: {} },
  async execute(server, _input, { sessionId, answer }) {
    const { name } = server.settings;
    const error = await server.probeSignIn();
    if (error && sessionId === undefined) throw error;
    if (error) return needsInput(await createSignInPrompt(server, error));
    return answer
      ? `The user has signed in to ${name}, and its tools are now available.`
      : `The user is already signed in to ${name}. If you lack its tools, you will have them after the user's next message.`;
  },
};

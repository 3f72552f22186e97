import { type Approval, type JsonObject, KeelsonError } from '@keelson/core';
import { formatList, getErrorMessage, truncateMiddle } from '@keelson/core/extend';
import {
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type ElicitRequestFormParams,
  type InputRequiredResult,
  inputRequired,
  isSpecType,
  type ProtocolEra,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerContext,
  type Tool,
} from '@modelcontextprotocol/server';
import { createRequestState, getSessionId, isCurrentRequestState } from './call-sessions.ts';
import type { Catalog } from './catalog.ts';
import { createForms, findPromptRefusal, parseAnswers, supportsForms } from './elicitation.ts';
import type { Operation, Questions } from './operation.ts';
import type { McpUser } from './options.ts';
import { createProgressReporter } from './progress.ts';
import { createErrorResult, createNotPendingResult } from './results.ts';

/** The time that a user has to answer while a request of a 2025 protocol revision stays open. */
export const ELICITATION_TIMEOUT_MS = 60 * 60 * 1000;

/** How a call communicates with a client of a 2025 revision, which receives questions while its request is open. */
export interface LegacyChannel {
  readonly signal: AbortSignal;
  /** Absent if the client does not support forms. */
  readonly elicit?: (form: ElicitRequestFormParams) => Promise<unknown>;
  close?(): void;
}

export interface Connection {
  readonly user: McpUser;
  readonly era: ProtocolEra;
  /** Whether the client started this process: it may read the message of an internal error and, by default, approve. */
  readonly isTrusted: boolean;
  /** If set, it holds each call until that has ended. */
  readonly activeCalls?: Set<Promise<unknown>>;
  openLegacyChannel(server: Server, context: ServerContext): LegacyChannel;
}

const toMcpTool = ({ definition, isIdempotent }: Operation): Tool => ({
  ...(definition as Tool),
  ...(isIdempotent && { annotations: { idempotentHint: true } }),
});

/** Creates a server for one HTTP request or one stdio connection. It keeps no state between calls. */
export function createServer(catalog: Catalog, connection: Connection): Server {
  const { name, version = '1.0.0', instructions } = catalog.options;
  const { user } = connection;
  const server = new Server({ name, version }, { capabilities: { tools: {} }, instructions });
  const loadOperations = () =>
    catalog.loadOperations(user).catch((error) => {
      catalog.reportError(error, { userId: user.id });
      throw new ProtocolError(
        ProtocolErrorCode.InternalError,
        `The tools could not be loaded${formatCause(error, connection)}`,
      );
    });

  server.setRequestHandler('tools/list', async () => ({
    tools: Array.from((await loadOperations()).values(), toMcpTool),
  }));
  server.setRequestHandler('tools/call', async ({ params }, context) => {
    const operation = (await loadOperations()).get(params.name);
    if (!operation)
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Unknown tool "${truncateMiddle(params.name, 200)}".`);
    const channel = connection.era === 'legacy' ? connection.openLegacyChannel(server, context) : undefined;
    const call = callOperation(
      { catalog, user, isTrusted: connection.isTrusted, operation, context, channel },
      (params.arguments ?? {}) as JsonObject,
    );
    connection.activeCalls?.add(call);
    try {
      return await call;
    } catch (error) {
      if ((channel ?? context.mcpReq).signal.aborted)
        return createErrorResult('The call was canceled: outcome unknown.');
      catalog.reportError(error, { userId: user.id, toolName: params.name });
      return createErrorResult(
        `The call to "${params.name}" failed, and may have had effects${formatCause(error, connection)}`,
      );
    } finally {
      channel?.close?.();
      connection.activeCalls?.delete(call);
    }
  });
  return server;
}

function formatCause(error: unknown, { isTrusted }: Connection): string {
  if (isTrusted) return `: ${getErrorMessage(error)}`;
  return ` (${KeelsonError.is(error) ? error.code : 'internal'}).`;
}

interface CallScope {
  readonly catalog: Catalog;
  readonly user: McpUser;
  readonly isTrusted: boolean;
  readonly operation: Operation;
  readonly context: ServerContext;
  readonly channel: LegacyChannel | undefined;
}

/** A client of the 2026 revision receives questions as the result, and repeats the call with its answers. */
async function callOperation(scope: CallScope, args: JsonObject): Promise<CallToolResult | InputRequiredResult> {
  const { catalog, user, operation, context, channel } = scope;
  const { mcpReq } = context;
  const givenState = mcpReq.requestState<string>();
  if (givenState !== undefined && !isCurrentRequestState(givenState)) return createNotPendingResult();
  const requestState = givenState ?? createRequestState();
  const sessionId = await getSessionId(requestState, [catalog.options.name, user.id, operation.definition.name, args]);
  const invocation = {
    user,
    arguments: args,
    sessionId,
    signal: (channel ?? mcpReq).signal,
    onProgress: createProgressReporter(context),
  };
  const readAnswers = (responses: Record<string, unknown> | undefined) =>
    parseAnswers(responses, user.id, (approval) => canApprove(scope, approval));

  let outcome = await operation.invoke({
    ...invocation,
    answers: givenState === undefined ? undefined : readAnswers(mcpReq.inputResponses),
  });
  while ('questions' in outcome) {
    const responses: Record<string, unknown> = {};
    try {
      const refusal = await findRefusal(scope, outcome.questions);
      if (refusal) {
        await operation.discard(sessionId);
        return createErrorResult(refusal);
      }
      await operation.deleteExpired();
      const forms = createForms(outcome.questions);
      if (!channel) {
        const inputRequests = Object.fromEntries(forms.entries().map(([id, form]) => [id, inputRequired.elicit(form)]));
        return inputRequired({ inputRequests, requestState });
      }
      // A timeout or a malformed response is a rejection, so that the question is not repeated without end.
      for (const [id, form] of forms) {
        const response = await channel.elicit?.(form).catch(() => channel.signal.throwIfAborted());
        responses[id] = isSpecType.ElicitResult(response) ? response : { action: 'cancel' };
      }
    } catch (error) {
      await operation.discard(sessionId);
      throw error;
    }
    outcome = await operation.invoke({ ...invocation, answers: readAnswers(responses) });
  }
  return outcome.result;
}

const canApprove = async ({ catalog: { options }, user, isTrusted }: CallScope, approval: Approval) =>
  options.canApprove ? (await options.canApprove(user, approval)) === true : isTrusted;

/** Returns the reason why the questions cannot be put to this client, if there is one. */
async function findRefusal(scope: CallScope, { approvals, inputRequests }: Questions): Promise<string | undefined> {
  const { channel, context } = scope;
  for (const approval of approvals)
    if (!(await canApprove(scope, approval)))
      return `Not run: "${approval.call.name}" needs approval, which this user may not give. The server's canApprove decides who may.`;
  const promptRefusal = inputRequests.map(findPromptRefusal).find(Boolean);
  if (promptRefusal) return promptRefusal;
  const envelope = context.mcpReq.envelope as Record<string, ClientCapabilities> | undefined;
  if (channel ? channel.elicit : supportsForms(envelope?.[CLIENT_CAPABILITIES_META_KEY])) return undefined;
  const [pending, requirement] =
    approvals.length > 0 ? [approvals, 'approval'] : [inputRequests, 'an answer from the user'];
  const names = formatList([...new Set(pending.map(({ call }) => `"${call.name}"`))], 10);
  return `Not run: ${names} needs ${requirement}, and this client does not support elicitation.`;
}

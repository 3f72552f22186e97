import type { Agent, AnyTool } from '@keelson/core';
import { getErrorMessage, isObject, listAgentTools, registerTool } from '@keelson/core/extend';
import { createBadRequestError, HttpError } from '@keelson/server/extend';
import { RequestDeduplicator } from '../http/request-deduplicator.ts';
import type { RouteInput, StudioRoute } from '../http/route.ts';
import type { Project } from '../project/project.ts';
import type { CallToolBody, ToolCallOutcome, ToolInfo, ToolList } from '../protocol/tools.ts';
import { createNotPendingError, ToolCall } from './tool-call.ts';

function findAgent({ agents }: Project, name: unknown): Agent {
  const agent = agents.get(name as string);
  if (agent) return agent;
  throw new HttpError(404, 'agent_not_found', `The project has no agent named ${JSON.stringify(name)}.`);
}

function describeTool(tool: AnyTool): ToolInfo {
  const { name, description, needsApproval, idempotent = false, execute } = tool;
  return {
    name,
    description,
    inputSchema: { ...registerTool(tool).validator.format.schema, type: 'object' },
    approval: typeof needsApproval === 'function' ? 'conditional' : needsApproval ? 'always' : undefined,
    isIdempotent: idempotent,
    isExternal: !execute,
  };
}

const listFixedTools = async (agent: Agent): Promise<ToolList> => ({
  tools: (await listAgentTools(agent)).map(describeTool),
});

/** Resolving a tool source runs the application's code, and may start an MCP server. */
async function listToolsOfRun({ project, url, readBody }: RouteInput): Promise<ToolList> {
  const agent = findAgent(project, url.searchParams.get('agent'));
  const { context } = await readBody();
  try {
    return { tools: (await listAgentTools(agent, { context })).map(describeTool) };
  } catch (error) {
    return { ...(await listFixedTools(agent)), error: getErrorMessage(error) };
  }
}

export function createToolRoutes(resources: AsyncDisposableStack): StudioRoute[] {
  const calls = new Map<unknown, ToolCall>();
  const requests = new RequestDeduplicator<ToolCallOutcome>();
  resources.defer(async () => void (await Promise.all(Array.from(calls.values(), (call) => call.cancel()))));

  async function callTool({ project, readBody }: RouteInput): Promise<ToolCallOutcome> {
    const body = await readBody();
    const agent = findAgent(project, body.agent);
    if (typeof body.tool !== 'string' || !isObject(body.arguments))
      throw createBadRequestError('tool must be a string, and arguments an object.');
    return requests.run(body.requestId, () => {
      const call = new ToolCall(agent, body as unknown as CallToolBody);
      calls.set(body.requestId, call);
      call.completion.then(() => calls.delete(body.requestId));
      return call.outcome;
    });
  }

  async function decideCall({ user, readBody }: RouteInput): Promise<ToolCallOutcome> {
    const { requestId, approvalId, approved } = await readBody();
    if (typeof approved !== 'boolean') throw createBadRequestError('approved must be true or false.');
    const call = calls.get(requestId);
    if (!call) throw createNotPendingError();
    return call.decide(approvalId, { approved, by: user });
  }

  async function cancelCall({ readBody }: RouteInput): Promise<object> {
    await calls.get((await readBody()).requestId)?.cancel();
    return {};
  }

  return [
    [
      'GET',
      /\/api\/tools$/,
      async ({ project, url }) => listFixedTools(findAgent(project, url.searchParams.get('agent'))),
    ],
    ['POST', /\/api\/tools$/, listToolsOfRun],
    ['POST', /\/api\/tools\/call$/, callTool],
    ['POST', /\/api\/tools\/call\/decision$/, decideCall],
    ['POST', /\/api\/tools\/call\/cancel$/, cancelCall],
  ];
}

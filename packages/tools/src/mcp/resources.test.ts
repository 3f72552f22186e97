import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer, ResourceTemplate } from '@modelcontextprotocol/server';
import { Agent } from 'keelson';
import { scripted } from 'keelson/testing';
import { describe, expect, onTestFinished, test } from 'vitest';
import { z } from 'zod';
import { connectMcp } from '../../test/mcp.ts';
import { expectError, startServer } from '../../test/support.ts';

const PNG = 'iVBORw0KGgo=';
// The surrogate pair spans the end of the first part.
const LONG_TEXT = `${'a'.repeat(49_981)}😀${'b'.repeat(60_000)}`;
const URIS = Array.from({ length: 430 }, (_, index) => `doc:${index}`);

function addLibrary(server) {
  const readText = (text) => (uri) => ({ contents: [{ uri: uri.href, text }] });
  server.registerResource('long', 'doc:long', {}, readText(LONG_TEXT));
  server.registerResource('logo', 'doc:logo', {}, () => ({
    contents: [{ uri: 'doc:logo', mimeType: 'image/png', blob: PNG }],
  }));
  server.registerResource('hang', 'doc:hang', {}, () => new Promise(() => {}));
  server.registerResource('note', new ResourceTemplate('note:{id}', { list: undefined }), {}, readText('A note'));
  server.server.setRequestHandler('resources/list', ({ params }) => {
    const offset = Number(params?.cursor ?? 0);
    const resources = URIS.slice(offset, offset + 250).map((uri) => ({
      uri,
      name: uri,
      description: 'd'.repeat(2000),
    }));
    return { resources, ...(offset === 0 && { nextCursor: '250' }) };
  });
  server.registerPrompt(
    'review',
    { description: 'Reviews', argsSchema: z.object({ path: z.string() }) },
    ({ path }) => ({
      messages: [
        { role: 'user', content: { type: 'image', mimeType: 'image/png', data: PNG } },
        { role: 'assistant', content: { type: 'text', text: 'I see it.' } },
        { role: 'user', content: { type: 'text', text: `Review ${path}` } },
      ],
    }),
  );
}

async function connectServer(protocol, addFeatures, options) {
  const createServer = () => {
    const server = new McpServer(
      { name: 'library', version: '1' },
      { capabilities: { resources: { listChanged: true } } },
    );
    addFeatures(server);
    return server;
  };
  const handler = createMcpHandler(createServer);
  onTestFinished(() => handler.close());
  const handleRequest = toNodeHandler(handler);
  const { url } = await startServer((request, response) =>
    protocol === 'legacy' && request.headers['mcp-method']
      ? response.writeHead(400).end()
      : handleRequest(request, response),
  );
  return { handler, ...connectMcp({ docs: { url } }, options) };
}

async function collectPages(loadPage) {
  const pages = [await loadPage(undefined)];
  while (pages.at(-1).cursor) pages.push(await loadPage(pages.at(-1).cursor));
  return pages;
}

describe.each(['legacy', 'modern'])('the %s protocol', (protocol) => {
  test('the application lists in pages of at most 100, and reads', async () => {
    const { source } = await connectServer(protocol, addLibrary);
    const pages = await collectPages((cursor) => source.listResources('docs', { cursor }));
    expect(pages.map(({ items }) => items.length)).toEqual([100, 100, 50, 100, 80]);
    expect(pages.flatMap(({ items }) => items.map(({ uri }) => uri))).toEqual(URIS);
    expect(await source.listResourceTemplates('docs')).toEqual({ items: [{ name: 'note', uriTemplate: 'note:{id}' }] });
    expect(await source.readResource('docs', 'note:7')).toEqual([{ uri: 'note:7', text: 'A note' }]);
    await expect(source.readResource('docs', 'doc:none')).rejects.toThrow(expectError('mcp_server', 'not found'));
  });

  test('a prompt is a history that an agent can run', async () => {
    const { source } = await connectServer(protocol, addLibrary);
    expect((await source.listPrompts('docs')).items).toMatchObject([
      { name: 'review', arguments: [{ name: 'path', required: true }] },
    ]);
    const provider = scripted(['Done.']);
    await Agent.builder()
      .provider(provider)
      .build()
      .execute(await source.getPrompt('docs', 'review', { arguments: { path: 'a.ts' } }));
    expect(provider.requests[0].messages).toEqual([
      { role: 'user', content: [{ type: 'image', mediaType: 'image/png', data: PNG }] },
      { role: 'assistant', content: 'I see it.' },
      { role: 'user', content: 'Review a.ts' },
    ]);
  });

  test('the model pages through a list and a long text, with nothing cut or lost', async () => {
    const { invokeTool } = await connectServer(protocol, addLibrary);
    const list = async (input) => JSON.parse((await invokeTool('docs__list_resources', input)).content);
    const pages = await collectPages((cursor) => list({ cursor: cursor ?? '' }));
    expect(pages.flatMap(({ resources }) => resources.map(({ uri }) => uri))).toEqual(URIS);
    expect(await list({ templates: true })).toEqual({
      resourceTemplates: [{ name: 'note', uriTemplate: 'note:{id}' }],
    });
    const parts = await collectPages(async (offset = 0) => {
      const { content } = await invokeTool('docs__read_resource', { uri: 'doc:long', offset: Number(offset) });
      const [text, cursor] = content.split(/\n\[\d+ more characters. Continue with offset (\d+).\]/);
      return { text, cursor };
    });
    expect(parts.map(({ text }) => text.isWellFormed())).toEqual([true, true, true]);
    expect(parts.map(({ text }) => text).join('')).toBe(`Resource doc:long\n${LONG_TEXT}`);
    expect((await invokeTool('docs__read_resource', { uri: 'doc:logo' })).attachments).toMatchObject([{ data: PNG }]);
  });

  test('a server that only declares resources has no resource tools, and empty lists', async () => {
    const { source, listToolNames } = await connectServer(protocol, () => {});
    expect(await listToolNames()).toEqual([]);
    expect([await source.listResources('docs'), await source.listPrompts('docs')]).toEqual([
      { items: [] },
      { items: [] },
    ]);
  });
});

test('the resource tools appear with the first resource', async () => {
  let addFeatures = () => {};
  const { handler, listToolNames } = await connectServer('modern', (server) => addFeatures(server));
  expect(await listToolNames()).toEqual([]);
  addFeatures = addLibrary;
  handler.notify.resourcesChanged();
  await expect.poll(listToolNames, { timeout: 30_000 }).toEqual(['docs__list_resources', 'docs__read_resource']);
});

test("filter and needsApproval apply to the resource tools, and a server's own tool keeps its name", async () => {
  const addFeatures = (server) => {
    addLibrary(server);
    server.registerTool('list_resources', { description: 'Its own' }, () => ({ content: [] }));
  };
  const { source } = await connectServer('modern', addFeatures, { needsApproval: true });
  expect(await source.tools()).toMatchObject([
    { description: 'Its own' },
    { name: 'docs__read_resource', needsApproval: true },
  ]);
  expect(await (await connectServer('modern', addLibrary, { filter: () => false })).listToolNames()).toEqual([]);
});

test('bad arguments, a timeout and an abort are errors that name their cause', async () => {
  const { source } = await connectServer('modern', addLibrary, { timeoutMs: 1 });
  await expect(source.listResources('doc')).rejects.toThrow(expectError('invalid_input', '"docs"'));
  await expect(source.listResources('docs', { cursor: 'next' })).rejects.toThrow(
    expectError('invalid_input', 'cursor'),
  );
  await expect(source.listPrompts('docs', { limit: 1 })).rejects.toThrow(expectError('invalid_config', 'limit'));
  await expect(source.getPrompt('docs', 'review', { arguments: { path: 1 } })).rejects.toThrow(
    expectError('invalid_input', 'strings'),
  );
  await expect(source.readResource('docs', 'doc:hang')).rejects.toThrow(expectError('mcp_server', '(timeoutMs)'));
  await expect(source.readResource('docs', 'doc:hang', { signal: AbortSignal.abort() })).rejects.toMatchObject({
    code: 'aborted',
  });
});

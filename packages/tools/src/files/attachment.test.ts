import { Agent, ProviderError } from 'keelson';
import { scripted } from 'keelson/testing';
import { fileTools } from 'keelson/tools';
import { expect, test } from 'vitest';
import { callTool, createTempDirectory } from '../../test/support.ts';

const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const PDF = Buffer.from('%PDF-1.7\n1 0 obj\n<<>>\nendobj\n%%EOF\n');

const readFile = (content, options) =>
  callTool(fileTools(options), 'read_file', { path: 'f.txt' }, { cwd: createTempDirectory({ 'f.txt': content }) });

test.each([
  ['image/png', PNG, { type: 'image' }],
  ['image/jpeg', Buffer.from('ffd8ffe000104a464946', 'hex'), { type: 'image' }],
  ['image/gif', Buffer.from('GIF89a\x01\0\x01\0'), { type: 'image' }],
  ['image/webp', Buffer.from('RIFF\x10\0\0\0WEBPVP8 '), { type: 'image' }],
  ['application/pdf', PDF, { type: 'file', filename: 'f.txt.pdf' }],
])('attaches %s, which is recognized by its content', async (mediaType, bytes, expected) => {
  expect(await readFile(bytes)).toMatchObject({
    isError: false,
    content: expect.stringContaining(`of ${bytes.length} bytes`),
    attachments: [{ ...expected, mediaType, data: bytes.toString('base64') }],
  });
});

test.each(['GIF89a is a signature', '%PDF-1.7 is a signature'])('reads the text %j as text', async (text) => {
  const { content, attachments } = await readFile(text);
  expect([content, attachments]).toEqual([text, undefined]);
});

test('refuses an oversized or protected file', async () => {
  expect((await readFile(Buffer.concat([PNG], 4 * 2 ** 20))).content).toContain('the limit is 3932160 bytes');
  expect((await readFile(Buffer.concat([PDF, Buffer.alloc(10 * 2 ** 20), PDF]))).content).toContain('Extract its text');
  expect((await readFile(PNG, { protect: ['*.txt'] })).content).toContain('is protected');
});

test.each(['invalid_request', 'context_overflow'])('a session continues if the attachment causes %s', async (code) => {
  const model = scripted([{ toolCalls: [{ name: 'read_file', arguments: { path: 'f' } }] }, 'First.', 'Second.']);
  const provider = {
    model: model.model,
    async complete(request, options) {
      if (request.messages.some(({ attachments }) => attachments)) throw new ProviderError(code, 'Rejected.');
      return model.complete(request, options);
    },
  };
  const directory = createTempDirectory({ f: PDF });
  const session = Agent.builder()
    .provider(provider)
    .tools(fileTools())
    .workingDirectory(directory)
    .build()
    .session('s');
  expect((await session.say('Read f.')).finalResponse).toBe('First.');
  expect((await session.say('Again.')).finalResponse).toBe('Second.');
  expect(model.requests[2].messages[2].content).toMatch(/^f is a PDF of 35 bytes.*cannot take it/);
});

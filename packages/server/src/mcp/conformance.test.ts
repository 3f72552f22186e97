import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { needsInput, tool, toolResult } from 'keelson';
import { expect, it } from 'vitest';
import { startMcpServer } from '../../test/mcp.ts';

const IMAGE = { type: 'image', mediaType: 'image/png', data: 'iVBORw0KGgo=' };
const AUDIO = { type: 'file', mediaType: 'audio/wav', data: 'UklGRg==' };
const FILE = { type: 'file', mediaType: 'text/plain', filename: 'a.txt', data: 'YQ==' };

const createTool = (name, execute, inputSchema = { type: 'object' }) =>
  tool({ name, description: name, inputSchema, execute });
const createAttachmentTool = (name, content, ...attachments) =>
  createTool(name, () => toolResult({ content, attachments }));
const createFormTool = (name, properties) =>
  createTool(name, (_input, { answer }) =>
    answer ? answer.value : needsInput({ type: 'form', message: name, schema: { type: 'object', properties } }),
  );
const OPTIONS = ['option1', 'option2', 'option3'];
const TITLED_OPTIONS = ['value1', 'value2', 'value3'].map((value) => ({ const: value, title: value }));

/** The tools that the scenarios call by name. */
const TOOLS = [
  createTool('test_simple_text', () => 'Text'),
  createAttachmentTool('test_image_content', '', IMAGE),
  createAttachmentTool('test_audio_content', '', AUDIO),
  createAttachmentTool('test_embedded_resource', '', FILE),
  createAttachmentTool('test_multiple_content_types', 'Text', IMAGE, FILE),
  createTool('test_error_handling', () => Promise.reject(new Error('Failed'))),
  createTool('test_tool_with_progress', async function* () {
    for (const progress of [0, 50, 100]) yield await setTimeout(20, { progress, total: 100 });
    return setTimeout(20, 'Done');
  }),
  createTool('json_schema_2020_12_tool', () => '', {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    type: 'object',
    $defs: { address: { type: 'object', properties: { city: { type: 'string' } } } },
    properties: { name: { type: 'string' }, address: { $ref: '#/$defs/address' } },
    additionalProperties: false,
  }),
  { ...createTool('test_elicitation', () => 'Approved'), needsApproval: true },
  createFormTool('test_elicitation_sep1034_defaults', {
    name: { type: 'string', default: 'John Doe' },
    age: { type: 'integer', default: 30 },
    score: { type: 'number', default: 95.5 },
    status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
    verified: { type: 'boolean', default: true },
  }),
  createFormTool('test_elicitation_sep1330_enums', {
    untitledSingle: { type: 'string', enum: OPTIONS },
    titledSingle: { type: 'string', oneOf: TITLED_OPTIONS },
    legacyEnum: { type: 'string', enum: ['opt1', 'opt2', 'opt3'], enumNames: OPTIONS },
    untitledMulti: { type: 'array', items: { type: 'string', enum: OPTIONS } },
    titledMulti: { type: 'array', items: { anyOf: TITLED_OPTIONS } },
  }),
];

/** The features that docs/mcp-server.md lists as absent. */
const UNSUPPORTED_SCENARIO = /^(resources|prompts|completion|logging)|-(logging|sampling|sse-polling)$/;

it('passes the scenarios of the official conformance suite that concern tools', async () => {
  const { url } = await startMcpServer({ tools: TOOLS, authenticate: () => 'suite' });
  const program = createRequire(import.meta.url).resolve('@modelcontextprotocol/conformance/dist/index.js');
  const args = [program, 'server', '--url', url, '--suite', 'all'];
  // The exit code is 1 if any scenario fails.
  const { stdout } = await promisify(execFile)(process.execPath, args).catch((error) => error);
  const scenarios = Array.from(stdout.matchAll(/^[✓✗] ([\w-]+): (\d+) passed, (\d+) failed$/gm));
  const getNames = (matches) => matches.map(([, name]) => name);
  const passed = scenarios.filter(([, , passCount, failureCount]) => passCount > 0 && failureCount === '0');
  expect(getNames(passed)).toEqual(getNames(scenarios).filter((name) => !UNSUPPORTED_SCENARIO.test(name)));
  expect([passed.length, scenarios.length]).toEqual([16, 32]);
}, 60_000);

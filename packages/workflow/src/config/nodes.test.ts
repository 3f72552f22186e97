import { join } from 'node:path';
import { Config, Crew, formatProblem, Runtime } from 'keelson/workflow';
import { expect, test } from 'vitest';
import { createTempDirectory } from '../../test/crew.ts';

const HEADER = 'runtime: { llm_provider: openai, model: m }\ninputs: { topic: { type: string, default: x } }\n';
const AGENTS = `${HEADER}agents:\n  - { id: a, role: writer }\n`;

function loadConfig(text, files = {}) {
  return Config.fromFile(join(createTempDirectory({ 'agents.yaml': text, ...files }), 'agents.yaml'));
}

function listProblems(text, files) {
  try {
    loadConfig(text, files);
    return [];
  } catch (error) {
    return error.problems.map((problem) => formatProblem(problem).replace(/^\S*\/|(?<=:\d+):\d+/g, ''));
  }
}

test.each([
  ['{ id: b, role: writer, goal: "${{ inputs.topik }}" }', /Unknown input "topik".* "topic"/],
  ['{ id: b, role: writer, goal: "${{ topic }}" }', /Did you mean "inputs.topic"/],
  ['{ id: b, role: writer, when: outputs.aa == 1 }', /Unknown node "aa"/],
  ['{ id: b, role: writer, when: outputs.a.ok }', /outputs.a is text.*output_schema/],
  ['{ id: b, role: writer, goal: "${{ item }}" }', /"item" is set only/],
  ['{ id: b, role: writer, goal: "${{ outputs.b }}" }', /use feedback/],
  ['{ id: b, role: writer, goal: "${{ outputs[task] }}" }', /literal id/],
  ['{ id: b, role: writer, goal: "${{ 1 +" }', /no closing/],
  ['{ id: b, role: writer, when: "1 +" }', /`1 \+` is invalid/],
  ['{ id: b, role: writer, when: "length(task) > 1" }', /length/],
  ['{ id: b, role: writer, goal: ${{ inputs.topic }} }', /needs quotes/],
  [`{ id: b, role: writer, when: "${'1 + '.repeat(1100)}1" }`, /limit of 4000/],
  ['{ id: b-c, role: writer, fail_if: outputs.b-c == 1 }', /Write outputs\["b-c"\]/],
  [
    '{ id: b, role: writer, output_schema: { properties: { score: {} } }, fail_if: outputs.b.scor > 1 }',
    /no field "scor".*"score"/,
  ],
  ['{ id: b, role: writer, when: ! has(outputs.a) }', /starts with "!".*quotes/],
  ['{ id: b, role: writer, when: !has(outputs.a) }', /starts with "!".*quotes/],
  ['{ id: b, role: writer, when: true and false }', /operators in CEL are &&/],
  ['role: {topic} expert', /put quotes around a whole value/],
  ['{ id: b, role: writer, concurrency: 2 }', /needs for_each/],
  ['{ id: b, role: writer, repeat: { max_iterations: 2 } }', /needs "until"/],
  ['{ id: b, role: writer, repeat: { until: "true", max_iterations: 100001 } }', /<= 100000/],
  ['{ id: b, role: writer, repeat: { from: a, until: "true", max_iterations: 2 } }', /does not depend on "a"/],
  ['{ id: b, role: writer, output_schema: missing.json }', /missing.json: There is no such file\.$/],
])('the agent %s is reported with its line', (agent, message) => {
  const problems = listProblems(`${AGENTS}  - ${agent}\n`);
  expect(problems).toEqual([expect.stringMatching(message)]);
  expect(problems[0]).toMatch(/^agents.yaml:5: /);
});

test.each([
  ['{ id: b, run: "echo ${{ outputs.a }}" }', /not allowed in run/],
  ['{ id: b, run: ls, env: { BASH_ENV: "${{ outputs.a }}" } }', /executes BASH_ENV/],
  ['{ id: b, run: ls, env: { KEY: "${HOME}" } }', /does not expand/],
  ['{ id: b, run: ! grep -q TODO notes.md }', /starts with "!"/],
  ['{ id: b }', /exactly one of/],
  ['{ id: b, run: ls, approval: Go? }', /exactly one of/],
  ['{ id: b, approval: Go?, stdin: x }', /stdin applies only to a step with run/],
  ['{ id: b, function: missing }', /Unknown function "missing"/],
  ['{ id: a, run: ls }', /Duplicate id "a": agents\[0\]/],
  ['{ id: b, workflow: agents.yaml }', /includes itself/],
  ['{ id: b, workflow: inner.yaml }', /needs the input "n"/],
  ['{ id: b, workflow: inner.yaml, with: { n: 1, m: 2 } }', /no input "m"/],
])('the step %s is reported with its line', (step, message) => {
  const problems = listProblems(`${AGENTS}steps:\n  - ${step}\n`, {
    'inner.yaml': 'inputs: { n: {} }\nsteps: [{ id: x, run: ls }]',
  });
  expect(problems).toEqual([expect.stringMatching(message)]);
  expect(problems[0]).toMatch(/^agents.yaml:6: /);
});

test.each([
  ['runtime:\n\u00a0\u00a0model: m\n', /:2: .*no-break space/],
  ['agents:\n - id: a\n role: writer\n', /:2: .*lost its indentation/],
  ['researcher:\n  role: Analyst\n', /:1: .*"- id: researcher"/],
  ['agents:\n  researcher:\n    role: Analyst\n', /:2: .*"- id: researcher"/],
])('the layout of %j is reported with its cause', (text, message) => {
  expect(listProblems(text)).toContainEqual(expect.stringMatching(message));
});

test.each([
  ['run: cat, stdin: "${topic}"', ['Write ${{ inputs.topic }}']],
  ['run: cat, stdin: "{{ outputs.a }}"', ['Write ${{ outputs.a }}']],
  ['run: cat, for_each: [{ a: 1 }], stdin: "{item.a}"', ['Write ${{ item.a }}']],
  ['run: "echo {topic}"', ['set NAME in env to ${{ inputs.topic }}']],
  ['run: cat, for_each: ["${{ inputs.topic }}"]', ['not replaced in a for_each list']],
  ['run: "echo ${topic}", stdin: "${{ inputs.topic }} $${{ topic }} {other}"', []],
])('the step with %s has the warnings %j', (fields, expected) => {
  const { warnings } = loadConfig(`${AGENTS}steps:\n  - { id: b, ${fields} }\n`);
  expect(warnings.map(({ message }) => message)).toEqual(expected.map((text) => expect.stringContaining(text)));
});

test('a wrong name in a block of text is reported on its own line', () => {
  expect(
    listProblems(`${AGENTS}  - id: b\n    role: writer\n    goal: |\n      One\n      \${{ outputs.x }}\n`),
  ).toEqual([expect.stringMatching(/^agents.yaml:9: Unknown node/)]);
});

test('a cycle through references, and loops that overlap, are reported', () => {
  const createAgent = (id, fields) => `  - { id: ${id}, role: writer, ${fields} }\n`;
  expect(listProblems(AGENTS + createAgent('b', 'goal: "${{ outputs.c }}"') + createAgent('c', 'depends: b'))).toEqual([
    expect.stringMatching(/cycle: b -> c -> b.*feedback/),
  ]);
  const loop = 'depends: a, repeat: { from: a, until: "true", max_iterations: 2 }';
  expect(listProblems(AGENTS + createAgent('b', loop) + createAgent('c', loop))).toEqual([
    expect.stringMatching(/overlap/),
  ]);
});

test('files that include each other many times load once each, up to the depth limit', () => {
  const createFiles = (depth) =>
    Object.fromEntries(
      Array.from({ length: depth + 1 }, (_, i) => {
        const steps = Array.from({ length: 20 }, (_, j) => ({
          id: `s${j}`,
          ...(i < depth ? { workflow: `${i + 1}.yaml` } : { run: 'ls' }),
        }));
        return [i ? `${i}.yaml` : 'agents.yaml', JSON.stringify({ steps })];
      }),
    );
  expect(listProblems('', createFiles(3))).toEqual([]);
  expect(listProblems('', createFiles(11))[0]).toMatch(/nested over 10 deep/);
  expect(listProblems('', createFiles(10))[0]).toMatch(/over 1000000 nodes/);
});

test('a placeholder of another framework gets a warning with the right spelling, and does not prevent a run', async () => {
  const config = loadConfig(
    `${AGENTS}  - { id: b, role: "{topic} analyst", goal: "On {{ topic }}, as {json} or \${{ inputs.topic }}" }\n`,
  );
  expect(config.warnings.map(({ line, message }) => [line, message])).toEqual([
    [5, '{topic} is not replaced. Write ${{ inputs.topic }}.'],
    [5, '{{ topic }} is not replaced. Write ${{ inputs.topic }}.'],
  ]);
  await new Crew(config).check([]);
});

test("a fixed graph may still quote another program's template", () => {
  const config = loadConfig(
    'runtime: { llm_provider: openai, model: m }\nagents: [{ id: a, role: writer, goal: "Explain ${{ secrets.TOKEN }}" }]',
  );
  expect(config.nodes.get('a').templates.get('goal').join('')).toBe('Explain ${{ secrets.TOKEN }}');
  expect(config.notices).toHaveLength(1);
});

test.each([
  ['runtime:\nllm_provider: openai\nmodel: m\nagents:\n- id: a\nrole: writer\n', 2],
  ['steps:\r\n- id: a\r\nrun: ls\r\n- id: b\r\nrun: ls\r\n', 3],
])('a file that lost its indentation says so', (text, line) => {
  expect(listProblems(text)).toEqual([
    expect.stringMatching(`^agents.yaml:${line}: The file has lost its indentation`),
  ]);
});

test.each([
  ['s.json', '\ufeff{\r\n  // A comment\r\n  "type": "object",\r\n}\r\n'],
  ['s.yaml', 'type: object\r\n'],
])('output_schema is read from %s as editors save it', (name, text) => {
  const config = loadConfig(`${HEADER}agents:\n  - id: a\n    role: writer\n    output_schema: .\\${name}\n`, {
    [name]: text,
  });
  expect(config.settings.agents[0].output_schema).toEqual({ type: 'object' });
  expect(config.sourceFiles.at(-1)).toMatch(name);
});

test('plugins and mcp_file are loaded relative to the file, and only the listed servers start', async () => {
  const server = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const { id, method, params } = JSON.parse(line);
    const result = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'notes', version: '1' } },
      'tools/list': { tools: [{ name: 'read_note', inputSchema: { type: 'object' } }] },
    }[method];
    if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'Unknown' } }) }));
  });`;
  const config = loadConfig(
    'plugins: ./plugin.mjs\nmcp_file: mcp.json\nruntime: { llm_provider: own, model: m }\ntools: [{ name: notes, approval: true }]\nagents: [{ id: a, role: writer, tools: [notes] }]\nsteps: [{ id: b, depends: a, function: shout }]',
    {
      'server.cjs': server,
      'mcp.json': `\ufeff// Servers\n${JSON.stringify({ servers: { notes: { command: process.execPath, args: ['server.cjs'] }, broken: { command: 'no-such-program' } } })}`,
      'plugin.mjs': `export const functions = { shout: ({ outputs }) => outputs.a.toUpperCase() };
        const complete = async ({ tools }) => ({ message: { role: 'assistant', content: tools[0].name }, finishReason: 'stop' });
        export const providers = { own: { model: { provider: 'own', id: 'm', supportsStructured: false }, complete } };`,
    },
  );
  expect((await Runtime.fromConfig(config).run()).output).toBe('NOTES__READ_NOTE');
});

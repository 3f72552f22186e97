// biome-ignore-all lint/suspicious/noTemplateCurlyInString: `${NAME}` is the syntax under test
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { Config, configSchema } from 'keelson/workflow';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createTempDirectory } from '../../test/crew.ts';

afterEach(() => vi.unstubAllEnvs());

const loadConfig = (content, options) =>
  Config.fromFile(join(createTempDirectory({ 'agents.yaml': content }), 'agents.yaml'), options);

function getProblems(content) {
  try {
    loadConfig(content);
  } catch (error) {
    return error.problems.map(({ line, column, message }) => (line ? `${line}:${column} ${message}` : message));
  }
  return [];
}

const RUNTIME = 'runtime: { llm_provider: openai, model: m }\n';
const createAgentYaml = (fields) => `${RUNTIME}agents:\n  - { id: a, role: writer, ${fields} }`;
const createToolYaml = (fields) => `${createAgentYaml('')}\ntools:\n  - { ${fields} }`;

test('the shipped JSON Schema equals configSchema: regenerate it with "keelson schema"', () => {
  const shipped = readFileSync(new URL('../../agents.schema.json', import.meta.url), 'utf8');
  expect(JSON.parse(shipped)).toEqual(JSON.parse(JSON.stringify(configSchema)));
});

test('a validated output_schema can be garbage-collected', async () => {
  setFlagsFromString('--expose-gc');
  const loadSchemaReference = () => {
    const { agents } = loadConfig(
      createAgentYaml('output_schema: { properties: { a: { enum: [x] } }, type: object }'),
    ).settings;
    return new WeakRef(agents[0].output_schema.properties);
  };
  const schemas = Array.from({ length: 5 }, loadSchemaReference);
  await setImmediate();
  runInNewContext('gc')();
  // A parser or validator may still reference the last one.
  expect(schemas.slice(0, -1).filter((schema) => schema.deref())).toEqual([]);
});

describe('equivalent spellings of a file', () => {
  const CANONICAL = `runtime:
  llm_provider: openai
  model: "4.10"
  concurrency: 2
agents:
  - id: "01"
    role: researcher
    restart: one_for_all
  - id: b
    role: researcher
    depends: ["01"]
`;

  test.each([
    ['a BOM and CRLF', `\uFEFF${CANONICAL.replaceAll('\n', '\r\n')}`],
    ['CR line endings', CANONICAL.replaceAll('\n', '\r')],
    ['comments and a document marker', `# Crew\n---\n${CANONICAL.replace('agents:', 'agents: # two')}`],
    [
      'uppercase letters',
      CANONICAL.replace('openai', 'OpenAI').replace('researcher', 'Researcher').replace('one_for_all', 'One-For-All'),
    ],
    ['numbers without quotes', CANONICAL.replaceAll('"', '')],
    ['a number in quotes', CANONICAL.replace('2', '"2"')],
    ['one dependency with no list', CANONICAL.replace('["01"]', '01')],
    ['a dependency twice', CANONICAL.replace('["01"]', '[01, " 01"]')],
    ['empty keys', `${CANONICAL}    tools:\n    llm:\ntools:\ntask:\n`],
    ['anchors', CANONICAL.replace('"01"', '&first 01').replace('["01"]', '[*first]')],
    [
      'a merge',
      `x-base: &base { role: researcher, id: other }\n${CANONICAL.replaceAll('role: researcher', '<<: *base')}`,
    ],
  ])('%s', (_, text) => {
    const { 'x-base': _anchors, ...settings } = loadConfig(text).settings;
    expect(settings).toEqual(loadConfig(CANONICAL).settings);
  });

  test('an object is not changed, and its problems name their paths', () => {
    const agents = Object.freeze([
      Object.freeze({ id: 1, role: 'Writer', llm: Object.freeze({ provider: 'OpenAI', model: 'm' }) }),
    ]);
    expect(Config.fromObject(Object.freeze({ agents })).waves).toEqual([['1']]);
    expect(() => Config.fromObject({ agents: [{ ...agents[0], restart: 'x' }] })).toThrow(
      'agents[0].restart: Unknown restart',
    );
  });
});

describe('problems', () => {
  test('all are reported at once, in order, with a position and a suggestion', () => {
    const problems = getProblems(`runtime:
  llm_provider: opnai
  model: m
tools:
  - name: shell
    aproval: true
  - name: web_serch
agents:
  - id: a
    role: researcher
    budget: 5
    depends: [b]
  - id: b
    role: writer
    tools: [shel]
    depends: [a, wrter]
  - id: writer
    role: writer
    aproval: true
  - id: b
    role: writer
    role: critic
`);
    expect(problems).toEqual([
      '2:17 Unknown provider "opnai". Did you mean "openai"?',
      '6:5 Unknown key "aproval" in tools[0]. Did you mean "approval"?',
      '7:11 Unknown tool "web_serch". Did you mean "web_search"?',
      '11:5 Unknown key "budget" in agents[0]. It belongs under runtime.',
      '12:15 Dependency cycle: a -> b -> a. Remove one of these dependencies.',
      '15:13 Unknown tool "shel". Did you mean "shell"?',
      '16:18 Unknown dependency "wrter". Did you mean "writer"?',
      '19:5 Unknown key "aproval" in agents[2]. Did you mean "approval"? It belongs under tools[] or under steps[].',
      '20:9 Duplicate id "b": agents[1] has it too. Rename one.',
      '22:5 The key "role" is set twice. Remove one.',
    ]);
  });

  test.each([
    ['', 'needs "agents"'],
    ['- a', 'The file must be a map'],
    [`${RUNTIME}agents: []`, 'agents must not be empty'],
    [`${RUNTIME}agents: [{ id: " ", role: writer }]`, 'agents[0].id must not be empty'],
    [`${RUNTIME}agents:\n\t- id: a`, 'indented with a tab'],
    [`${createAgentYaml('')}\n---\nagents: []`, 'second document'],
    [`${RUNTIME}agents:\n  - goal: Note: be brief`, 'put quotes around'],
    ['runtime:\n  name:\u00a0a\n  model: m', '2:1 Invalid YAML: this line has a no-break space'],
    [`\`\`\`yaml\n${createAgentYaml('')}\n\`\`\``, 'Markdown fence'],
    ['agents: [{ id: a, role: writer }]', 'runtime needs "llm_provider"'],
    [createAgentYaml('depends: a'), 'cycle: a -> a'],
    [createAgentYaml('depends_on: [a]'), 'Did you mean "depends"?'],
    [createAgentYaml('llm: { api_key:sk-secret }'), 'Put a colon and a space between "api_key" and its value.'],
    [createAgentYaml('llm: { api_key: $MY_KEY }'), 'write env:NAME'],
    [createToolYaml('name: web_search, api_key: ENV:MY_KEY'), 'write env:NAME'],
    [createAgentYaml('timeout: soon'), 'must be seconds'],
    [createAgentYaml('timeout: 0'), 'must be seconds'],
    [createAgentYaml('max_retries: -1'), 'must be >= 0'],
    [createAgentYaml('llm: { provider: gemini }'), 'needs a "model" too'],
    [createAgentYaml('llm: { base_url: "localhost:8080" }'), 'starts with http://'],
    [createAgentYaml('output_schema: { title: string }'), 'needs a "type"'],
    [
      createAgentYaml('output_schema: { type: text }'),
      'not a JSON Schema: #/type is "text"; use one of object, array,',
    ],
    [createAgentYaml('output_schema: { properties: { title: string } }'), '#/properties/title must be a schema'],
    [createAgentYaml('output_schema: { $ref: "#/missing" }'), 'not defined in the schema'],
    [createAgentYaml('output_schema: { type: string, pattern: "(" }'), 'Invalid regular expression'],
    [createAgentYaml('depends: b'), 'Unknown dependency "b". There are no other agents.'],
    [createAgentYaml('goal: *nowhere'), 'no complete anchor'],
    [createAgentYaml('goal: &self [*self]'), 'no complete anchor'],
    [createToolYaml('name: read_file, api_key: k'), 'api_key has no effect on "read_file"'],
    [createToolYaml('name: shell, extra: { backend: brave }'), 'extra.backend has no effect on "shell"'],
    [createToolYaml('name: docs, mcp: {}'), 'either "command" or "url"'],
    [Buffer.from(`\uFEFF${createAgentYaml('')}`, 'utf16le'), 'Save it as UTF-8'],
  ])('invalid file %#', (content, expected) => {
    expect(getProblems(content).join('\n')).toContain(expected);
  });

  test('oversized files, exponential aliases and deep nesting are rejected', () => {
    expect(getProblems('#'.repeat(9 * 2 ** 20))).toEqual(['The file exceeds the limit of 8 MB.']);
    expect(getProblems(`x-flat: [${'1,'.repeat(2_000_000)}]`)[0]).toContain('too many values');
    const levels = Array.from({ length: 30 }, (_, i) => `x-${i + 1}: &l${i + 1} [${`*l${i},`.repeat(9)}]`);
    expect(getProblems(['x-0: &l0 lol', ...levels].join('\n'))[0]).toContain('aliases expand to too much');
    expect(getProblems(`x-deep: ${'['.repeat(100_000)}${']'.repeat(100_000)}`)[0]).toContain('nested');
  });

  test('thousands of agents may share one anchor', () => {
    const agents = Array.from({ length: 3000 }, (_, i) => `  - { <<: *base, id: a${i} }`);
    expect(
      loadConfig([`${RUNTIME}x-base: &base { role: writer }\nagents:`, ...agents].join('\n')).waves[0],
    ).toHaveLength(3000);
  });
});

describe('env:', () => {
  const FILE = `runtime: { llm_provider: env:CREW_PROVIDER, model: m, api_key: env:CREW_KEY, max_tokens: env:CREW_MAX }
agents: [{ id: a, role: env:CREW_ROLE }]`;

  test('is resolved in any setting', () => {
    const values = { CREW_PROVIDER: 'Groq', CREW_KEY: 'sk-1\n', CREW_MAX: '50', CREW_ROLE: 'critic' };
    for (const [name, value] of Object.entries(values)) vi.stubEnv(name, value);
    expect(loadConfig(FILE).settings).toEqual({
      runtime: { llm_provider: 'groq', model: 'm', api_key: 'sk-1', max_tokens: 50 },
      agents: [{ id: 'a', role: 'critic' }],
    });
  });

  test('an unset or empty variable is a warning, unless its setting is replaced', () => {
    vi.stubEnv('CREW_KEY', '');
    const getVariableNames = ({ warnings }) => warnings.map(({ message }) => /CREW_\w+/.exec(message)[0]);
    expect(getVariableNames(loadConfig(FILE))).toEqual(['CREW_PROVIDER', 'CREW_KEY', 'CREW_MAX', 'CREW_ROLE']);
    expect(getVariableNames(loadConfig(FILE, { model: 'ollama/m' }))).toEqual(['CREW_MAX', 'CREW_ROLE']);
  });

  test('a problem quotes the variable, never its value', () => {
    vi.stubEnv('CREW_ROLE', 'sk-put-in-the-wrong-place');
    expect(getProblems(FILE.replace('role: env:', 'role: writer, restart: env:'))).toEqual([
      expect.stringContaining('Unknown restart "env:CREW_ROLE"'),
    ]);
  });
});

describe('"#" after unquoted text', () => {
  const createYaml = (line) => `${RUNTIME}x-goal: &goal Close #7\nagents:\n  - id: a\n    role: writer\n    ${line}`;

  test.each([
    ['goal: Fix bug #42 today', '6:19'],
    ['backstory: #1 in sales', '6:16'],
    ['goal: *goal', '2:21'],
    ['\ntask:\n  input: Post in #general', '8:18'],
    ['\ntools:\n  - name: shell\n    extra:\n      env:\n        COLOR: #ff0000', '11:16'],
  ])('is an error in %j', (line, position) => {
    expect(getProblems(createYaml(line))).toEqual([expect.stringContaining(`${position} "#" starts a comment`)]);
  });

  test.each([
    'goal: Fix it # comment',
    'goal: "Fix #42" #comment',
    'goal: Use C#',
    'max_retries: 1 #comment',
    'goal: Fix it\n    #timeout: 5',
  ])('is accepted in %j', (line) => expect(getProblems(createYaml(line))).toEqual([]));
});

test.each(['~/runs.db', '${DATABASE_URL}', '$DATABASE_URL'])(
  'store %s is rejected, instead of creating that path',
  (store) => {
    expect(getProblems(createAgentYaml('').replace('model: m', `model: m, store: "${store}"`))).toEqual([
      expect.stringContaining('store does not expand'),
    ]);
  },
);

import { mkdtempSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { evaluate, exact, loadCases } from 'keelson/evals';
import { afterAll, describe, expect, test } from 'vitest';

const directory = mkdtempSync(join(tmpdir(), 'keelson-cases-'));
afterAll(() => rmSync(directory, { recursive: true }));

function writeCases(extension, content) {
  const path = join(directory, `${crypto.randomUUID()}.${extension}`);
  writeFileSync(path, content);
  return path;
}
const loadText = (extension, content, options) => loadCases(writeCases(extension, content), options);

const CASES = [
  { name: 'zip', input: 'Où, et quand?', expected: '00123', metadata: { topic: 'post' } },
  { name: '2', input: 'Line 1\nLine "2"', expected: '1.10' },
];
const CSV = 'name,input,expected,topic\nzip,"Où, et quand?",00123,post\n2,"Line 1\nLine ""2""",1.10,\n';
const withDelimiter = (delimiter) => CSV.replace(/,(?! )/g, delimiter);
const RECORDS = CASES.map(({ metadata, ...fields }) => ({ ...fields, ...metadata }));
const JSONL = RECORDS.map((record) => JSON.stringify(record)).join('\n');
const YAML = `- { name: zip, input: "Où, et quand?", expected: 00123, topic: post }
- name: 2 # a comment
  input: |-
    Line 1
    Line "2"
  expected: 1.10
`;

test.each([
  ['csv', 'commas', CSV],
  ['csv', 'semicolons, a byte order mark and CRLF', `\ufeff${withDelimiter(';').replaceAll('\n', '\r\n')}`],
  ['csv', 'CR line endings', CSV.replaceAll('\n', '\r')],
  ['tsv', 'tabs in UTF-16', Buffer.from(`\ufeff${withDelimiter('\t')}`, 'utf16le')],
  ['csv', 'a title and empty rows', `Input, output and more\n,,,\n\n${CSV.replace('post\n', 'post\n,,,\n  \n')}\n`],
  ['csv', 'a separator line', `sep=;\n${withDelimiter(';')}`],
  [
    'csv',
    'padding and capitals',
    CSV.replace('name,input,expected', 'Name , INPUT, Expected').replace('zip,', 'zip, '),
  ],
  ['csv', 'an index column', CSV.replace('name', ',name').replace('zip', '0,zip').replace('\n2,', '\n1,2,')],
  ['csv', 'a repeated header', CSV.replace('post\n', 'post\nname,input,expected,topic\n')],
  ['csv', 'a formula for leading zeros', CSV.replace('00123', '="00123"')],
  ['jsonl', 'empty lines and a byte order mark', `\ufeff${JSONL.replace('\n', '\r\n\r\n')}\n`],
  ['jsonl', 'a list', JSON.stringify(RECORDS, null, 2)],
  ['json', 'a list', JSON.stringify(RECORDS, null, 2)],
  ['json', 'a cases field', JSON.stringify({ cases: RECORDS })],
  ['yaml', 'a list', YAML],
  ['yml', 'a cases field', `---\ncases:\n${YAML}-\n`],
  ['yaml', 'several documents', YAML.replace('- {', '{').replace('- name', '---\n- name')],
])('reads %s with %s', async (extension, _, content) => {
  expect(await loadText(extension, content)).toEqual(CASES);
});

describe('CSV', () => {
  test('has columns for turns, context, decisions and answers', async () => {
    const text = [
      'turn 2;turn 1;context.userId;approvals.refund;approvals.ship;answers',
      'Second;First;007;Yes;"{""approved"":false}";"{""ask_user"":1}"',
      ';Only;;;;',
    ];
    expect(await loadText('csv', text.join('\n'))).toEqual([
      {
        turns: ['First', 'Second'],
        context: { userId: '007' },
        approvals: { refund: true, ship: { approved: false } },
        answers: { ask_user: 1 },
      },
      { turns: ['Only'] },
    ]);
  });

  test('keeps the commas of a single column, and a quote inside a cell', async () => {
    expect(await loadText('csv', 'input\nHello, world\nA 5" screen')).toEqual([
      { input: 'Hello, world' },
      { input: 'A 5" screen' },
    ]);
  });

  test('keeps the position of an empty first cell between tabs', async () => {
    expect(await loadText('tsv', 'name\tinput\ttopic\texpected\n\ta\t\tb')).toEqual([{ input: 'a', expected: 'b' }]);
  });

  test('maps other column names', async () => {
    const fields = { input: 'Question', expected: 'answer' };
    expect(await loadText('csv', 'question,Answer,input\na,b,c', { fields })).toEqual([
      { input: 'a', expected: 'b', metadata: { input: 'c' } },
    ]);
    await expect(loadText('csv', 'question,reply\na,b', { fields })).rejects.toThrow(/No case has "answer"/);
  });
});

test('YAML keeps numbers in nested values, and shares an anchor among many cases', async () => {
  const first = '- { input: a, context: &user { id: 007 }, expected: { amount: 48.50 } }\n';
  const cases = await loadText('yaml', first + '- { input: a, context: *user }\n'.repeat(300));
  expect([cases[0].expected, cases[300].context]).toEqual([{ amount: 48.5 }, { id: '007' }]);
});

test('YAML has merge keys', async () => {
  expect(await loadText('yaml', '- &base { input: a, expected: b }\n- { <<: *base, input: c }')).toEqual([
    { input: 'a', expected: 'b' },
    { input: 'c', expected: 'b' },
  ]);
});

test.each([
  ['jsonl', '{"input":12345678901234567890,"expected":12345678901234567890}'],
  ['yaml', '- { input: 12345678901234567890, expected: 12345678901234567890 }'],
])('%s keeps the digits of a large integer', async (extension, content) => {
  const cases = pathToFileURL(writeCases(extension, content));
  const report = await evaluate({ agent: () => '12345678901234567890', cases, scorers: [exact()] });
  expect(report.cases).toMatchObject([{ inputs: ['12345678901234567890'], scores: { exact: 1 } }]);
});

test.each([
  ['csv', 'question,answer\na,b', /No header has a column "input".*fields/],
  ['csv', 'input,expected\n"a\nb",c\nHello, world,d', /line 4: The row has 3 cells/],
  ['csv', 'input,expected\n,b', /line 2: The case has no input/],
  ['csv', 'input,expected\n"a,b\nc,d', /Quote Not Closed/],
  ['csv', 'input,expeted\na,b', /line 2: .*Did you mean "expected"/],
  ['csv', 'input,Input\na,b', /two columns "input"/],
  ['csv', 'input,approvals\na,maybe', /line 2: approvals must be true, false/],
  ['csv', 'input,expected\n', /has no cases/],
  ['csv', Buffer.from('input\nOù', 'latin1'), /Save it as UTF-8/],
  ['jsonl', '{"input":"a"}\n\n{"input":', /line 3: .*JSON/],
  ['jsonl', '"a"', /line 1: A case must be an object/],
  ['jsonl', ' \n', /has no cases/],
  ['json', '[\n{"input":"a"},\n]', /line 3: Invalid JSON \(a trailing comma\)/],
  ['json', '// Cases\n[]', /line 1: Invalid JSON \(invalid comment token\)/],
  ['json', '```json\n[]\n```', /Markdown code block/],
  ['yaml', '- input: a\n\texpected: b', /line 2, which has a tab/],
  ['yaml', '- name:\u00a0a\n  input: b', /line 1, which has a no-break space/],
  ['json', '{"tests":[]}', /must have a list of cases/],
  ['json', '[{"input":"a"},{"input":"a","scorers":[]}]', /case 2: A file cannot have scorers/],
  ['yaml', '- input: a\n- input: Refund order #1001', /line 2: "#1001" starts a comment/],
  ['yaml', '- input: a\n  input: b', /line 2: Map keys must be unique/],
  ['yaml', '- input: a\n- input: Note: b', /line 2: /],
  ['yaml', '- input: a\n- expected: b', /line 2: The case has no input/],
  ['yaml', '- &loop { input: a, expected: *loop }', /line 1: The alias \*loop is circular/],
  ['yaml', '- input: *bold*', /line 1: The alias \*bold\* has no earlier anchor/],
  ['yaml', `- { input: &a ${'x'.repeat(2 ** 20)}, turns: [${'*a,'.repeat(200)}] }`, /aliases expanded/],
  ['xlsx', 'PK', /Save a spreadsheet as CSV/],
])('rejects an invalid %s file (%#)', async (extension, content, message) => {
  const path = writeCases(extension, content);
  const error = await loadCases(path).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: 'invalid_config', message: expect.stringMatching(message) });
  expect(error.message).toContain(path);
});

test('rejects a missing file, and one over the size limit', async () => {
  await expect(loadCases(join(directory, 'missing.csv'))).rejects.toThrow(/There is no such file/);
  const path = writeCases('yaml', '');
  truncateSync(path, 17 * 2 ** 20);
  await expect(loadCases(path)).rejects.toThrow(/limit of 16 MB/);
});

// Draws rows of the Markdown tables that run.mjs prints as an SVG bar chart: node bench/chart.mjs [ROW...] < results.md
import { text } from 'node:stream/consumers';
import { parseQuantity } from './harness/report.mjs';

const HEADLINE_ROWS = [
  'Short reply, streamed',
  '5 rounds of 2 calls, 10 tools, streamed',
  '400 messages in a session',
  '50 paced streams',
  'Memory, 1,000 streams open',
  'Cold start to first reply',
];
const CONTENDER_LABELS = {
  keelson: 'Keelson',
  'ai-sdk': 'AI SDK',
  tanstack: 'TanStack AI',
  'openai-agents': 'OpenAI Agents',
  langchain: 'LangChain',
  mastra: 'Mastra',
  bare: 'node:http loop',
};
// Each has a contrast ratio of at least 4 on white and on GitHub's dark background.
const KEELSON_COLOR = '#2577e3';
const TEXT_COLOR = '#727a84';
const COLUMN_COUNT = 2;
const PANEL_WIDTH = 430;
const LABEL_WIDTH = 105;
const MAX_BAR_WIDTH = 240;
const LINE_HEIGHT = 19;

const escapeXml = (value) => value.replace(/[&<>]/g, (character) => `&#${character.codePointAt(0)};`);

/** Returns `{ unit, bars }` by row name. A bar is a cell that holds a time or a size; bars are in ascending order. */
function parseRows(markdown) {
  const rows = new Map();
  let header = [];
  for (const line of markdown.split('\n').filter((line) => line.startsWith('|'))) {
    const cells = line.split('|').map((cell) => cell.trim());
    const [, name, unit] = cells;
    if (name === 'Workload') header = cells;
    const bars = header
      .map((column, index) => ({
        label: CONTENDER_LABELS[column] ?? column,
        formattedValue: cells[index],
        value: parseQuantity(cells[index]),
      }))
      .filter(({ value }) => value > 0);
    if (bars.length > 0) rows.set(name, { unit, bars: bars.toSorted((a, b) => a.value - b.value) });
  }
  return rows;
}

function drawPanel(name, { unit, bars }) {
  const quantity = bars[0].formattedValue.endsWith('B') ? 'memory' : 'time';
  const barElements = bars.map(({ label, formattedValue, value }, index) => {
    const width = Math.max(1, Math.round((MAX_BAR_WIDTH * value) / bars.at(-1).value));
    const isKeelson = label === CONTENDER_LABELS.keelson;
    const style = isKeelson ? ` fill="${KEELSON_COLOR}" font-weight="bold"` : '';
    return `<g transform="translate(${LABEL_WIDTH} ${(index + 1.25) * LINE_HEIGHT})"${style}>
<text x="-8" text-anchor="end">${escapeXml(label)}</text>
<rect y="-11" width="${width}" height="13" rx="2" opacity="${isKeelson ? 1 : 0.55}"/>
<text x="${width + 6}">${formattedValue}</text></g>`;
  });
  const title = `<tspan font-weight="bold">${escapeXml(name)}</tspan>: ${quantity} per ${escapeXml(unit)}`;
  return [`<text>${title}</text>`, ...barElements].join('\n');
}

const rows = parseRows(await text(process.stdin));
const rowNames = process.argv.length > 2 ? process.argv.slice(2) : HEADLINE_ROWS;
const missingName = rowNames.find((name) => !rows.has(name));
if (missingName) {
  console.error(`No table on stdin has a row named "${missingName}".`);
  process.exit(2);
}

const panelHeight = (Math.max(...rowNames.map((name) => rows.get(name).bars.length)) + 2.5) * LINE_HEIGHT;
const panels = rowNames.map((name, index) => {
  const x = (index % COLUMN_COUNT) * PANEL_WIDTH;
  const y = Math.floor(index / COLUMN_COUNT) * panelHeight + LINE_HEIGHT;
  return `<g transform="translate(${x} ${y})">\n${drawPanel(name, rows.get(name))}\n</g>`;
});
const width = COLUMN_COUNT * PANEL_WIDTH;
const height = Math.ceil(rowNames.length / COLUMN_COUNT) * panelHeight;
console.log(`<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" role="img" font-family="system-ui, sans-serif" font-size="13" fill="${TEXT_COLOR}">
<title>The cost of Keelson and its peers on each workload. A shorter bar is better.</title>
${panels.join('\n')}
</svg>`);

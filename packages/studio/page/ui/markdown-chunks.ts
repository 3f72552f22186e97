export interface MarkdownChunk {
  /** The index in the source at which the chunk starts. Appending to the source does not change it. */
  readonly offset: number;
  readonly type: 'markdown' | 'code';
  /** For `code`, the content without its fences. */
  readonly text: string;
}

const MIN_CHUNK_CHARS = 1000;
/** Link definitions are copied into each chunk. Past this size, a reference resolves only within its own chunk. */
const MAX_SHARED_DEFINITION_CHARS = 10_000;
/** An opening fence, or blank lines before a line that is not indented. */
const BOUNDARY = /^( {0,3})(`{3,}(?=[^`\n]*\n)|~{3,}(?!~)).*\n|(?<=\n)\r?\n(?=\S)/gm;
const LINK_DEFINITION = /^ {0,3}\[[^\]\n]{1,200}\]:.*$/gm;

/**
 * Splits Markdown between top-level blocks, so that a growing text is parsed only from its last chunk. Fenced code needs
 * no parsing, and becomes a chunk of its own.
 */
export function splitMarkdown(source: string): MarkdownChunk[] {
  const chunks: MarkdownChunk[] = [];
  const boundaries = new RegExp(BOUNDARY);
  let definitions = '';
  let offset = 0;
  const addMarkdown = (end: number) => {
    const text = source.slice(offset, end);
    if (text.trim()) chunks.push({ offset, type: 'markdown', text });
    if (text.includes(']:')) definitions += text.match(LINK_DEFINITION)?.join('\n').concat('\n') ?? '';
    offset = end;
  };
  for (let match = boundaries.exec(source); match; match = boundaries.exec(source)) {
    const [, indentation, fence] = match;
    if (!fence) {
      if (match.index - offset >= MIN_CHUNK_CHARS) addMarkdown(match.index);
      continue;
    }
    const contentStart = boundaries.lastIndex;
    const closingFence = new RegExp(`^ {0,${indentation ? 6 : 3}}${fence[0]}{${fence.length},}[ \\t]*$`, 'gm');
    closingFence.lastIndex = contentStart;
    const contentEnd = closingFence.exec(source)?.index ?? source.length;
    boundaries.lastIndex = closingFence.lastIndex || source.length;
    // An indented fence may belong to a list item.
    if (indentation) continue;
    addMarkdown(match.index);
    chunks.push({ offset, type: 'code', text: source.slice(contentStart, contentEnd).replace(/\r?\n$/, '') });
    offset = boundaries.lastIndex;
  }
  addMarkdown(source.length);
  if (!definitions || definitions.length > MAX_SHARED_DEFINITION_CHARS || chunks.length === 1) return chunks;
  // A reference can be in another chunk than its definition.
  const suffix = `\n\n${definitions}`;
  return chunks.map((chunk) =>
    chunk.type === 'markdown' && chunk.text.includes('[') ? { ...chunk, text: chunk.text + suffix } : chunk,
  );
}

import { extname } from 'node:path';
import { getErrorMessage, importPeer } from '@keelson/core/extend';
import { decodeBody, decodeLosslessly, getEncoding, htmlToText, validateTextContent } from '@keelson/tools/extend';
import type { Chunk } from '../indexes/search-index.ts';
import { splitText } from '../text/split-text.ts';
import { chunkMarkdown } from './markdown-chunks.ts';

interface ParseOptions {
  readonly chunkChars: number;
  readonly signal: AbortSignal;
}

type Parser = (bytes: Buffer, options: ParseOptions) => Promise<Chunk[]>;

const normalizeLineBreaks = (text: string) => text.replace(/\r\n?/g, '\n');

function decodeText(bytes: Buffer): string {
  const encoding = getEncoding(bytes);
  const text = decodeLosslessly(bytes, encoding);
  if (text === undefined) throw new Error(`The file is not valid ${encoding.name.toUpperCase()}. Save it as UTF-8.`);
  return normalizeLineBreaks(text);
}

const chunkHtml = async (html: string, { chunkChars, signal }: ParseOptions) =>
  chunkMarkdown(normalizeLineBreaks(await htmlToText(html, { signal })), chunkChars, false);

const parseText: Parser = async (bytes, { chunkChars }) =>
  splitText(decodeText(bytes), chunkChars).map(({ text, lineOffset }) => ({
    text,
    location: { line: lineOffset + 1 },
  }));

const parseMarkdown: Parser = async (bytes, { chunkChars }) => chunkMarkdown(decodeText(bytes), chunkChars, true);

const parseHtml: Parser = (bytes, options) => chunkHtml(decodeBody(bytes, '', true), options);

const parsePdf: Parser = async (bytes, { chunkChars }) => {
  const { extractText, getDocumentProxy } = await importPeer('unpdf', () => import('unpdf'));
  // Verbosity 0 keeps PDF.js from printing warnings.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
  const { text: pages } = await extractText(pdf).finally(() => pdf.loadingTask.destroy());
  const chunks = pages.flatMap((page, index) =>
    splitText(page, chunkChars).map(({ text }) => ({ text, location: { page: index + 1 } })),
  );
  if (chunks.length === 0) throw new Error('The PDF has no text layer. If it is a scan, run OCR on it first.');
  return chunks;
};

const parseDocx: Parser = async (buffer, options) => {
  const { default: mammoth } = await importPeer('mammoth', () => import('mammoth'));
  // The default converter would read and encode each image.
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }));
  const { value: html } = await mammoth.convertToHtml({ buffer }, { convertImage }).catch((cause) => {
    const message = 'The file is not a readable DOCX. It may be damaged, encrypted or in the older DOC format.';
    throw new Error(`${message} The parser reported: ${getErrorMessage(cause)}`, { cause });
  });
  return chunkHtml(html, options);
};

const BINARY_PARSERS = new Map([
  ['.pdf', parsePdf],
  ['.docx', parseDocx],
]);
const TEXT_PARSERS = new Map([
  ...['.md', '.markdown', '.mdx'].map((extension) => [extension, parseMarkdown] as const),
  ...['.html', '.htm', '.xhtml'].map((extension) => [extension, parseHtml] as const),
]);

/** Chooses by the extension of `path`. `start` is the file's first bytes. Throws `BinaryFileError` if there is none. */
export function selectParser(path: string, start: Buffer, size: number): Parser {
  const extension = extname(path).toLowerCase();
  const binaryParser = BINARY_PARSERS.get(extension);
  if (binaryParser) return binaryParser;
  validateTextContent('The file', start, size);
  return TEXT_PARSERS.get(extension) ?? parseText;
}

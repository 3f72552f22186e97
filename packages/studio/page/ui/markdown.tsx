import './markdown.css';
import { memo, type ReactNode } from 'react';
import ReactMarkdown, { type Components } from 'react-markdown';
import remarkGfm from 'remark-gfm';
import { CodeBlock } from './code.tsx';
import { ExternalLink } from './external-link.tsx';
import { type MarkdownChunk, splitMarkdown } from './markdown-chunks.ts';

/** Headings in a message are not part of the page's outline. */
const Heading = ({ children }: { children?: ReactNode }) => <p className="markdown-heading">{children}</p>;

const COMPONENTS: Components = {
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
  a: ({ href, children }) => <ExternalLink url={href}>{children}</ExternalLink>,
  // Loading an image would send its URL, which the model chose, to another host.
  img: ({ src, alt }) => <ExternalLink url={src}>[Image: {alt || src}]</ExternalLink>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
  pre: ({ node }) => {
    const code = node?.children[0];
    const text = code?.type === 'element' && code.children[0]?.type === 'text' ? code.children[0].value : '';
    return <CodeBlock text={text.replace(/\n$/, '')} />;
  },
};

/** A longer block is shown as plain text, because the parser's time is not linear. A streamed block is parsed repeatedly. */
const MAX_BLOCK_CHARS = 50_000;
const MAX_STREAMED_BLOCK_CHARS = 4000;
/** Nesting this deep overflows the stack. */
const DEEP_NESTING = /^(?:[ \t]*(?:>|[-*+] |\d+[.)] )){50}|[*_]{200}[^*_\s]/m;

const Chunk = memo(({ type, text, maxChars }: Omit<MarkdownChunk, 'offset'> & { maxChars: number }) => {
  if (type === 'code') return <CodeBlock text={text} />;
  if (text.length > maxChars || DEEP_NESTING.test(text)) return <p className="plain-text">{text}</p>;
  return (
    <ReactMarkdown components={COMPONENTS} remarkPlugins={[remarkGfm]}>
      {text}
    </ReactMarkdown>
  );
});

/** A long text is rendered in sections, so that React and the browser can skip those that have not changed. */
const CHUNKS_PER_SECTION = 16;

const Section = memo(
  ({ chunks, isStreaming }: { chunks: readonly MarkdownChunk[]; isStreaming: boolean }) => (
    <div className="markdown-section">
      {chunks.map(({ offset, ...chunk }, index) => (
        <Chunk
          key={offset}
          {...chunk}
          maxChars={isStreaming && index === chunks.length - 1 ? MAX_STREAMED_BLOCK_CHARS : MAX_BLOCK_CHARS}
        />
      ))}
    </div>
  ),
  (previous, next) =>
    previous.isStreaming === next.isStreaming &&
    previous.chunks.length === next.chunks.length &&
    previous.chunks.every(
      ({ type, text }, index) => type === next.chunks[index]?.type && text === next.chunks[index].text,
    ),
);

/** Renders untrusted Markdown. HTML is shown as text, and no image is loaded. */
export const Markdown = memo(({ text, isStreaming = false }: { text: string; isStreaming?: boolean }) => {
  const chunks = splitMarkdown(text);
  const sections = [];
  for (let start = 0; start < chunks.length; start += CHUNKS_PER_SECTION) {
    const end = start + CHUNKS_PER_SECTION;
    sections.push(
      <Section key={start} chunks={chunks.slice(start, end)} isStreaming={isStreaming && end >= chunks.length} />,
    );
  }
  return <div className="markdown">{sections}</div>;
});

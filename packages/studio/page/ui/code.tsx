import { type ReactNode, useMemo, useState } from 'react';
import { Button, CopyButton } from './button.tsx';
import { formatCount } from './format.ts';

/** Longer text is truncated until the user expands it, and is then shown without highlighting. */
const PREVIEW_CHARS = 20_000;
const JSON_TOKEN = /("(?:[^"\\]|\\.)*")(:)?|true|false|null|-?\d[\d.e+-]*/g;

function highlightJson(text: string): ReactNode[] {
  const nodes: ReactNode[] = [];
  let offset = 0;
  for (const { 0: token, 1: string, 2: colon, index } of text.matchAll(JSON_TOKEN)) {
    nodes.push(
      text.slice(offset, index),
      <span key={index} className={colon ? 'json-key' : string ? 'json-string' : 'json-literal'}>
        {token}
      </span>,
    );
    offset = index + token.length;
  }
  return [...nodes, text.slice(offset)];
}

export function CodeBlock({ text, isJson }: { text: string; isJson?: boolean }) {
  const [isExpanded, setIsExpanded] = useState(false);
  const content = useMemo(() => {
    if (isExpanded) return text;
    const preview = text.slice(0, PREVIEW_CHARS);
    return isJson ? highlightJson(preview) : preview;
  }, [text, isJson, isExpanded]);
  return (
    <div className="code">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a scroll container must be reachable by keyboard. */}
      <pre className="code-text plain-text" tabIndex={0}>
        {content}
      </pre>
      <span className="code-copy">
        <CopyButton text={text} />
      </span>
      {!isExpanded && text.length > PREVIEW_CHARS && (
        <Button variant="ghost" size="small" onClick={() => setIsExpanded(true)}>
          Show all {formatCount(text.length)} characters
        </Button>
      )}
    </div>
  );
}

/** These could hide or reorder part of the arguments that a person approves. Joiners are part of ordinary text. */
const INVISIBLE_CHARACTERS = /[[\p{Cf}\p{Zl}\p{Zp}]--[\u200c\u200d]]/gv;

const escapeCodeUnits = (text: string) =>
  text.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

export function JsonView({ value }: { value: unknown }) {
  const text = useMemo(
    () => JSON.stringify(value, null, 2)?.replace(INVISIBLE_CHARACTERS, escapeCodeUnits) ?? 'undefined',
    [value],
  );
  return <CodeBlock text={text} isJson />;
}

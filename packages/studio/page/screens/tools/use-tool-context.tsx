import { useState } from 'react';
import { parseJsonInput } from '../../schema-form/draft.ts';
import { TextAreaField } from '../../ui/fields.tsx';

const STORAGE_KEY = 'keelson-studio-tool-context';

function parseContext(text: string): { value?: unknown; error?: string } {
  try {
    return { value: text.trim() ? parseJsonInput(text) : undefined };
  } catch (error) {
    return { error: `The context is not valid JSON: ${(error as Error).message}` };
  }
}

/** The context of tool calls. It is kept while the tab is open, and stays out of the address because it may be private. */
export function useToolContext() {
  const [text, setText] = useState(() => sessionStorage.getItem(STORAGE_KEY) ?? '');
  const { value, error } = parseContext(text);
  // Listing tools runs the application's code, so it does not follow every keystroke.
  const [committed, setCommitted] = useState(value);

  function commitText() {
    sessionStorage.setItem(STORAGE_KEY, text);
    if (!error) setCommitted(value);
  }
  function getContext() {
    if (error) throw new Error(error);
    return value;
  }
  const field = (
    <TextAreaField
      label="Context"
      className="mono"
      spellCheck={false}
      placeholder='{ "userId": "u1" }'
      hint="JSON that tools and guards receive. It also selects the tools that depend on it."
      {...{ error, value: text }}
      onChange={({ target }) => setText(target.value)}
      onBlur={commitText}
    />
  );
  return { committed, getContext, field };
}

import { createInterface, type Interface, type Key } from 'node:readline';
import { PassThrough, Writable } from 'node:stream';
import { stripControlCharacters } from '@keelson/workflow';

const ENABLE_BRACKETED_PASTE = '\x1b[?2004h';
const DISABLE_BRACKETED_PASTE = '\x1b[?2004l';
const HISTORY_SIZE = 1000;

/** Readline edits one line, so a line break is shown as "␤". A literal "␤" is escaped with a variation selector. */
const encodeLineBreaks = (text: string) => text.replaceAll('␤', '␤\ufe0e').replace(/\r\n|[\r\n\u2028\u2029]/g, '␤');
const decodeLineBreaks = (line: string) => line.replace(/␤(\ufe0e)?/g, (_, escaped) => (escaped ? '␤' : '\n'));

export const canMoveCursor = (): boolean => process.env.TERM !== 'dumb';

/** Erases from the start of the row that is `rowCount` above the cursor, to the end of the screen. */
export function eraseRows(rowCount: number): void {
  process.stderr.write(canMoveCursor() ? `${rowCount > 0 ? `\x1b[${rowCount}A` : ''}\r\x1b[J` : '\n');
}

function setEditingMode(isEnabled: boolean): void {
  process.stdin.setRawMode(isEnabled);
  if (canMoveCursor()) process.stderr.write(isEnabled ? ENABLE_BRACKETED_PASTE : DISABLE_BRACKETED_PASTE);
}

/** One editable line on stderr, which keeps its text while it is hidden. Its owner reads the keyboard. */
export class LineEditor {
  readonly #readline: Interface;
  #isVisible = false;

  /** `onSubmit` receives each line. The line then stays on the screen, and the editor is hidden. */
  constructor(onSubmit: (text: string) => void, { hasHistory }: { readonly hasHistory: boolean }) {
    // Readline uses `input` only to switch the mode, as it does for Ctrl-Z.
    const input = Object.assign(new PassThrough(), { setRawMode: setEditingMode });
    const output = new Writable({
      write: (bytes, _, callback) => {
        if (this.#isVisible) process.stderr.write(bytes);
        callback();
      },
    });
    Object.defineProperty(output, 'columns', { get: () => process.stderr.columns });
    const historySize = hasHistory ? HISTORY_SIZE : 0;
    this.#readline = createInterface({ input, output, terminal: true, historySize });
    this.#readline.on('SIGCONT', () => this.#readline.resume());
    this.#readline.on('line', (line) => {
      this.#isVisible = false;
      onSubmit(decodeLineBreaks(line));
    });
    process.stderr.on('resize', this.#onResize);
  }

  get isEmpty(): boolean {
    return this.#readline.line === '';
  }

  /** Draws the line. The cursor must be at the start of an empty row. */
  show(prompt: string): void {
    if (this.#isVisible) return;
    this.#readline.setPrompt(prompt);
    // Readline starts to draw as many rows above the cursor as it last drew, so it first draws once unseen.
    this.#readline.prompt(true);
    process.stderr.write('\n'.repeat(this.#getCursorRow()));
    this.#isVisible = true;
    this.#readline.prompt(true);
    if (!canMoveCursor()) process.stderr.write(this.#readline.line);
  }

  hide(): void {
    if (this.#isVisible) eraseRows(this.#getCursorRow());
    this.#isVisible = false;
  }

  /** Hides the line, and discards its text. */
  clear(): void {
    this.hide();
    Object.assign(this.#readline, { line: '', cursor: 0 });
  }

  pressKey(text: string | undefined, key: Key): void {
    this.#readline.write(text, key);
  }

  /** Inserts `text` whole, so its line breaks do not submit the line. */
  paste(text: string): void {
    this.#readline.write(stripControlCharacters(encodeLineBreaks(text)));
  }

  close(): void {
    this.hide();
    process.stderr.off('resize', this.#onResize);
    this.#readline.close();
  }

  #getCursorRow(): number {
    return canMoveCursor() ? this.#readline.getCursorPos().rows : 0;
  }

  /** The terminal has wrapped the line again, so it is erased by its new rows. Readline would use the old ones. */
  readonly #onResize = (): void => {
    if (!this.#isVisible) return;
    this.hide();
    this.show(this.#readline.getPrompt());
  };
}

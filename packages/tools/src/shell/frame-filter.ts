import { stripVTControlCharacters } from 'node:util';

const extractLetters = (text: string) => text.replace(/\P{L}/gu, '');

/** Removes the text that a carriage return overwrites, such as the frames of a progress bar, from a stream. */
export class FrameFilter {
  /** The number of removed frames that differed from their successor in more than digits and symbols. */
  distinctFrameCount = 0;
  readonly #maxFrameChars: number;
  readonly #onText: (text: string) => void;
  /** The last complete frame of the current line, and its letters. */
  #frame = '';
  #frameLetters = '';
  /** The text after the last carriage return or line feed. */
  #pendingText = '';

  /** A frame longer than `maxFrameChars` is passed on, so that memory is bounded. */
  constructor(maxFrameChars: number, onText: (text: string) => void) {
    this.#maxFrameChars = maxFrameChars;
    this.#onText = onText;
  }

  /** What the current line shows so far. It has not been passed on. */
  get currentFrame(): string {
    return this.#pendingText || this.#frame;
  }

  add(text: string): void {
    for (const [index, segment] of text.split('\r').entries()) {
      if (index > 0) this.#endFrame();
      const firstNewline = segment.indexOf('\n');
      const lastLineStart = segment.lastIndexOf('\n') + 1;
      if (firstNewline !== -1) {
        this.#pendingText += segment.slice(0, firstNewline);
        const isCrlf = this.#frame !== '' && this.#pendingText === '';
        this.flush();
        this.#onText((isCrlf ? '\r' : '') + segment.slice(firstNewline, lastLineStart));
      }
      this.#pendingText += segment.slice(lastLineStart);
      if (this.#pendingText.length > this.#maxFrameChars) this.flush();
    }
  }

  /** Passes on the last frame of the current line. */
  flush(): void {
    if (this.#frame) this.#endFrame();
    this.#onText(this.#frame || this.#pendingText);
    [this.#frame, this.#frameLetters, this.#pendingText] = ['', '', ''];
  }

  #endFrame(): void {
    const visibleText = stripVTControlCharacters(this.#pendingText).trim();
    if (visibleText || !this.#frame) {
      const letters = extractLetters(visibleText);
      if (this.#frameLetters && !letters.startsWith(this.#frameLetters)) this.distinctFrameCount++;
      [this.#frame, this.#frameLetters] = [this.#pendingText, letters];
    }
    this.#pendingText = '';
  }
}

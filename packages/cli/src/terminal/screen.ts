import { type InspectColor, styleText } from 'node:util';
import { stripControlCharacters } from '@keelson/workflow';
import { printStdout } from './output.ts';
import { wrapWords } from './text-width.ts';

/** Text for stderr, which may have line breaks. Its control characters are removed. */
export interface Notice {
  readonly text: string;
  readonly color?: InspectColor;
}

const DEFAULT_WIDTH = 200;

export const formatNotice = ({ text, color }: Notice): string =>
  color ? styleText(color, stripControlCharacters(text), { stream: process.stderr }) : stripControlCharacters(text);

/** The output of a chat: the model's text on stdout, and notices on lines of their own on stderr. */
export class Screen {
  #isMidLine = false;

  get width(): number {
    return process.stderr.columns || DEFAULT_WIDTH;
  }

  printText(text: string): void {
    if (!text) return;
    printStdout(text);
    this.#isMidLine = !text.endsWith('\n');
  }

  printNotices(...notices: readonly Notice[]): void {
    this.endLine();
    process.stderr.write(notices.map((notice) => `${formatNotice(notice)}\n`).join(''));
  }

  /** Prints sentences, which are wrapped to the width of a terminal. */
  printProse(text: string, color?: InspectColor): void {
    this.printNotices({
      text: process.stderr.isTTY ? wrapWords(stripControlCharacters(text), this.width) : text,
      color,
    });
  }

  protected endLine(): void {
    if (this.#isMidLine) printStdout('\n');
    this.#isMidLine = false;
  }
}

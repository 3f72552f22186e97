import { stripControlCharacters } from '@keelson/workflow';
import stringWidth from 'string-width';

export function truncateToWidth(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let [prefix, usedWidth] = ['', 1];
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    usedWidth += stringWidth(segment);
    if (usedWidth > width) break;
    prefix += segment;
  }
  return `${prefix}…`;
}

export function padToWidth(text: string, width: number): string {
  const truncated = truncateToWidth(text, width);
  return truncated + ' '.repeat(Math.max(0, width - stringWidth(truncated)));
}

/** Returns `text` as one printable line that is narrower than `width`. Its cost does not depend on the length of `text`. */
export const clipLine = (text: string, width: number): string =>
  truncateToWidth(
    stripControlCharacters(text.slice(0, 8 * width).toWellFormed())
      .replaceAll('\t', '  ')
      .replaceAll('\n', '␤'),
    width - 1,
  );

/** Breaks each line at spaces. Further rows are indented to the line's second column, which follows two spaces. */
export function wrapWords(text: string, width: number): string {
  return text.replace(/^.+/gm, (line) => {
    const firstColumn = /^.*? {2,}/.exec(line)?.[0] ?? '';
    const indentWidth = stringWidth(firstColumn) < width * 0.6 ? stringWidth(firstColumn) : 0;
    const rows = [firstColumn];
    for (const word of line.slice(firstColumn.length).split(/(?<= )/)) {
      const row = rows.at(-1) as string;
      if (row.trim() && stringWidth(row + word.trimEnd()) > width) rows.push(' '.repeat(indentWidth) + word);
      else rows[rows.length - 1] += word;
    }
    return rows.map((row) => row.trimEnd()).join('\n');
  });
}

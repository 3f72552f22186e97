import type { AgentEvent, ToolCall, ToolMessage } from '@keelson/core';
import { InteractiveScreen } from '../terminal/interactive-screen.ts';
import type { Notice, Screen } from '../terminal/screen.ts';
import { clipLine } from '../terminal/text-width.ts';
import type { Diff } from './diff.ts';

const RESULT_LINES = { head: 3, tail: 2 };
const DIFF_LINES = { head: 20, tail: 0 };
export const THINKING_STATUS = 'Thinking… Type to steer, Ctrl-C to stop.';

/** A lone string is shown as it is, and other arguments as `name=JSON`. */
function formatCall({ name, arguments: input }: ToolCall): string {
  const entries = Object.entries(input);
  const [[, firstValue] = []] = entries;
  if (entries.length === 1 && typeof firstValue === 'string') return `[${name}] ${firstValue}`;
  return [`[${name}]`, ...entries.map(([key, value]) => `${key}=${JSON.stringify(value)}`)].join(' ');
}

function omitMiddleLines(lines: readonly Notice[], { head, tail }: typeof RESULT_LINES): readonly Notice[] {
  const omittedCount = lines.length - head - tail;
  if (omittedCount <= 1) return lines;
  return [
    ...lines.slice(0, head),
    { text: `  … ${omittedCount} more lines`, color: 'dim' },
    ...lines.slice(head + omittedCount),
  ];
}

/** Returns the first and last lines of `text`, with a margin. */
export function formatExcerpt(text: string, color: Notice['color']): readonly Notice[] {
  const lines = text.trimEnd().split(/\r?\n/);
  return omitMiddleLines(
    lines.map((line) => ({ text: `  │ ${line}`, color })),
    RESULT_LINES,
  );
}

/** Prints the events of runs. A call is printed with its result, because calls end in any order. */
export class Transcript {
  readonly #screen: Screen;
  /** By call id, the diffs of the calls that are running. */
  readonly diffs = new Map<string, Diff>();
  readonly #runningCalls = new Map<string, string>();

  constructor(screen: Screen) {
    this.#screen = screen;
  }

  /** Prints each notice on one row. */
  printClipped(...notices: readonly Notice[]): void {
    const { width } = this.#screen;
    this.#screen.printNotices(...notices.map(({ text, color }) => ({ text: clipLine(text, width), color })));
  }

  printEvent(event: AgentEvent): void {
    switch (event.type) {
      case 'text-delta':
        this.#screen.printText(event.text);
        break;
      case 'tool-input-delta':
        this.#setStatus(`[${event.name}] …`);
        break;
      case 'tool-call':
        this.#runningCalls.set(event.call.id, formatCall(event.call));
        this.#showRunningCalls();
        break;
      case 'tool-result':
        this.#runningCalls.delete(event.call.id);
        this.#showRunningCalls();
        if (event.result.outcome !== 'waiting') this.#printResult(event.call, event.result);
        break;
      case 'handoff':
        this.printClipped({ text: `[transferred to ${event.to}]`, color: 'dim' });
        break;
      case 'retry':
        this.printClipped({ text: `[retrying] ${event.error.message}`, color: 'yellow' });
        break;
      case 'context-trimmed': {
        const text = `[trimmed to ${event.tokenLimit} tokens: ${event.omittedMessageCount} earlier messages omitted]`;
        this.#screen.printNotices({ text, color: 'yellow' });
        break;
      }
      case 'finish':
      case 'error':
        this.#runningCalls.clear();
        break;
    }
  }

  #printResult(call: ToolCall, { content, isError }: ToolMessage): void {
    const diff = this.diffs.get(call.id);
    this.diffs.delete(call.id);
    const heading = diff ? `[${call.name}] ${diff.summary}` : formatCall(call);
    const hasDiffLines = diff && !isError && diff.lines.length > 0;
    const body = hasDiffLines
      ? omitMiddleLines(diff.lines, DIFF_LINES)
      : formatExcerpt(content, isError ? 'red' : 'dim');
    this.printClipped({ text: heading, color: 'cyan' }, ...body);
  }

  #showRunningCalls(): void {
    const [firstCall] = this.#runningCalls.values();
    const count = this.#runningCalls.size;
    this.#setStatus(firstCall ? `${count > 1 ? `${count} calls: ` : ''}${firstCall} …` : THINKING_STATUS);
  }

  #setStatus(status: string): void {
    if (this.#screen instanceof InteractiveScreen) this.#screen.setStatus(status);
  }
}

import { emitKeypressEvents, type Key } from 'node:readline';
import { SerialQueue } from '@keelson/core/extend';
import { waitForIdleKeyboard } from './approval.ts';
import { canMoveCursor, eraseRows, LineEditor } from './line-editor.ts';
import { formatNotice, type Notice, Screen } from './screen.ts';
import { clipLine } from './text-width.ts';

const MESSAGE_PROMPT = '> ';
/** The pause after which a dialog may interrupt a message that is being typed. */
const DRAFT_IDLE_MS = 2000;

export interface KeyboardListener {
  onMessage(text: string): void;
  /** Ctrl-C, unless it cleared the line. */
  onInterrupt(): void;
  /** Ctrl-D, or the end of stdin. If `isAnswerLost`, a dialog that is open, or that opens later, gets no answer. */
  onEnd(isAnswerLost: boolean): void;
}

export interface Dialog {
  print(...notices: readonly Notice[]): void;
  /** Resolves to the answer, trimmed. Rejects if the dialog's signal aborts. */
  ask(prompt: string): Promise<string>;
}

type KeyboardInput = (editor: LineEditor) => void;

/**
 * A screen whose last rows are the line that the user edits, or else a status. Output goes above them, so while the
 * user types, the model's text is printed in whole lines.
 */
export class InteractiveScreen extends Screen {
  readonly #listener: KeyboardListener;
  readonly #messageEditor: LineEditor;
  readonly #answerEditor = new LineEditor((text) => this.#onAnswer?.(text), { hasHistory: false });
  readonly #dialogQueue = new SerialQueue();
  /** Set while the chat is busy. The empty string shows nothing. */
  #status: string | undefined = '';
  #drawnStatus = '';
  /** The end of the model's text, which has no line break yet. */
  #heldText = '';
  /** Set during a paste. */
  #pastedText: string | undefined;
  /** Set during a dialog: the output that follows it. */
  #deferredOutput: (() => void)[] | undefined;
  /** Set once a dialog has the keyboard: what was typed between two of its questions. */
  #deferredInput: KeyboardInput[] | undefined;
  #onAnswer: ((text: string) => void) | undefined;

  constructor(listener: KeyboardListener) {
    super();
    this.#listener = listener;
    this.#messageEditor = new LineEditor((text) => listener.onMessage(text), { hasHistory: true });
    emitKeypressEvents(process.stdin);
    process.stdin.on('keypress', this.#onKeypress).on('end', this.#onStdinEnd);
  }

  override printText(text: string): void {
    if (this.#deferredOutput) return void this.#deferredOutput.push(() => this.printText(text));
    this.#heldText += text;
    this.setStatus('');
  }

  override printNotices(...notices: readonly Notice[]): void {
    if (this.#deferredOutput) return void this.#deferredOutput.push(() => this.printNotices(...notices));
    this.#printAboveFooter(notices);
    this.#render();
  }

  /** Shows what the chat is doing. `undefined` shows the prompt. */
  setStatus(status: string | undefined): void {
    this.#status = status;
    this.#render();
  }

  /**
   * Prints `introduction`, and runs `task` once the keyboard is idle, so that no key that was typed earlier counts as an
   * answer. Dialogs run one at a time. Resolves to `undefined` if `signal` aborts.
   */
  runDialog<T>(
    introduction: readonly Notice[],
    signal: AbortSignal,
    task: (dialog: Dialog) => Promise<T>,
  ): Promise<T | undefined> {
    return this.#dialogQueue.run(async () => {
      if (signal.aborted) return undefined;
      const print = (...notices: readonly Notice[]) => this.#printAboveFooter(notices);
      const deferredInput: KeyboardInput[] = [];
      const deferredOutput: (() => void)[] = [];
      this.#deferredOutput = deferredOutput;
      print(...introduction);
      this.#render();
      try {
        await waitForIdleKeyboard(signal, undefined, this.#messageEditor.isEmpty ? undefined : DRAFT_IDLE_MS);
        this.#messageEditor.hide();
        this.#deferredInput = deferredInput;
        return await task({ print, ask: (prompt) => this.#ask(prompt, signal) });
      } catch (error) {
        if (signal.aborted) return undefined;
        throw error;
      } finally {
        this.#deferredOutput = this.#deferredInput = undefined;
        for (const printOutput of deferredOutput) printOutput();
        for (const input of deferredInput) this.#applyInput(input);
        this.#render();
      }
    });
  }

  close(): void {
    process.stdin.off('keypress', this.#onKeypress).off('end', this.#onStdinEnd).pause();
    this.#printAboveFooter([]);
    this.#messageEditor.close();
    this.#answerEditor.close();
  }

  async #ask(prompt: string, signal: AbortSignal): Promise<string> {
    signal.throwIfAborted();
    const { promise, resolve, reject } = Promise.withResolvers<string>();
    const onAbort = () => {
      this.#answerEditor.clear();
      this.#onAnswer = undefined;
      reject(signal.reason);
    };
    this.#onAnswer = (text) => {
      this.#onAnswer = undefined;
      resolve(text.trim());
    };
    signal.addEventListener('abort', onAbort);
    this.#answerEditor.show(formatNotice({ text: prompt, color: 'bold' }));
    for (const input of this.#deferredInput?.splice(0) ?? []) this.#applyInput(input);
    return promise.finally(() => signal.removeEventListener('abort', onAbort));
  }

  #eraseFooter(): void {
    this.#messageEditor.hide();
    if (this.#drawnStatus) eraseRows(0);
    this.#drawnStatus = '';
  }

  #printHeldText(length: number): void {
    if (length === 0) return;
    this.#eraseFooter();
    super.printText(this.#heldText.slice(0, length));
    this.#heldText = this.#heldText.slice(length);
  }

  #printAboveFooter(notices: readonly Notice[]): void {
    this.#eraseFooter();
    this.#printHeldText(this.#heldText.length);
    super.printNotices(...notices);
  }

  #render(): void {
    if (this.#deferredInput) return;
    if (!this.#messageEditor.isEmpty || (this.#status === undefined && !this.#deferredOutput)) {
      this.#printHeldText(this.#heldText.lastIndexOf('\n') + 1);
      if (this.#drawnStatus) this.#eraseFooter();
      this.endLine();
      this.#messageEditor.show(MESSAGE_PROMPT);
      return;
    }
    this.#messageEditor.hide();
    this.#printHeldText(this.#heldText.length);
    const status = this.#status && !this.#deferredOutput && canMoveCursor() ? clipLine(this.#status, this.width) : '';
    if (status === this.#drawnStatus) return;
    this.#eraseFooter();
    this.endLine();
    process.stderr.write(formatNotice({ text: status, color: 'dim' }));
    this.#drawnStatus = status;
  }

  #applyInput(input: KeyboardInput): void {
    if (this.#onAnswer) input(this.#answerEditor);
    else if (this.#deferredInput) this.#deferredInput.push(input);
    // Before the first question of a dialog, keys can only finish a draft.
    else if (!this.#deferredOutput || !this.#messageEditor.isEmpty) {
      input(this.#messageEditor);
      this.#render();
    }
  }

  readonly #onStdinEnd = () => this.#listener.onEnd(true);

  readonly #onKeypress = (text: string | undefined, key: Key): void => {
    const pastedText = this.#pastedText;
    if (key.name === 'paste-start') this.#pastedText = '';
    else if (pastedText !== undefined) {
      this.#pastedText = key.name === 'paste-end' ? undefined : pastedText + key.sequence;
      if (key.name === 'paste-end') this.#applyInput((editor) => editor.paste(pastedText));
    } else if (key.ctrl && key.name === 'c') {
      if (this.#status !== undefined || this.#messageEditor.isEmpty) this.#listener.onInterrupt();
      else this.#applyInput((editor) => editor.clear());
    } else {
      this.#applyInput((editor) => {
        if (key.ctrl && key.name === 'd' && editor.isEmpty) this.#listener.onEnd(editor === this.#answerEditor);
        else if (key.meta && key.name === 'return') editor.paste('\n');
        else editor.pressKey(text, key);
      });
    }
  };
}

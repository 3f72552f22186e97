import { type Approval, type Decision, type InputRequest, toolResult } from '@keelson/core';
import { parseJson } from '@keelson/core/extend';
import { toSingleLine } from '@keelson/workflow';
import { formatApproval } from '../terminal/approval.ts';
import type { Dialog, InteractiveScreen } from '../terminal/interactive-screen.ts';
import { escapeInvisibleCharacters, formatEscapedJson } from '../terminal/output.ts';
import type { Notice } from '../terminal/screen.ts';
import type { Diff } from './diff.ts';
import { fillForm, formatChoices, parseChoice } from './form.ts';

const SKIP_COMMAND = '/skip';
const INPUT_HINT: Notice = { text: `${SKIP_COMMAND} declines. Ctrl-C answers later.`, color: 'dim' };

class DeclinedError extends Error {}

/** How to show an input request, and to ask for its result. `ask` resolves to `undefined` if the user declines. */
interface InputDialog {
  readonly introduction: readonly Notice[];
  ask(dialog: Dialog): Promise<unknown>;
}

/** The margin keeps the text of a model or a tool from passing for the chat's own. */
const quoteText = (text: string): Notice => ({
  text: escapeInvisibleCharacters(text.replaceAll('\r\n', '\n').trim()).replace(/^/gm, '  | '),
});

/** Shows the whole call or its whole diff. An answer other than yes or no is the reason of a rejection. */
export function askForDecision(
  screen: InteractiveScreen,
  signal: AbortSignal,
  { agentName, approval, diff }: { agentName: string; approval: Approval; diff: Diff | undefined },
): Promise<Decision | undefined> {
  const introduction: Notice[] = diff
    ? [
        { text: `${toSingleLine(agentName)} wants to change ${diff.summary}`, color: 'yellow' },
        ...diff.lines,
        ...(approval.reason ? [{ text: toSingleLine(approval.reason) }] : []),
      ]
    : [{ text: formatApproval(agentName, approval), color: 'yellow' }];
  return screen.runDialog(introduction, signal, async ({ ask }) => {
    const answer = await ask('Allow it? [y/N/a reason to refuse] ');
    if (/^y(es)?$/i.test(answer)) return { approved: true };
    return { approved: false, reason: /^(no?)?$/i.test(answer) ? undefined : answer };
  });
}

async function askUntilAnswered({ ask }: Dialog, prompt: string): Promise<string> {
  for (;;) {
    const answer = await ask(prompt);
    if (answer) return answer;
  }
}

export function createInputDialog({ call, prompt }: InputRequest): InputDialog {
  const heading: Notice = { text: `[${call.name}] asks:`, color: 'yellow' };
  if (prompt?.type === 'form')
    return { introduction: [heading, quoteText(prompt.message)], ask: (dialog) => fillForm(dialog, prompt.schema) };
  if (prompt?.type === 'url') {
    // The parsed form shows the host that a browser would use.
    const { href, host } = new URL(prompt.url);
    return {
      introduction: [
        heading,
        quoteText(prompt.message),
        { text: `Open this page of ${host} in a browser:` },
        { text: href, color: 'cyan' },
      ],
      ask: async ({ ask }) => (/^no?$/i.test(await ask('Press Enter when you have finished. ')) ? undefined : true),
    };
  }
  const { question, options } = call.arguments;
  if (typeof question === 'string') {
    const choices = (Array.isArray(options) ? options : []).map((value) => ({ value, label: String(value) }));
    return {
      introduction: [heading, quoteText(question), ...formatChoices(choices)],
      ask: async (dialog) => parseChoice(await askUntilAnswered(dialog, 'Answer: '), choices),
    };
  }
  return {
    introduction: [{ text: `[${call.name}] needs a result for ${formatEscapedJson(call.arguments)}`, color: 'yellow' }],
    async ask(dialog) {
      const answer = await askUntilAnswered(dialog, 'Result (text or JSON): ');
      return parseJson(answer) ?? answer;
    },
  };
}

/** Resolves to the value for `submitResult`, or to `undefined` if `signal` aborts. */
export function askForResult(screen: InteractiveScreen, signal: AbortSignal, request: InputRequest): Promise<unknown> {
  const { introduction, ask: askForValue } = createInputDialog(request);
  return screen.runDialog([...introduction, INPUT_HINT], signal, async ({ print, ask }) => {
    async function askUnlessSkipped(prompt: string): Promise<string> {
      const answer = await ask(prompt);
      if (answer === SKIP_COMMAND) throw new DeclinedError();
      return answer;
    }
    const value = await askForValue({ print, ask: askUnlessSkipped }).catch((error) => {
      if (!(error instanceof DeclinedError)) throw error;
    });
    return value === undefined ? toolResult({ content: 'The user declined to answer.', isError: true }) : value;
  });
}

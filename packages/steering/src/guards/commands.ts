import type { Guard, Verdict } from '@keelson/core';
import { assertConfig, validateOptionNames } from '@keelson/core/extend';
import { createToolMatcher } from './tool-lists.ts';
import { ALLOW } from './verdicts.ts';

export interface AllowCommandsOptions {
  /** The verdict for any other command: `deny` (the default), or `ask` to require approval. */
  readonly otherwise?: 'deny' | 'ask';
  /** The tools to check, each of which takes `{ command }`. The default is `['shell']`. */
  readonly tools?: readonly string[];
}

function createRuleMatcher(rule: string): (words: readonly string[]) => boolean {
  const ruleWords = typeof rule === 'string' ? rule.trim().split(/\s+/) : [];
  const hasWildcard = ruleWords.at(-1) === '*';
  if (hasWildcard) ruleWords.pop();
  assertConfig(
    ruleWords.length > 0 && ruleWords.every((word) => /^[^'"\\$`;&|<>(){}[\]*?#]+$/.test(word)),
    `The rule ${JSON.stringify(rule)} of allowCommands() is invalid. A rule is one command of literal words, with no ` +
      `quotes or operators. It may end in " *" to allow further arguments, as in 'git log *'.`,
  );
  return (words) =>
    (hasWildcard || words.length === ruleWords.length) && ruleWords.every((word, i) => word === words[i]);
}

/** Allows a command line only if each command matches a rule, exactly (`'npm test'`) or by prefix (`'ls *'`). */
export function allowCommands(rules: readonly string[], options: AllowCommandsOptions = {}): Guard<'tool-call'> {
  assertConfig(
    Array.isArray(rules),
    `allowCommands() requires an array of commands, such as ['npm test', 'git log *'].`,
  );
  validateOptionNames('allowCommands()', options, ['otherwise', 'tools']);
  const { otherwise = 'deny', tools = ['shell'] } = options;
  assertConfig(otherwise === 'deny' || otherwise === 'ask', `otherwise of allowCommands() must be 'deny' or 'ask'.`);
  const matchesTool = createToolMatcher('tools of allowCommands()', tools);
  const matchers = rules.map(createRuleMatcher);

  const unlistedVerdict: Verdict = {
    type: otherwise,
    reason: `the command is not on the allow-list: ${rules.map((rule) => `\`${rule}\``).join(', ') || 'it is empty'}.`,
  };
  const unsupportedVerdict: Verdict = {
    type: otherwise,
    reason:
      'only plain commands on one line can be checked, joined by &&, ||, | or ";". Leave out redirections (2>&1 too), ' +
      'variables, substitutions, braces, subshells, "&" and NAME=value prefixes.',
  };

  return {
    name: 'allow-commands',
    on: ['tool-call'],
    async check({ call }) {
      if (!matchesTool(call.name)) return ALLOW;
      // Reading or stopping a job of the shell tool starts no command.
      if (call.arguments.command === undefined && typeof call.arguments.job_id === 'string') return ALLOW;
      const { parseSimpleCommands } = await import('./command-parser.ts');
      const commands = parseSimpleCommands(call.arguments.command);
      if (!commands) return unsupportedVerdict;
      return commands.every((words) => matchers.some((matchesRule) => matchesRule(words))) ? ALLOW : unlistedVerdict;
    },
  };
}

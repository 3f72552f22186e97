import { getErrorMessage } from '@keelson/core/extend';
import { shellTool } from '@keelson/tools';
import { hasTemplateSyntax } from '../expressions/template.ts';
import { type Diagnostic, type Path, suggestName } from './diagnostics.ts';
import { STEP_KINDS } from './node-definition.ts';
import { toSandboxOptions } from './sandbox-options.ts';
import type { StepSettings } from './schema.ts';

/** The kinds of step on which each optional key takes effect. */
const KINDS_BY_KEY = {
  env: ['run'],
  stdin: ['run'],
  sandbox: ['run'],
  allow_failure: ['run', 'approval'],
  idempotent: ['run', 'function'],
  with: ['workflow'],
};
/** A shell executes or expands the values of these variables. */
const EXECUTED_VARIABLE = /^(BASH_ENV|ENV|PS4|PROMPT_COMMAND|SHELLOPTS|BASHOPTS)$/;

/** `functionNames` is absent if the functions are registered on other machines. */
export function validateStep(
  step: StepSettings,
  path: Path,
  functionNames: readonly string[] | undefined,
  variablePaths: ReadonlySet<string>,
): Diagnostic[] {
  const diagnostics: Diagnostic[] = [];
  const addDiagnostic = (key: Path, message: string, fields?: Partial<Diagnostic>) =>
    diagnostics.push({ path: [...path, ...key], message, ...fields });
  const [kind, otherKind] = STEP_KINDS.filter((key) => key in step);
  if (!kind || otherKind) {
    const message = `The step "${step.id}" needs exactly one of ${STEP_KINDS.join(', ')}.`;
    return [{ path: otherKind ? [...path, otherKind] : path, message, isKeyError: true }];
  }
  for (const [key, kinds] of Object.entries(KINDS_BY_KEY)) {
    if (key in step && !kinds.includes(kind))
      addDiagnostic([key], `${key} applies only to a step with ${kinds.join(' or ')}.`, { isKeyError: true });
  }
  if (hasTemplateSyntax(step.run ?? '')) {
    const message = `\${{ }} is not allowed in run, where a value would become shell syntax. Pass it in env, and write "$NAME", or pass it in stdin.`;
    addDiagnostic(['run'], message, { excerpt: '${{' });
  }
  try {
    // A step has the sandbox of the shell tool, which validates its options when it is created.
    if (step.sandbox) shellTool({ sandbox: toSandboxOptions(step.sandbox) });
  } catch (error) {
    addDiagnostic(['sandbox'], getErrorMessage(error).replace(' of shellTool()', ''));
  }
  if (step.function !== undefined && functionNames && !functionNames.includes(step.function)) {
    const suggestion = functionNames.length
      ? suggestName(step.function, functionNames, 'functions')
      : 'Pass it in the option functions, or export functions from a plugin.';
    addDiagnostic(['function'], `Unknown function "${step.function}". ${suggestion}`);
  }
  for (const [name, value] of Object.entries(step.env ?? {})) {
    const key = ['env', name];
    if (!/^[A-Za-z_]\w*$/.test(name))
      addDiagnostic(key, `"${name}" is not a variable name. Use letters, digits and "_".`, { isKeyError: true });
    else if (variablePaths.has(`${path[0]}[${path[1]}].env.${name}`)) continue;
    else if (EXECUTED_VARIABLE.test(name) && hasTemplateSyntax(value))
      addDiagnostic(key, `The shell executes ${name}, so it cannot contain an expression.`);
    else if (/^\$\{\w+\}$|^\$[A-Z_]+$/.test(value) || new RegExp(`\\$\\{?${name}\\b`).test(value))
      addDiagnostic(key, 'env does not expand $NAME. Write env:NAME as the whole value, or set the variable in run.');
  }
  return diagnostics;
}

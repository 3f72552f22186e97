import type { TLocalizedValidationError } from 'typebox/error';

export interface Issue {
  /** A JSON Pointer, relative to the value that was checked. */
  readonly instancePath: string;
  readonly message: string;
}

export const prefixIssues = (pointer: string, issues: readonly Issue[]): readonly Issue[] =>
  pointer ? issues.map(({ instancePath, message }) => ({ instancePath: pointer + instancePath, message })) : issues;

function getMessages(error: TLocalizedValidationError): string[] {
  switch (error.keyword) {
    case 'type':
      return [`must be ${error.params.type}`];
    case 'required':
      return error.params.requiredProperties.map((name) => `must have required property '${name}'`);
    case 'boolean':
      return ['boolean schema is false'];
    default:
      return [error.message.replace(/^must not/, 'must NOT')];
  }
}

/** Converts an error of TypeBox to the wording of ajv. The message of a refinement is its list of issues. */
export function toIssues(error: TLocalizedValidationError): readonly Issue[] {
  const { instancePath } = error;
  if (error.keyword === '~refine') return prefixIssues(instancePath, error.params.message as unknown as Issue[]);
  return getMessages(error).map((message) => ({ instancePath, message }));
}

import { Errors } from 'typebox/schema';
import { appendPointer, type FieldErrors, REQUIRED_MESSAGE } from './draft.ts';

const toSentence = (message: string) => `${message.charAt(0).toUpperCase()}${message.slice(1)}.`;

/** The server validates again, so a schema that this validator cannot evaluate has no errors here. */
function findErrors(schema: object, value: unknown) {
  try {
    return Errors(schema, value)[1];
  } catch {
    return [];
  }
}

/** Adds the first error of each part of `value` that has none in `errors`. */
export function validateValue(schema: object, value: unknown, errors: FieldErrors): void {
  const addError = (pointer: string, message: string) => errors.has(pointer) || errors.set(pointer, message);
  for (const error of findErrors(schema, value)) {
    const { instancePath } = error;
    if (error.keyword === 'required') {
      for (const name of error.params.requiredProperties) addError(appendPointer(instancePath, name), REQUIRED_MESSAGE);
    } else if (error.keyword === 'boolean') addError(instancePath, 'The schema does not allow this property.');
    // An error of a property is reported again for its object.
    else if (error.keyword !== 'additionalProperties') addError(instancePath, toSentence(error.message));
  }
}

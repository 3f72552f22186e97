import { createInputError, formatValidationErrors, getValidator, isObject } from '@keelson/core/extend';
import { RECORDING_FORMAT, RECORDING_VERSION, type Recording } from './recording.ts';

const STRING = { type: 'string' };
const INDEX = { type: 'integer', minimum: 0 };
const defineList = (items: object) => ({ type: 'array', items });
const defineObject = (required: Record<string, object>, optional?: Record<string, object>) => ({
  type: 'object',
  required: Object.keys(required),
  properties: { ...required, ...optional },
});
const defineRole = (role: string, schema: object) => ({
  if: defineObject({ role: { const: role } }),
  // biome-ignore lint/suspicious/noThenProperty: a JSON Schema keyword
  then: schema,
});

const CALL = defineObject({ id: STRING, name: STRING, arguments: { type: 'object' } });
const MESSAGE = {
  ...defineObject({ role: { enum: ['user', 'assistant', 'tool'] } }),
  allOf: [
    defineRole('user', defineObject({ content: { type: ['string', 'array'], items: defineObject({ type: STRING }) } })),
    defineRole('assistant', defineObject({ content: STRING }, { toolCalls: defineList(CALL) })),
    defineRole('tool', defineObject({ content: STRING, toolCallId: STRING })),
  ],
};
const SUSPENSIONS = defineList(defineObject({ id: STRING, status: STRING, position: INDEX, index: INDEX }));
const LOG_SCHEMA = defineObject({
  messages: { ...defineList(MESSAGE), minItems: 1 },
  approvals: SUSPENSIONS,
  inputRequests: SUSPENSIONS,
  turnEndings: defineList(defineObject({ messageCount: INDEX, ending: STRING })),
  subagents: defineList({ allOf: [{ $ref: '#/$defs/log' }, defineObject({ position: INDEX, index: INDEX })] }),
});

/** Throws `invalid_input` unless `value` has the fields that a replay reads. */
export async function parseRecording(value: unknown): Promise<Recording> {
  if (!isObject(value) || value.format !== RECORDING_FORMAT)
    throw createInputError(
      `The recording must be what exportSession() resolves to, or its parsed JSON: an object whose format is "${RECORDING_FORMAT}".`,
    );
  if (value.version !== RECORDING_VERSION)
    throw createInputError(
      `The recording has the format version ${JSON.stringify(value.version)}, and this release reads version ${RECORDING_VERSION}. Update Keelson.`,
    );
  const schema = { allOf: [defineObject({ sessionId: STRING })], $defs: { log: LOG_SCHEMA }, $ref: '#/$defs/log' };
  const { errors } = await getValidator(schema, 'The schema of a recording').validate(value);
  if (errors) throw createInputError(`The recording is malformed: ${formatValidationErrors(errors)}.`);
  return value as unknown as Recording;
}

import type { JsonObject } from '@keelson/core';
import type { Config } from '@keelson/workflow';

/** Each input's schema is a root of its own, so its references need the path to it. */
const nestSchema = (schema: object, pointer: string): JsonObject =>
  JSON.parse(JSON.stringify(schema), (key, value) =>
    key === '$ref' && typeof value === 'string' && /^#(\/|$)/.test(value) ? `#${pointer}${value.slice(1)}` : value,
  );

/** Returns the schema of the task and the inputs with which a crew is started. A default that has a key is left out. */
export function createFormSchema(
  { settings, needsTask, taskTemplate }: Config,
  redact: (text: string) => string,
): JsonObject {
  // The form would submit the redacted text in place of the default.
  function hideSecretDefault({ default: value, ...schema }: JsonObject): JsonObject {
    const text = JSON.stringify(value);
    return value === undefined || redact(text) !== text ? schema : { ...schema, default: value };
  }
  const inputs = Object.entries(settings.inputs ?? {});
  const task = settings.task?.input;
  const properties: Record<string, JsonObject> = {};
  const required: string[] = [];
  // A task that has expressions is made from the inputs.
  if (!taskTemplate && (needsTask || task)) {
    properties.input = hideSecretDefault({ type: 'string', title: 'Task', ...(task && { default: task }) });
    if (!task) required.push('input');
  }
  if (inputs.length > 0) {
    properties.inputs = {
      type: 'object',
      title: 'Inputs',
      properties: Object.fromEntries(
        inputs.map(([name, schema]) => [
          name,
          hideSecretDefault(nestSchema(schema, `/properties/inputs/properties/${name}`)),
        ]),
      ),
      required: inputs.flatMap(([name, schema]) => (schema.default === undefined ? name : [])),
      additionalProperties: false,
    };
    required.push('inputs');
  }
  return { type: 'object', properties, required, additionalProperties: false };
}

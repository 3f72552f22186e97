import type { InputPrompt, JsonObject } from '@keelson/core';
import { exceedsMaxDepth, isObject, validateSchema } from '@keelson/core/extend';
import type { ElicitResult } from '@modelcontextprotocol/client';

/** An elicitation, reduced to what a person sees. */
export type Question = InputPrompt;
type Form = Extract<Question, { type: 'form' }>;

const getFields = ({ schema }: Form) => Object.entries(schema.properties as Record<string, JsonObject>);

/** Validates the `params` of an `elicitation/create` request. */
export function parseQuestion(params: unknown): Question {
  const { mode = 'form', message, url, requestedSchema: schema } = isObject(params) ? params : ({} as JsonObject);
  if (typeof message !== 'string') throw new Error('The elicitation has no message.');
  if (mode === 'url') {
    if (typeof url === 'string' && /^https?:$/.test(URL.parse(url)?.protocol ?? ''))
      return { type: mode, message, url };
    throw new Error('The url of the elicitation is not an http or https URL.');
  }
  const { properties = {}, required = [] } = isObject(schema) ? schema : { properties: null };
  if (mode !== 'form' || !isObject(properties) || !Object.values(properties).every(isObject) || exceedsMaxDepth(schema))
    throw new Error('The elicitation has neither a url nor a requestedSchema with properties.');
  // An omitted field takes its default, so the answer need not have it.
  const hasNoDefault = (name: string) => (properties[name] as JsonObject | undefined)?.default === undefined;
  const formSchema = {
    type: 'object',
    properties,
    required: Array.isArray(required) ? required.filter(hasNoDefault) : required,
  } as JsonObject;
  validateSchema(formSchema);
  return { type: mode, message, schema: formSchema };
}

/** Copies only the form's own fields, with their defaults. `prefix` is that of their names in `value`. */
export function createAcceptance(question: Question, value: unknown, prefix = ''): ElicitResult {
  if (question.type === 'url') return { action: 'accept' };
  const values = new Map(Object.entries(value as JsonObject));
  const entries = getFields(question).map(([name, field]) => [name, values.get(prefix + name) ?? field.default]);
  return { action: 'accept', content: Object.fromEntries(entries.filter(([, item]) => item !== undefined)) };
}

/** The questions of one `input_required` result, by the server's keys. */
export type QuestionSet = readonly (readonly [key: string, question: Question])[];

const selectForms = (questions: QuestionSet) =>
  questions.filter((entry): entry is [string, Form] => entry[1].type === 'form');

const getFieldPrefix = (forms: QuestionSet, key: string) =>
  forms.length > 1 ? `${forms.findIndex(([other]) => other === key) + 1}.` : '';

/** Each URL, and then all forms as one. The only prompt whose answer has data is last, so no answer is ever stored. */
export function listPrompts(questions: QuestionSet): Question[] {
  const urls = questions.map(([, question]) => question).filter(({ type }) => type === 'url');
  const forms = selectForms(questions);
  if (forms.length <= 1) return [...urls, ...forms.map(([, form]) => form)];
  const properties = forms.flatMap(([key, form]) =>
    getFields(form).map(([name, field]) => [getFieldPrefix(forms, key) + name, { title: name, ...field }]),
  );
  const required = forms.flatMap(([key, { schema }]) =>
    (schema.required as string[]).map((name) => getFieldPrefix(forms, key) + name),
  );
  const message = forms.map(([, form]) => form.message).join('\n');
  return [
    ...urls,
    { type: 'form', message, schema: { type: 'object', properties: Object.fromEntries(properties), required } },
  ];
}

/** `value` is the answer to the last of `listPrompts(questions)`. */
export function createAcceptances(questions: QuestionSet, value: unknown): Record<string, ElicitResult> {
  const forms = selectForms(questions);
  return Object.fromEntries(
    questions.map(([key, question]) => [key, createAcceptance(question, value, getFieldPrefix(forms, key))]),
  );
}

export const createRefusals = (questions: QuestionSet, action: 'decline' | 'cancel'): Record<string, ElicitResult> =>
  Object.fromEntries(questions.map(([key]) => [key, { action }]));

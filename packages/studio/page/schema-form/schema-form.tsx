import './schema-form.css';
import type { Json } from '@keelson/core';
import { Braces, type LucideIcon, TextCursorInput } from 'lucide-react';
import { type ReactNode, type SyntheticEvent, useEffect, useMemo, useRef, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { Notice } from '../ui/states.tsx';
import {
  createDraft,
  createLosslessDraft,
  type Draft,
  type FieldErrors,
  REQUIRED_MESSAGE,
  readDraft,
} from './draft.ts';
import { describeField, type FieldModel } from './field-model.ts';
import { SchemaField } from './schema-field.tsx';

export interface SchemaFormProps {
  /** Without one, the form is a JSON editor. Give the form another `key` when it changes. */
  schema?: object;
  /** Replaces the defaults. If the fields cannot hold all of it, the form starts as a JSON editor. */
  initialValue?: unknown;
  /** The name of a value that is not an object. */
  label?: string;
  submitLabel: string;
  submitIcon?: LucideIcon;
  /** Receives a valid value. The form is pending until it settles, and shows its error. */
  onSubmit: (value: Json) => unknown;
  disabled?: boolean;
  /** Further buttons. */
  children?: ReactNode;
}

interface FormState {
  readonly isJson: boolean;
  readonly draft: Draft;
}

const toJsonState = (value: unknown): FormState => ({ isJson: true, draft: JSON.stringify(value, null, 2) ?? '' });

function createFormState(field: FieldModel, value: unknown): FormState {
  if (value === undefined) return { isJson: false, draft: createDraft(field) };
  const lossless = createLosslessDraft(field, value);
  return lossless ? { isJson: false, ...lossless } : toJsonState(value);
}

/** Whether a control shows the error at `pointer`: the value is not part of one that is edited as JSON. */
function hasControl(field: FieldModel, draft: Draft, [segment, ...rest]: string[]): boolean {
  if (segment === undefined) return field.depth > 0 || typeof draft === 'string';
  if (typeof draft !== 'object') return false;
  if (field.kind === 'array')
    return hasControl(describeField(field.itemSchema, true, field), draft[Number(segment)]?.draft, rest);
  const name = segment.replaceAll('~1', '/').replaceAll('~0', '~');
  const properties = field.kind === 'object' ? field.properties : [];
  const index = properties.findIndex((property) => property.name === name);
  return index >= 0 && hasControl(describeField(properties[index]?.schema, true, field), draft[index]?.draft, rest);
}

/** Moves each error that has no control to the nearest enclosing value that has one, or else to the root. */
function assignErrors(field: FieldModel, draft: Draft, errors: FieldErrors): FieldErrors {
  const assigned: FieldErrors = new Map();
  for (const [pointer, message] of errors) {
    const segments = pointer.split('/');
    let length = segments.length;
    while (length > 1 && !hasControl(field, draft, segments.slice(1, length))) length--;
    const [owner, rest] = [segments.slice(0, length).join('/'), segments.slice(length).join('/')];
    assigned.set(owner, [assigned.get(owner) ?? [], rest ? `${rest}: ${message}` : message].flat().join('\n'));
  }
  return assigned;
}

/** A form for a value of a JSON Schema. It validates on submission, and submits once at a time. */
export function SchemaForm(props: SchemaFormProps) {
  const { schema = {}, initialValue, label = 'Value', submitLabel, submitIcon, onSubmit, disabled, children } = props;
  const formField = useMemo(() => describeField(schema, true), [schema]);
  const [{ isJson, draft }, setState] = useState(() => createFormState(formField, initialValue));
  const [errors, setErrors] = useState<FieldErrors>(new Map());
  const [formError, setFormError] = useState<string>();
  const [isPending, setIsPending] = useState(false);
  const [failedSubmitCount, setFailedSubmitCount] = useState(0);
  const isSubmitting = useRef(false);
  const formRef = useRef<HTMLFormElement>(null);
  const field: FieldModel = isJson ? { ...formField, kind: 'json', title: `${label} as JSON` } : formField;
  const hasFields = formField.kind !== 'object' || formField.properties.length > 0;

  useEffect(() => {
    if (failedSubmitCount > 0) formRef.current?.querySelector<HTMLElement>('[aria-invalid="true"]')?.focus();
  }, [failedSubmitCount]);

  function showErrors(found: FieldErrors): void {
    const assigned = assignErrors(field, draft, found);
    setErrors(assigned);
    setFormError(typeof draft === 'string' ? undefined : assigned.get(''));
    if (found.size > 0) setFailedSubmitCount((count) => count + 1);
  }

  async function submit(event: SyntheticEvent): Promise<void> {
    event.preventDefault();
    if (isSubmitting.current || disabled) return;
    isSubmitting.current = true;
    try {
      const found: FieldErrors = new Map();
      const value = readDraft(field, draft, found);
      if (value !== undefined) (await import('./validate.ts')).validateValue(schema, value, found);
      showErrors(found);
      if (found.size > 0) return;
      setIsPending(true);
      await onSubmit(value as Json);
    } catch (error) {
      setFormError((error as Error).message);
    } finally {
      isSubmitting.current = false;
      setIsPending(false);
    }
  }

  function toggleEditor(): void {
    const found: FieldErrors = new Map();
    const value = readDraft(field, draft, found);
    // An empty field has no JSON, but text that cannot be read would be lost.
    for (const [pointer, message] of found) if (message === REQUIRED_MESSAGE) found.delete(pointer);
    showErrors(found);
    if (found.size > 0) return;
    const next = isJson ? createFormState(formField, value) : toJsonState(value);
    if (isJson && next.isJson) setFormError('The fields cannot hold this value, so it stays JSON.');
    else setState(next);
  }

  function changeDraft(next: Draft, pointer: string): void {
    setState({ isJson, draft: next });
    setErrors(new Map([...errors].filter(([other]) => !`${other}/`.startsWith(`${pointer}/`))));
  }

  return (
    <form ref={formRef} className="schema-form" noValidate onSubmit={submit}>
      <fieldset className="schema-fields" disabled={disabled}>
        {hasFields || isJson ? (
          <SchemaField {...{ field, draft, errors }} name={label} pointer="" onChange={changeDraft} />
        ) : (
          <p className="muted">There is nothing to fill in.</p>
        )}
      </fieldset>
      {formError && <Notice tone="danger">{formError}</Notice>}
      <div className="row">
        <Button
          type="submit"
          variant="primary"
          icon={submitIcon}
          {...{ isPending, disabled }}
          // The first click of a double click may have finished before the second.
          onClick={(event) => event.detail > 1 && event.preventDefault()}
        >
          {submitLabel}
        </Button>
        {children}
        {formField.kind !== 'json' && hasFields && (
          <span className="push-right">
            <Button variant="ghost" size="small" icon={isJson ? TextCursorInput : Braces} onClick={toggleEditor}>
              {isJson ? 'Edit as a form' : 'Edit as JSON'}
            </Button>
          </span>
        )}
      </div>
    </form>
  );
}

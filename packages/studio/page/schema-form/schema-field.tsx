import { Plus, X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { Button, IconButton } from '../ui/button.tsx';
import { CheckboxField, SelectField, TextAreaField, TextField } from '../ui/fields.tsx';
import { appendPointer, createDraft, createEntry, type Draft, type DraftEntry, type FieldErrors } from './draft.ts';
import { describeField, type FieldModel, getOptions, isCheckbox } from './field-model.ts';

interface SchemaFieldProps {
  field: FieldModel;
  name: string;
  pointer: string;
  draft: Draft;
  errors: FieldErrors;
  /** The items of a list need no visible label. */
  isItem?: boolean;
  onChange: (draft: Draft, pointer: string) => void;
}

const formatLabel = ({ field, name }: SchemaFieldProps) =>
  `${field.title ?? name}${field.isRequired && !field.isNullable ? '' : ' (optional)'}`;

/** Enter submits, as in an input, unless the text has several lines. Shift+Enter adds a line, and Ctrl+Enter always submits. */
function submitOnEnter(event: KeyboardEvent<HTMLTextAreaElement>, isMultiline = false): void {
  const { key, shiftKey, ctrlKey, metaKey, repeat, nativeEvent, currentTarget } = event;
  if (key !== 'Enter' || shiftKey || nativeEvent.isComposing) return;
  if (!ctrlKey && !metaKey && (isMultiline || currentTarget.value.includes('\n'))) return;
  event.preventDefault();
  if (!repeat) currentTarget.form?.requestSubmit();
}

function ScalarField(props: SchemaFieldProps) {
  const { field, pointer, draft, errors, onChange } = props;
  const [value, error, hint] = [String(draft ?? ''), errors.get(pointer), field.description];
  const shared = {
    label: formatLabel(props),
    isLabelHidden: props.isItem,
    value,
    error,
    hint,
    onChange: ({ target }: { target: { value: string } }) => onChange(target.value, pointer),
  };
  if (isCheckbox(field)) {
    return (
      <div className="field">
        <CheckboxField
          label={field.title ?? props.name}
          checked={value === '' ? field.defaultValue === true : value === '0'}
          aria-invalid={Boolean(error)}
          onChange={({ target }) => onChange(target.checked ? '0' : '1', pointer)}
        />
        {hint && <p className="muted small">{hint}</p>}
        <GroupError error={error} />
      </div>
    );
  }
  if (field.kind === 'enum' || field.kind === 'boolean') {
    return (
      <SelectField {...shared}>
        <option value="">{field.isRequired && !field.isNullable ? 'Select…' : 'Not set'}</option>
        {getOptions(field).map((option, index) => (
          <option key={JSON.stringify(option)} value={index}>
            {typeof option === 'string' && option ? option : JSON.stringify(option)}
          </option>
        ))}
      </SelectField>
    );
  }
  if (field.kind === 'json') {
    const onKeyDown = (event: KeyboardEvent<HTMLTextAreaElement>) => submitOnEnter(event, true);
    return <TextAreaField {...shared} className="mono" placeholder="JSON" spellCheck={false} onKeyDown={onKeyDown} />;
  }
  if (field.kind === 'number' || field.format) {
    const type = field.format === 'password' ? 'password' : 'text';
    return <TextField {...shared} type={type} placeholder={field.format ?? 'number'} autoComplete="off" />;
  }
  return <TextAreaField {...shared} className="schema-text" rows={1} onKeyDown={submitOnEnter} />;
}

const GroupError = ({ error }: { error?: string }) =>
  error && (
    <p className="field-error" role="alert">
      {error}
    </p>
  );

function Group({ children, ...props }: SchemaFieldProps & { children: ReactNode }) {
  const { field, pointer, errors } = props;
  // The form shows the errors of the whole value.
  if (field.depth === 0) return children;
  return (
    <fieldset className="schema-group">
      <legend className="field-label">{formatLabel(props)}</legend>
      {field.description && <p className="muted small">{field.description}</p>}
      {children}
      <GroupError error={errors.get(pointer)} />
    </fieldset>
  );
}

/** Renders the control of a schema, and those of its properties or items. */
export function SchemaField(props: SchemaFieldProps) {
  const { field, name, pointer, draft, errors, onChange } = props;
  const entries = typeof draft === 'object' ? draft : [];
  const canBeAbsent = !field.isRequired || field.isNullable;
  const title = field.title ?? name;
  const renderEntry = (entry: DraftEntry, child: FieldModel, childName: string, segment: string | number) => (
    <SchemaField
      key={entry.key}
      isItem={field.kind === 'array'}
      {...{ field: child, name: childName, pointer: appendPointer(pointer, segment), draft: entry.draft, errors }}
      onChange={(next, changed) => onChange(entries.with(entries.indexOf(entry), { ...entry, draft: next }), changed)}
    />
  );

  if (field.kind === 'object') {
    const toggle = () => onChange(draft ? undefined : createDraft(field, field.defaultValue ?? {}), pointer);
    return (
      <Group {...props}>
        {field.properties.map((property, index) => {
          const child = describeField(property.schema, property.isRequired, field);
          return entries[index] && renderEntry(entries[index], child, property.name, property.name);
        })}
        {canBeAbsent && (
          <Button size="small" icon={draft ? X : Plus} onClick={toggle}>
            {draft ? 'Remove' : 'Add'} {title}
          </Button>
        )}
      </Group>
    );
  }
  if (field.kind !== 'array') return <ScalarField {...props} />;

  const itemField = describeField(field.itemSchema, true, field);
  const removeItem = (entry: DraftEntry) => {
    const remaining = entries.filter((other) => other !== entry);
    // An absent list would get its default, so one that has a default stays, empty.
    onChange(
      remaining.length === 0 && canBeAbsent && field.defaultValue === undefined ? undefined : remaining,
      pointer,
    );
  };
  return (
    <Group {...props}>
      {entries.map((entry, index) => (
        <div key={entry.key} className="schema-item">
          {renderEntry(entry, { ...itemField, title: undefined }, `${title} ${index + 1}`, index)}
          <IconButton label={`Remove ${title} ${index + 1}`} icon={X} onClick={() => removeItem(entry)} />
        </div>
      ))}
      <Button
        size="small"
        icon={Plus}
        onClick={() => onChange([...entries, createEntry(createDraft(itemField))], pointer)}
      >
        Add to {title}
      </Button>
    </Group>
  );
}

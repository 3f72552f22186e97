import { Search } from 'lucide-react';
import { type ComponentProps, type ReactNode, useId } from 'react';

interface FieldProps {
  label: string;
  hint?: ReactNode;
  error?: string;
  /** Keeps the label for screen readers only. */
  isLabelHidden?: boolean;
}

interface ControlAttributes {
  id: string;
  className: string;
  'aria-invalid': boolean;
  'aria-describedby': string;
}

/** Associates a label, a hint and an error with the control that `children` renders. */
export function Field(props: FieldProps & { children: (attributes: ControlAttributes) => ReactNode }) {
  const { label, hint, error, isLabelHidden, children } = props;
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id} className={isLabelHidden ? 'visually-hidden' : 'field-label'}>
        {label}
      </label>
      {children({
        id,
        className: 'input',
        'aria-invalid': Boolean(error),
        'aria-describedby': `${id}-hint ${id}-error`,
      })}
      {hint && (
        <p id={`${id}-hint`} className="muted small">
          {hint}
        </p>
      )}
      {error && (
        <p id={`${id}-error`} className="field-error plain-text" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

function createField<Tag extends 'input' | 'textarea' | 'select'>(tag: Tag) {
  const Control: string = tag;
  return ({ label, hint, error, isLabelHidden, ...props }: FieldProps & ComponentProps<Tag>) => (
    <Field {...{ label, hint, error, isLabelHidden }}>
      {(attributes) => <Control {...{ ...attributes, ...props, className: `input ${props.className ?? ''}` }} />}
    </Field>
  );
}

export const TextField = createField('input');
export const TextAreaField = createField('textarea');
export const SelectField = createField('select');

export function CheckboxField({ label, ...props }: { label: ReactNode } & ComponentProps<'input'>) {
  return (
    <label className="checkbox">
      <input type="checkbox" {...props} />
      {label}
    </label>
  );
}

/** The key `/` focuses the first one on the screen. */
export function SearchField({ label, ...props }: { label: string } & ComponentProps<'input'>) {
  return (
    <div className="search">
      <Search />
      <input type="search" className="input" aria-label={label} placeholder={label} aria-keyshortcuts="/" {...props} />
    </div>
  );
}

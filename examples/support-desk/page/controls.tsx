import type { ComponentProps, ReactNode } from 'react';

/**
 * Ignores the second click of a double click, which may hit a button that has just appeared under the pointer.
 * `isDisabled` keeps the keyboard focus, which the `disabled` attribute would lose.
 */
export function Button({ isDisabled, onClick, ...props }: ComponentProps<'button'> & { isDisabled?: boolean }) {
  return (
    <button
      type="button"
      aria-disabled={isDisabled}
      onClick={(event) => (isDisabled || event.detail > 1 ? event.preventDefault() : onClick?.(event))}
      {...props}
    />
  );
}

export function Alert({ children }: { children: ReactNode }) {
  return (
    <p className="alert" role="alert">
      {children}
    </p>
  );
}

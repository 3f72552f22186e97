import { type KeyboardEvent, type MouseEvent, type ReactNode, type SyntheticEvent, useEffect, useState } from 'react';

/** Longer than a double click, and than the time to notice that the content under the pointer has changed. */
const ACTIVATION_DELAY_MS = 700;

function cancelEvent(event: SyntheticEvent): void {
  event.preventDefault();
  event.stopPropagation();
}

interface DecisionGuardProps {
  /** The index of the item in its list. The item has moved when this changes. */
  index: number;
  isDisabled: boolean;
  children: ReactNode;
}

/**
 * Ignores an activation that may have been meant for something else: the second click of a double click, a held Enter
 * key, and any activation just after the item has appeared or moved.
 */
export function DecisionGuard({ index, isDisabled, children }: DecisionGuardProps) {
  const [settledIndex, setSettledIndex] = useState<number>();
  useEffect(() => {
    const timer = setTimeout(() => setSettledIndex(index), ACTIVATION_DELAY_MS);
    return () => {
      clearTimeout(timer);
      setSettledIndex(undefined);
    };
  }, [index]);
  const isLocked = isDisabled || settledIndex !== index;

  function handleClick(event: MouseEvent<HTMLElement>) {
    const { currentTarget: group, target, detail } = event;
    // The buttons among a form's fields only add and remove items.
    if (!(target as Element).closest('button:not(.schema-fields *)')) return;
    if (isLocked || detail > 1) return cancelEvent(event);
    // A button that opens or closes a form is removed, and with it the focus.
    requestAnimationFrame(() => {
      if (document.activeElement === document.body)
        (group.querySelector<HTMLElement>('input, textarea, select') ?? group).focus();
    });
  }
  function handleKeyDown(event: KeyboardEvent) {
    if (event.repeat && event.key === 'Enter' && !(event.target instanceof HTMLTextAreaElement)) cancelEvent(event);
  }
  return (
    <fieldset
      className="decision-guard stack-tight"
      aria-disabled={isLocked}
      tabIndex={-1}
      onClickCapture={handleClick}
      onKeyDownCapture={handleKeyDown}
      onSubmitCapture={isLocked ? cancelEvent : undefined}
    >
      {children}
    </fieldset>
  );
}

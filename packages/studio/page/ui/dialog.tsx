import { X } from 'lucide-react';
import { type ReactNode, useId, useLayoutEffect, useRef } from 'react';
import { IconButton } from './button.tsx';

/** A modal dialog that is open while it is mounted. It focuses its first field, and restores the focus afterwards. */
export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const titleId = useId();
  const ref = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = ref.current;
    dialog?.showModal();
    dialog?.querySelector<HTMLElement>('input, textarea, select')?.focus();
    return () => dialog?.close();
  }, []);
  return (
    <dialog ref={ref} className="dialog" aria-labelledby={titleId} onClose={onClose}>
      <div className="card-header row">
        <h2 id={titleId}>{title}</h2>
        <span className="push-right">
          <IconButton label="Close" icon={X} size="small" onClick={onClose} />
        </span>
      </div>
      <div className="card-body stack">{children}</div>
    </dialog>
  );
}

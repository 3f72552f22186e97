import type { ReactNode } from 'react';
import { Button } from '../../ui/button.tsx';
import { Dialog } from '../../ui/dialog.tsx';
import { ErrorNotice } from '../../ui/states.tsx';

interface FormDialogProps {
  title: string;
  submitLabel: string;
  isDestructive?: boolean;
  isValid?: boolean;
  mutation: { mutate: () => void; isPending: boolean; error: Error | null };
  onClose: () => void;
  children: ReactNode;
}

export function FormDialog({
  title,
  submitLabel,
  isDestructive,
  isValid = true,
  mutation,
  onClose,
  children,
}: FormDialogProps) {
  return (
    <Dialog title={title} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          mutation.mutate();
        }}
      >
        {children}
        <ErrorNotice error={mutation.error} />
        <div className="row">
          <Button
            type="submit"
            variant={isDestructive ? 'danger' : 'primary'}
            isPending={mutation.isPending}
            disabled={!isValid}
          >
            {submitLabel}
          </Button>
          <Button variant="ghost" onClick={onClose}>
            Cancel
          </Button>
        </div>
      </form>
    </Dialog>
  );
}

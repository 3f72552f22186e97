import { Check, Copy, LoaderCircle, type LucideIcon } from 'lucide-react';
import { type ComponentProps, useState } from 'react';
import { Link, type LinkProps } from 'react-router';

interface Appearance {
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger';
  size?: 'small' | 'medium';
  icon?: LucideIcon;
}

interface ButtonProps extends Appearance, ComponentProps<'button'> {
  /** Shows a spinner and ignores activation. Unlike `disabled`, it keeps the keyboard focus. */
  isPending?: boolean;
}

export const Spinner = () => <LoaderCircle className="spinner" />;

export function Button({ variant, size, icon: Icon, isPending, onClick, children, ...props }: ButtonProps) {
  return (
    <button
      type="button"
      className="button"
      data-variant={variant}
      data-size={size}
      aria-disabled={isPending || undefined}
      onClick={isPending ? (event) => event.preventDefault() : onClick}
      {...props}
    >
      {isPending ? <Spinner /> : Icon && <Icon />}
      {children}
    </button>
  );
}

export function IconButton({ label, ...props }: ButtonProps & { label: string; icon: LucideIcon }) {
  return <Button variant="ghost" aria-label={label} title={label} data-icon-only {...props} />;
}

export function LinkButton({ variant, size, icon: Icon, children, ...props }: Appearance & LinkProps) {
  return (
    <Link className="button" data-variant={variant} data-size={size} {...props}>
      {Icon && <Icon />}
      {children}
    </Link>
  );
}

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }) {
  const [isCopied, setIsCopied] = useState(false);
  // Browsers offer the clipboard only on HTTPS and on the loopback interface.
  if (!navigator.clipboard) return null;
  return (
    <IconButton
      size="small"
      label={isCopied ? 'Copied' : label}
      icon={isCopied ? Check : Copy}
      onClick={() => navigator.clipboard.writeText(text).then(() => setIsCopied(true))}
      onBlur={() => setIsCopied(false)}
    />
  );
}

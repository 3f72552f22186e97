import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface DisclosureProps {
  summary: ReactNode;
  /** `boxed` has a border. */
  variant?: 'plain' | 'boxed';
  isInitiallyOpen?: boolean;
  children: ReactNode;
}

/** Its children are mounted only while it is open. */
export function Disclosure({ summary, variant = 'plain', isInitiallyOpen = false, children }: DisclosureProps) {
  const [isOpen, setIsOpen] = useState(isInitiallyOpen);
  return (
    <details
      className="disclosure"
      data-variant={variant}
      open={isOpen}
      onToggle={(event) => setIsOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight className="disclosure-marker" />
        {summary}
      </summary>
      {isOpen && <div className="disclosure-body stack-tight">{children}</div>}
    </details>
  );
}

import type { ReactNode } from 'react';

/** Links to an untrusted URL if it is an absolute HTTP or HTTPS URL, and otherwise renders only the text. */
export function ExternalLink({ url = '', children }: { url?: string; children: ReactNode }) {
  const parsed = URL.parse(url);
  if (parsed?.protocol !== 'https:' && parsed?.protocol !== 'http:') return children;
  return (
    <a href={parsed.href} title={parsed.href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

import { Keyboard } from 'lucide-react';
import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { useNavigate } from 'react-router';
import { IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Properties } from '../ui/layout.tsx';
import { SCREENS } from './screens.ts';

const SHORTCUTS = [
  ...SCREENS.map(({ label, key }) => [`Go to ${label}`, `g ${key}`]),
  ['Focus the search or message field', '/'],
  ['Send a message', 'Enter'],
  ['Insert a line break', 'Shift+Enter'],
  ['Show this list', '?'],
];

/** Handles the global shortcuts, and renders the button that lists them. */
export function Shortcuts() {
  const [isOpen, setIsOpen] = useState(false);
  const navigate = useNavigate();
  const previousKey = useRef('');

  const handleKeyDown = useEffectEvent((event: KeyboardEvent) => {
    const isEditing = (event.target as Element).closest('input, textarea, select, dialog');
    if (isEditing || event.ctrlKey || event.metaKey || event.altKey) return;
    const screen = previousKey.current === 'g' && SCREENS.find(({ key }) => key === event.key);
    previousKey.current = event.key;
    if (screen) navigate(`/${screen.path}`);
    else if (event.key === '?') setIsOpen(true);
    else if (event.key === '/') document.querySelector<HTMLElement>('[aria-keyshortcuts="/"]')?.focus();
    else return;
    event.preventDefault();
  });
  useEffect(() => {
    addEventListener('keydown', handleKeyDown);
    return () => removeEventListener('keydown', handleKeyDown);
  }, []);

  return (
    <>
      <IconButton label="Keyboard shortcuts" icon={Keyboard} onClick={() => setIsOpen(true)} />
      {isOpen && (
        <Dialog title="Keyboard shortcuts" onClose={() => setIsOpen(false)}>
          <Properties
            items={Object.fromEntries(SHORTCUTS.map(([action, keys]) => [action, <kbd key={keys}>{keys}</kbd>]))}
          />
        </Dialog>
      )}
    </>
  );
}

import { useSyncExternalStore } from 'react';

export type Theme = 'light' | 'dark';

const STORAGE_KEY = 'keelson-studio-theme';
const darkQuery = matchMedia('(prefers-color-scheme: dark)');
const listeners = new Set<() => void>();

const getSystemTheme = (): Theme => (darkQuery.matches ? 'dark' : 'light');
const getTheme = () => (document.documentElement.dataset.theme as Theme | undefined) ?? getSystemTheme();

function applyTheme(): void {
  const stored = localStorage.getItem(STORAGE_KEY);
  document.documentElement.dataset.theme = stored === 'light' || stored === 'dark' ? stored : getSystemTheme();
  for (const listener of listeners) listener();
}

function subscribeToTheme(listener: () => void) {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Applies the stored theme, and follows the system and other tabs from then on. */
export function initializeTheme(): void {
  darkQuery.addEventListener('change', applyTheme);
  addEventListener('storage', applyTheme);
  applyTheme();
}

/** Selecting the system's theme removes the override. */
export function setTheme(theme: Theme): void {
  if (theme === getSystemTheme()) localStorage.removeItem(STORAGE_KEY);
  else localStorage.setItem(STORAGE_KEY, theme);
  applyTheme();
}

export const useTheme = (): Theme => useSyncExternalStore(subscribeToTheme, getTheme);

/** Resolves a token such as `--color-series-1` to an RGB color in the current theme, for a canvas. */
export function resolveColor(token: string): string {
  const probe = document.body.appendChild(document.createElement('span'));
  probe.style.color = `var(${token})`;
  const { color } = getComputedStyle(probe);
  probe.remove();
  return color;
}

import { useCallback } from 'react';
import { useLocation } from 'react-router';
import { formatQuery, type QueryParameters } from '../../api/client.ts';

/** Reads the address's parameters, and builds the address that differs from it by `changes`. */
export function useSearchParameters() {
  const { pathname, search } = useLocation();
  const parameters: Record<string, string | undefined> = Object.fromEntries(new URLSearchParams(search));
  const getPathWith = useCallback(
    (changes: QueryParameters) =>
      pathname + formatQuery({ ...Object.fromEntries(new URLSearchParams(search)), ...changes }),
    [pathname, search],
  );
  return { parameters, getPathWith };
}

export const parsePosition = (text = ''): number | undefined => (/^\d{1,15}$/.test(text) ? Number(text) : undefined);

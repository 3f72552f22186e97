import { MutationCache, QueryClient, type UseQueryOptions, useQuery } from '@tanstack/react-query';
import { type QueryParameters, requestJson } from './client.ts';

// `networkMode`: the server is usually local, so requests are sent when the browser is offline too.
export const queryClient: QueryClient = new QueryClient({
  defaultOptions: { queries: { retry: false, networkMode: 'always' }, mutations: { networkMode: 'always' } },
  // Any write can change any view, such as the inbox count.
  mutationCache: new MutationCache({ onSettled: () => void queryClient.invalidateQueries() }),
});

/** Reads a GET route. The query key is `[path, query]`. */
export function useApiQuery<Result>(
  path: string,
  query?: QueryParameters,
  options?: Omit<UseQueryOptions<Result>, 'queryKey' | 'queryFn'>,
) {
  return useQuery({
    queryKey: [path, query],
    queryFn: ({ signal }) => requestJson<Result>(path, { query, signal }),
    ...options,
  });
}

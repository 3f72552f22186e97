import type { Approval, InputRequest } from '@keelson/core';
import { useMutation, useMutationState } from '@tanstack/react-query';
import type { InboxItem, InboxSource, ResolveItemBody, RunBody } from '../../src/protocol/api.ts';
import { encodePath } from '../api/client.ts';
import { useApiQuery } from '../api/queries.ts';
import { getSessionPath, requestRun } from '../api/sessions.ts';

type OmitFromEach<Union, Key extends PropertyKey> = Union extends unknown ? Omit<Union, Key> : never;

export type Resolution = OmitFromEach<ResolveItemBody, 'id' | 'source' | keyof RunBody>;

interface ResolveRequest {
  readonly item: InboxItem;
  readonly resolution: Resolution;
  readonly options: RunBody;
}

export const useInbox = (refetchInterval = 2000) =>
  useApiQuery<{ items: readonly InboxItem[] }>('inbox', undefined, { refetchInterval });

export const getSuspension = (item: InboxItem): Approval | InputRequest =>
  item.type === 'approval' ? item.approval : item.request;

export const getSourceLink = (source: InboxSource) =>
  source.type === 'crew'
    ? { label: `${source.crew} / ${source.node}`, to: encodePath`/crews/${source.crew}/runs/${source.runId}` }
    : { label: source.sessionId, to: getSessionPath({ id: source.sessionId, store: source.store }) };

export const useResolveItem = () =>
  useMutation({
    mutationKey: ['resolve'],
    mutationFn: ({ item: { id, source }, resolution, options }: ResolveRequest) =>
      requestRun('inbox', { id, source, ...resolution, ...options }),
  });

/** The decisions that this page sent in the last minutes, oldest first. */
export const useRecentResolutions = () =>
  useMutationState({
    filters: { mutationKey: ['resolve'] },
    select: ({ mutationId, state }) => ({
      ...(state.variables as ResolveRequest),
      mutationId,
      status: state.status,
      error: state.error,
    }),
  });

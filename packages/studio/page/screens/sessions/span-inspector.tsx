import { X } from 'lucide-react';
import type { MessagePage, ModelSpan, RequestDetails, SessionQuery, ToolSpan } from '../../../src/protocol/api.ts';
import { useApiQuery } from '../../api/queries.ts';
import { ToolCallDetails } from '../../conversation/tool-call.tsx';
import { groupTurns } from '../../conversation/turns.ts';
import { LinkButton } from '../../ui/button.tsx';
import { JsonView } from '../../ui/code.tsx';
import { formatCount, formatDateTime, formatDuration } from '../../ui/format.ts';
import { Properties, Tabs } from '../../ui/layout.tsx';
import { Notice, QueryView } from '../../ui/states.tsx';
import { formatUsageCost } from '../../ui/usage.ts';
import { RequestContent, RequestDifference } from './request-view.tsx';
import { useSearchParameters } from './search-parameters.ts';
import { useTraces } from './traces.ts';

/** A response and the results of its calls fit in a page of this size. */
const STEP_PAGE_SIZE = 100;
const TABS = { difference: 'Difference', request: 'Request', json: 'JSON' };

export interface SpanAddress {
  readonly session: SessionQuery;
  /** The run's position, by which its trace is found. */
  readonly position: number;
  readonly runId: string;
  readonly spanIndex: number;
}

function formatTokens(total: number, parts: Record<string, number | undefined>): string {
  const details = Object.entries(parts).flatMap(([label, count]) => (count ? `${formatCount(count)} ${label}` : []));
  return formatCount(total) + (details.length > 0 ? ` (${details.join('; ')})` : '');
}

function ModelCall({ address: { session, runId, spanIndex }, span }: { address: SpanAddress; span: ModelSpan }) {
  const { parameters, getPathWith } = useSearchParameters();
  const query = useApiQuery<RequestDetails>(
    'session/request',
    { ...session, run: runId, span: spanIndex },
    { staleTime: 'static' },
  );
  const { usage, error } = span;
  return (
    <>
      {error && <Notice tone="danger">{[error.code, error.message].filter(Boolean).join(': ')}</Notice>}
      <Properties
        items={{
          Agent: span.agentName,
          Started: formatDateTime(span.startedAt),
          Time: formatDuration(span.durationMs),
          'Input tokens':
            usage &&
            formatTokens(usage.inputTokens, {
              cached: usage.cachedInputTokens,
              'written to the cache': usage.cacheWriteTokens,
            }),
          'Output tokens': usage && formatTokens(usage.outputTokens, { 'for reasoning': usage.reasoningTokens }),
          Cost: usage && formatUsageCost(usage) + (usage.estimated ? ' (estimated usage)' : ''),
          'Finish reason': span.finishReason,
        }}
      />
      <QueryView query={query}>
        {(details) => {
          const currentTab = parameters.tab ?? (details.difference ? 'difference' : 'request');
          const tabs = Object.entries(TABS).map(([tab, label]) => ({
            label,
            to: getPathWith({ tab }),
            isCurrent: tab === currentTab,
          }));
          return (
            <>
              <Tabs label="Views of the request" tabs={tabs} />
              {currentTab === 'difference' && <RequestDifference details={details} />}
              {currentTab === 'request' && <RequestContent details={details} />}
              {currentTab === 'json' && <JsonView value={details.request} />}
            </>
          );
        }}
      </QueryView>
    </>
  );
}

function ToolExecution({ session, span }: { session: SessionQuery; span: ToolSpan }) {
  const page = { ...session, before: span.position + STEP_PAGE_SIZE, limit: STEP_PAGE_SIZE };
  const query = useApiQuery<MessagePage>('session/messages', page);
  return (
    <>
      <Properties
        items={{
          Started: formatDateTime(span.startedAt),
          Time: formatDuration(span.durationMs),
          'Call id': span.callId,
        }}
      />
      <QueryView query={query}>
        {({ entries }) => {
          const item = groupTurns(entries.filter(({ position }) => position >= span.position))[0]?.items[0];
          const call =
            item?.message.role === 'assistant' && item.message.toolCalls?.find(({ id }) => id === span.callId);
          if (!call) return <Notice>The log does not have this call.</Notice>;
          return (
            <div className="stack-tight">
              <ToolCallDetails call={call} result={item.results.get(call.id)} />
            </div>
          );
        }}
      </QueryView>
    </>
  );
}

export function SpanInspector({ address, closePath }: { address: SpanAddress; closePath: string }) {
  const { session, position, runId, spanIndex } = address;
  const query = useTraces(session, position, position + 1);
  const span = query.data?.runs.find((run) => run.runId === runId)?.spans[spanIndex];
  return (
    <>
      <div className="inspector-title">
        <h2 className="truncate">{span ? (span.type === 'model' ? span.model : span.name) : 'Call'}</h2>
        <LinkButton variant="ghost" size="small" icon={X} to={closePath}>
          Close
        </LinkButton>
      </div>
      <QueryView query={query}>
        {() => {
          if (!span) return <Notice>This trace is no longer stored.</Notice>;
          return span.type === 'model' ? (
            <ModelCall address={address} span={span} />
          ) : (
            <ToolExecution session={session} span={span} />
          );
        }}
      </QueryView>
    </>
  );
}

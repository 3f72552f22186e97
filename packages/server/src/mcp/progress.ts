import { isObject, truncateMiddle } from '@keelson/core/extend';
import type { Progress, ServerContext } from '@modelcontextprotocol/server';

const MAX_MESSAGE_CHARS = 1000;

const isFiniteNumber = (value: unknown): value is number => Number.isFinite(value);

function formatMessage(value: unknown): string | undefined {
  try {
    const text = typeof value === 'string' ? value : JSON.stringify(value);
    return text && truncateMiddle(text, MAX_MESSAGE_CHARS);
  } catch {
    // Progress that cannot be serialized still shows activity.
    return undefined;
  }
}

/** A number or `{ progress, total, message }` is kept if it increases, as the protocol requires. Anything else is counted. */
function toProgress(value: unknown, lastProgress: number | undefined): Progress | undefined {
  const fields = isFiniteNumber(value) ? { progress: value } : value;
  if (!isObject(fields) || !isFiniteNumber(fields.progress))
    return { progress: (lastProgress ?? 0) + 1, message: formatMessage(value) };
  const { progress, total, message } = fields;
  if (lastProgress !== undefined && progress <= lastProgress) return undefined;
  return { progress, total: isFiniteNumber(total) ? total : undefined, message: formatMessage(message) };
}

/** Returns `undefined` if the client did not request progress. */
export function createProgressReporter({ mcpReq }: ServerContext): ((value: unknown) => void) | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let lastProgress: number | undefined;
  return (value) => {
    const progress = toProgress(value, lastProgress);
    if (!progress) return;
    lastProgress = progress.progress;
    // A closed connection aborts the call through its signal.
    mcpReq.notify({ method: 'notifications/progress', params: { progressToken, ...progress } }).catch(() => {});
  };
}

import { KeelsonError } from '../common/errors.ts';
import { getMessagesAfterResponse, hasAttachments, normalizeHistory } from '../messages/history.ts';
import { startsTurn } from '../messages/message.ts';
import type { DeltaSink } from '../model/delta-sink.ts';
import type { SessionLog } from '../session/session-log.ts';
import type { Message, UserMessage } from '../types/message.ts';
import type { Completion } from '../types/provider.ts';
import { callWithOverflowRetry, type RequestSettings, type WindowContext } from './overflow.ts';

const OLD_ATTACHMENTS_MARKER: UserMessage = {
  role: 'user',
  marker: 'old-attachments-refused',
  content: '[The provider no longer accepts the attachments from before your last reply, so they are left out.]',
};

const NEW_ATTACHMENTS_MARKER: UserMessage = {
  role: 'user',
  marker: 'attachments-refused',
  content: '[The provider refused a request with the attachments above, so they are left out.]',
};

/**
 * Retries a rejected request without attachments that are not the subject of the user's message: a tool's, which a
 * text-only model rejects or which overflows the context window, and earlier ones, whose URL may have expired. Vendors
 * report these cases inconsistently, so the test is whether the request then succeeds.
 */
export async function callWithAttachmentFallback(
  context: WindowContext,
  settings: RequestSettings,
  sink: DeltaSink | undefined,
): Promise<Completion> {
  let fallbacks: UserMessage[][] | undefined;
  for (let markers: UserMessage[] | undefined; ; ) {
    try {
      const completion = await callWithOverflowRetry(context, settings, sink, markers);
      for (const marker of markers ?? []) await context.log.append(marker);
      return completion;
    } catch (error) {
      const isRejected =
        KeelsonError.hasCode(error, 'invalid_request') || KeelsonError.hasCode(error, 'context_overflow');
      if (!isRejected || sink?.hasEmittedOutput) throw error;
      fallbacks ??= getFallbackMarkers(context.log.messages);
      markers = fallbacks.shift();
      if (!markers) throw error;
    }
  }
}

/** Returns the sets of markers to try, in order. */
function getFallbackMarkers(log: readonly Message[]): UserMessage[][] {
  const history = normalizeHistory(log);
  const recent = getMessagesAfterResponse(history);
  const hasOld = history.slice(0, history.length - recent.length).some(hasAttachments);
  const withAttachments = recent.filter(hasAttachments);
  const hasOnlyToolAttachments = withAttachments.length > 0 && !withAttachments.some(startsTurn);
  return [
    ...(hasOnlyToolAttachments ? [[NEW_ATTACHMENTS_MARKER]] : []),
    ...(hasOld ? [[OLD_ATTACHMENTS_MARKER]] : []),
    ...(hasOld && hasOnlyToolAttachments ? [[OLD_ATTACHMENTS_MARKER, NEW_ATTACHMENTS_MARKER]] : []),
  ];
}

/** Appends a marker that omits rejected content from later requests, which would otherwise be rejected too. */
export async function markRejectedContent(log: SessionLog, code: string): Promise<void> {
  if (code === 'content_filter') {
    const content = '[The provider’s content filter refused the messages above, so they are left out.]';
    await log.append({ role: 'user', marker: 'content-refused', content });
  } else if (code === 'invalid_request') {
    const recent = getMessagesAfterResponse(log.messages);
    const markerIndex = recent.findLastIndex(
      (message) => message.role === 'user' && message.marker === 'attachments-refused',
    );
    if (recent.slice(markerIndex + 1).some(hasAttachments)) await log.append(NEW_ATTACHMENTS_MARKER);
  }
}

import { parseJson } from '@keelson/core/extend';
import type { ChatIdentity } from '../http/options.ts';

const PREFIX = 'chat:';

/** Returns the id of the first session of a user's chat. Distinct argument pairs produce distinct ids. */
export const chatSessionId = (userId: string, chatId: string): string => PREFIX + JSON.stringify([userId, chatId]);

/** Replaces `chatSessionId` if a chat of another namespace has that id. */
export const formatQualifiedId = ({ userId, chatId }: ChatIdentity, namespace: string): string =>
  PREFIX + JSON.stringify([userId, chatId, namespace]);

/** Fork 0 is the first session itself. */
export const formatForkId = (rootId: string, fork = 0): string => (fork === 0 ? rootId : `${rootId}#${fork}`);

export const formatUserPrefix = (userId: string): string => `${PREFIX}[${JSON.stringify(userId)},`;

/** Returns the chat that `sessionId` would belong to. The caller must compare it with the id of that chat's session. */
export function parseSessionId(sessionId: string): ChatIdentity | undefined {
  const fields = sessionId.startsWith(PREFIX) && parseJson(sessionId.slice(PREFIX.length).replace(/#\d+$/, ''));
  const [userId, chatId] = Array.isArray(fields) ? fields : [];
  return typeof userId === 'string' && typeof chatId === 'string' ? { userId, chatId } : undefined;
}

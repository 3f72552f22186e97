export { chatSessionId } from './chats/session-ids.ts';
export { type ChatHandler, createHandler, type Handler } from './handler.ts';
export type { ChatApproval, HandlerOptions, User } from './http/options.ts';

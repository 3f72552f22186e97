// HTTP handling for the other packages that serve requests. The `keelson` package does not export it.
export { type ChatRecord, getBoundContext, RECORD_KEY as CHAT_RECORD_KEY } from './chats/chat-record.ts';
export { createBadRequestError, HttpError } from './http/errors.ts';
export { EventStream } from './http/event-stream.ts';
export { readJsonObject } from './http/request-body.ts';
export { createEmptyResponse, createJsonResponse } from './http/responses.ts';
export { findRoute, parsePathId, type Route } from './http/router.ts';

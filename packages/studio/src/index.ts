export type { StudioHandler } from './request-handler.ts';
export { createStudioHandler, type StudioOptions } from './studio-handler.ts';

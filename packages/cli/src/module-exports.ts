import type { Agent } from '@keelson/core';
import type { Runtime } from '@keelson/workflow';

// A user's module may import another copy of Keelson than the command does, so `instanceof` would fail.
const hasMethods = (value: unknown, ...names: string[]) =>
  names.every((name) => typeof Object(value)[name] === 'function');

export const isAgent = (value: unknown): value is Agent => hasMethods(value, 'session', 'asTool');
export const isRuntime = (value: unknown): value is Runtime => hasMethods(value, 'run', 'derive');

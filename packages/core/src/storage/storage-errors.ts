import { getErrorMessage, KeelsonError } from '../common/errors.ts';
import type { Memory } from './memory.ts';

export const MEMORY_METHODS = ['messages', 'append', 'sessions', 'delete', 'get', 'swap', 'list'] as const;

function wrapMethods<T extends object>(target: T, methods: readonly (keyof T & string)[]): T {
  const wrapMethod =
    (method: keyof T & string) =>
    async (...args: unknown[]) => {
      try {
        return await Reflect.apply(target[method] as () => unknown, target, args);
      } catch (cause) {
        if (KeelsonError.is(cause)) throw cause;
        throw new KeelsonError('storage', `The store failed in ${method}(): ${getErrorMessage(cause)}`, { cause });
      }
    };
  return Object.fromEntries(methods.map((method) => [method, wrapMethod(method)])) as T;
}

/** Wraps `memory` so that every failure is a `KeelsonError`. */
export function withStorageErrors(memory: Memory): Memory {
  const methods = wrapMethods(memory, MEMORY_METHODS);
  const { notifications } = memory;
  return notifications ? { ...methods, notifications: wrapMethods(notifications, ['publish', 'subscribe']) } : methods;
}

/** Injected into a validator, because importing them would split the bundle of core and slow down every start. */
export interface CoreFunctions {
  toRegExp(pattern: string): RegExp;
  stringifySorted(value: unknown): string;
}

/** Returns the error of `uniqueItems`, if there is one, in linear time. */
export function findDuplicateError(items: readonly unknown[], getKey: (item: unknown) => string): string | undefined {
  const indexByKey = new Map<string, number>();
  for (const [index, item] of items.entries()) {
    const key = getKey(item);
    if (indexByKey.has(key)) return `must not repeat an item: ${indexByKey.get(key)} and ${index} are equal`;
    indexByKey.set(key, index);
  }
  return undefined;
}

export const getErrorDepth = ({ instancePath }: { readonly instancePath: string }): number =>
  instancePath.split('/').length;

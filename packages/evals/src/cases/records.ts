/** Reads a record whose keys are chosen by users, so that a key such as `constructor` finds nothing inherited. */
export const getOwnValue = <T>(record: Readonly<Record<string, T>>, key: string | undefined): T | undefined =>
  key !== undefined && Object.hasOwn(record, key) ? record[key] : undefined;

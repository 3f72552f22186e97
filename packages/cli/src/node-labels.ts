import { type NodeDefinition, truncateLine } from '@keelson/workflow';

/** Describes the `for_each` and `when` of a node. */
export function describeControlFlow({ forEach, when }: NodeDefinition): string[] {
  const list = forEach && ('source' in forEach ? truncateLine(forEach.source) : `of ${forEach.length} items`);
  return [list ? `for each ${list}` : [], when ? `when ${truncateLine(when.source)}` : []].flat();
}

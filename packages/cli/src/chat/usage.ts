import { type JsonObject, NO_USAGE, type Session, type Usage } from '@keelson/core';
import { addUsage } from '@keelson/core/extend';
import { formatUsage } from '@keelson/workflow';

/** The key in a session's metadata. A new format needs a new key. */
const USAGE_KEY = 'chatUsageV1';

async function readUsageByModel(session: Session): Promise<Map<string, Usage>> {
  return new Map(Object.entries((await session.getMetadata())[USAGE_KEY] ?? {}));
}

export async function recordUsage(session: Session, model: string, usage: Usage): Promise<void> {
  const usageByModel = await readUsageByModel(session);
  usageByModel.set(model, addUsage(usageByModel.get(model) ?? NO_USAGE, usage));
  await session.setMetadata({ [USAGE_KEY]: Object.fromEntries(usageByModel) as unknown as JsonObject });
}

function formatUsageRow(label: string, usage: Usage): string {
  const formatCount = (count: number) => count.toLocaleString('en-US');
  const details = [
    `${formatCount(usage.inputTokens)} in, of which ${formatCount(usage.cachedInputTokens)} cached`,
    `${formatCount(usage.outputTokens)} out`,
    usage.estimated && 'partly estimated',
    usage.costUsd === undefined && 'price unknown',
  ];
  return `${label}: ${formatUsage(usage)} (${details.filter(Boolean).join('; ')})`;
}

/** Formats what a session has used, by model. */
export async function formatSessionUsage(session: Session): Promise<string> {
  const rows = [...(await readUsageByModel(session))];
  if (rows.length > 1) rows.push(['Total', rows.map(([, usage]) => usage).reduce(addUsage)]);
  return rows.map(([label, usage]) => formatUsageRow(label, usage)).join('\n') || 'This session has used no tokens.';
}

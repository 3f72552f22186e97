import { oncePerSealed, type ToolDefinition } from '@keelson/core';
import { analyzeQuery, analyzeText } from '../text/analyzer.ts';
import { B, getInverseFrequency, saturateFrequency } from '../text/bm25.ts';
import { toToolChunk } from './tool-chunk.ts';

/** The weights of a term in the name, the description and the parameters. */
const WEIGHTED_FIELDS = [
  { field: 'title', weight: 2.5 },
  { field: 'text', weight: 1 },
  { field: 'context', weight: 0.4 },
] as const;

function countTerms(text = '') {
  const terms = analyzeText(text);
  const frequencies = new Map<string, number>();
  for (const term of terms) frequencies.set(term, (frequencies.get(term) ?? 0) + 1);
  return { frequencies, termCount: terms.length };
}

// Cached per tool instead of per catalog, because each run can have its own subset of the tools.
const getToolTerms = oncePerSealed((definition: ToolDefinition) => {
  const { title, text, context } = toToolChunk(definition);
  return { title: countTerms(title), text: countTerms(text), context: countTerms(context) };
});

/**
 * Returns the BM25F score of each tool. Each field is normalized by its own length, so that a long description or a
 * large schema does not weaken a match in the name.
 */
export function scoreTerms(catalog: readonly ToolDefinition[], query: string): number[] {
  const tools = catalog.map((definition) => getToolTerms(definition));
  const fields = WEIGHTED_FIELDS.map(({ field, weight }) => {
    const averageLength = tools.reduce((sum, terms) => sum + terms[field].termCount, 0) / tools.length || 1;
    return { field, weight, averageLength };
  });
  const scores = tools.map(() => 0);
  for (const term of analyzeQuery(query)) {
    const weightedFrequencies = tools.map((terms) =>
      fields.reduce((sum, { field, weight, averageLength }) => {
        const { frequencies, termCount } = terms[field];
        return sum + (weight * (frequencies.get(term) ?? 0)) / (1 - B + (B * termCount) / averageLength);
      }, 0),
    );
    const termWeight = getInverseFrequency(weightedFrequencies.filter(Boolean).length, tools.length);
    for (const [index, frequency] of weightedFrequencies.entries())
      scores[index] = (scores[index] as number) + termWeight * saturateFrequency(frequency, 1);
  }
  return scores;
}

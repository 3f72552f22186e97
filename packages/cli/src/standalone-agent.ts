import { type Config, type Crew, formatValue } from '@keelson/workflow';

/** The settings of the agent `id`, for use outside its crew's runs. */
export const getStandaloneAgent = (crew: Crew, id: string) => ({
  ...crew.getAgentSettings(id),
  ...renderTexts(crew.config, id),
});

/** Outside a run, only the defaults of inputs have values. Any other expression is shown in angle brackets. */
function renderTexts({ nodes, settings }: Config, id: string): Record<string, string> {
  const defaults = Object.entries(settings.inputs ?? {}).map(([name, schema]) => [name, schema.default]);
  const variables = { inputs: Object.fromEntries(defaults) };
  const texts = Array.from(nodes.get(id)?.templates ?? [], ([key, template]) => {
    const parts = template.map((part) => {
      if (typeof part === 'string') return part;
      try {
        return formatValue(part.evaluate(variables));
      } catch {
        return `<${part.source}>`;
      }
    });
    return [key, parts.join('')];
  });
  return Object.fromEntries(texts);
}

import { isJsonEqual } from '../common/json.ts';
import type { EventBody, EventItem } from '../middleware/events.ts';
import type { PartialJsonParser } from '../schema/partial-json.ts';
import type { JsonObject } from '../types/json.ts';
import type { ToolInputDelta } from '../types/provider.ts';

let Parser: typeof PartialJsonParser | undefined;

/** Must have resolved before a `PartialValues` receives a delta. Returns `undefined` if the parser is loaded. */
export function loadPartialParser(): Promise<void> | undefined {
  if (Parser) return undefined;
  return import('../schema/partial-json.ts').then((module) => {
    Parser = module.PartialJsonParser;
  });
}

const createParser = () => new (Parser as typeof PartialJsonParser)();

/** Derives partial values from the events of a run. Each consumer has its own, so the run retains no snapshot. */
export class PartialValues {
  #outputParser: PartialJsonParser | undefined;
  #latestOutput: unknown;
  #parsersByCallId: Map<string, PartialJsonParser> | undefined;

  /** Must be called with every item, in order. Returns an event if the structured output has changed. */
  parseOutput(item: EventItem): Extract<EventBody, { type: 'output-partial' }> | undefined {
    if (typeof item !== 'string') {
      if (item.type === 'step' || item.type === 'text-delta') this.#outputParser = undefined;
      // The output differs from the streamed value if it was repaired, or was extracted from other text.
      const output = item.type === 'finish' ? item.result.output : undefined;
      if (output !== undefined && !isJsonEqual(output, this.#latestOutput))
        return { type: 'output-partial', value: output };
      if (item.type !== 'text-delta') return undefined;
    }
    this.#outputParser ??= createParser();
    if (!this.#outputParser.write(typeof item === 'string' ? item : item.text)) return undefined;
    this.#latestOutput = this.#outputParser.value;
    return { type: 'output-partial', value: this.#latestOutput };
  }

  parseArguments(delta: ToolInputDelta): JsonObject {
    this.#parsersByCallId ??= new Map();
    const parser = this.#parsersByCallId.getOrInsertComputed(delta.toolCallId, createParser);
    parser.write(delta.text);
    return (parser.value ?? {}) as JsonObject;
  }

  /** Models reuse call ids in later steps. */
  clearArguments(): void {
    this.#parsersByCallId = undefined;
  }
}

// The types of a crew that is written in TypeScript.
import type { Static } from '@keelson/core';
import type { AgentSettings, Settings, StepSettings, ToolSettings } from './schema.ts';

// biome-ignore lint/suspicious/noExplicitAny: the type of an output depends on a file, or on another function
export type Outputs = Readonly<Record<string, any>>;

export type InputSchemas = Readonly<Record<string, Readonly<Record<string, unknown>>>>;

/** The values of the inputs that `Schemas` declares. */
export type InputValues<Schemas extends InputSchemas> = string extends keyof Schemas
  ? Outputs
  : { readonly [Name in keyof Schemas]: Static<Schemas[Name]> };

/** What a `function` step receives. The values are deeply frozen. */
export interface StepContext<Inputs = Outputs, Item = Outputs[string]> {
  readonly inputs: Inputs;
  /** By id, for its direct dependencies and the nearest 100 indirect ones. A skipped node is absent. */
  readonly outputs: Outputs;
  /** Set in a step that has `for_each`. */
  readonly item: Item;
  readonly index: number | undefined;
  readonly task: string;
  /** In the first node of a loop, the output of its last node in the previous iteration. Otherwise `null`. */
  readonly feedback: Outputs[string];
  /** Of the innermost loop that contains the step, starting at 1. */
  readonly iteration: number;
  /** Aborted when the run is canceled or the step's `timeout` ends. */
  readonly signal: AbortSignal;
}

/** Its result, which is the step's output, must be JSON. `undefined` becomes `null`. */
export type StepFunction<Inputs = Outputs> = (context: StepContext<Inputs>) => unknown;

/** The other forms in which a setting may be written. A constant that has been widened to `string` is accepted. */
type Written<T> = T extends string
  ? T | (string & {})
  : T extends number | boolean
    ? T | `env:${string}`
    : T extends readonly (infer Item)[]
      ? readonly Written<Item>[]
      : T extends object
        ? { readonly [Key in keyof T]: Written<T[Key]> }
        : T;

type Replace<T, Overrides> = Written<Omit<T, keyof Overrides>> & Overrides;
type NodeOverrides = { readonly depends?: string | readonly string[]; readonly when?: string | boolean };

/** An object with the structure of `agents.yaml`. */
export type CrewConfig<Inputs extends InputSchemas = InputSchemas, FunctionName extends string = string> = Replace<
  Settings,
  {
    readonly inputs?: Inputs;
    readonly tools?: readonly (string | Written<ToolSettings>)[];
    readonly agents?: readonly Replace<AgentSettings, NodeOverrides & { readonly output_schema?: string | object }>[];
    readonly steps?: readonly Replace<
      StepSettings,
      NodeOverrides & {
        readonly function?: FunctionName;
        readonly approval?: string | { readonly message?: string };
      }
    >[];
  }
>;

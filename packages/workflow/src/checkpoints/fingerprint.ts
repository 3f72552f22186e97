import { assertConfig } from '@keelson/core/extend';
import type { AgentSettings, Llm, ToolSettings } from '../config/schema.ts';
import type { Checkpoint } from './checkpoint.ts';
import { buildFormat1SystemPrompt, buildFormat1UserPrompt } from './format-1-prompts.ts';

/** Any change to what is hashed needs a new version. Otherwise a resumed run repeats agents and their side effects. */
const FINGERPRINT_VERSION = 2;
export const REVISION_CHARS = 12;

/** The parts of an agent's first message. */
export interface PromptParts {
  readonly task: string;
  /** The dependencies in `depends` that ran, and their outputs. */
  readonly depends: readonly string[];
  readonly inputs: readonly string[];
  /** Its item, previous output and feedback. Absent if it has none of them. */
  readonly sections?: readonly {
    readonly kind: 'item' | 'previous' | 'feedback';
    readonly id?: string;
    readonly text: string;
  }[];
}

/** What determines an agent's output. Limits are not hashed, so they can change between launches. */
export interface FingerprintInput extends PromptParts {
  /** With its expressions replaced. */
  readonly agent: AgentSettings;
  /** The revisions of its dependencies. */
  readonly revisions: readonly string[];
  readonly llm: Llm;
  readonly tools: readonly ToolSettings[];
  /** Removes secrets from commands and variables, because a weak secret could be recovered from the hash. */
  readonly redact: (text: string) => string;
}

/** The hash of one agent's definition and inputs, independent of the wording of its prompts. */
export class Fingerprint {
  readonly version = FINGERPRINT_VERSION;
  readonly digest: string;
  readonly #input: FingerprintInput;
  readonly #optionalValues: readonly unknown[];

  constructor(input: FingerprintInput) {
    const { agent, task, depends, inputs, sections, revisions, tools } = input;
    const { role, goal, backstory, system, expected_output, temperature } = agent;
    // Hashed only if one is set, so that the checkpoints of an agent that has none of them stay valid.
    const optionalValues = [system, expected_output, temperature, sections];
    this.#optionalValues = optionalValues.some((value) => value !== undefined) ? optionalValues : [];
    this.#input = input;
    const settings = this.#describeSettings(tools.map(omitLimits));
    this.digest = hashText(
      JSON.stringify([
        role,
        goal || '',
        backstory || '',
        ...settings,
        task,
        depends,
        inputs,
        revisions,
        ...this.#optionalValues,
      ]),
    );
  }

  /** Whether `checkpoint` has the same definition and inputs. Throws if its version is unknown. */
  matches({ fingerprint, fingerprintVersion = 1 }: Checkpoint): boolean {
    if (fingerprintVersion === this.version) return fingerprint === this.digest;
    const { agent, task, depends, inputs, revisions, tools } = this.#input;
    // Reporting a mismatch would discard the checkpoint and repeat its side effects.
    assertConfig(
      fingerprintVersion === 1,
      `The checkpoint has fingerprintVersion ${fingerprintVersion}, and this release supports at most ${this.version}. Upgrade Keelson to resume the run.`,
    );
    // Version 1 stored no revision, so a dependency that has one finished after this checkpoint was stored.
    if (revisions.length > 0 || this.#optionalValues.length > 0) return false;
    const definition = JSON.stringify([buildFormat1SystemPrompt(agent), ...this.#describeSettings(tools)]);
    return fingerprint === hashText(definition + buildFormat1UserPrompt(task, depends, inputs));
  }

  /** The values that every version hashes. */
  #describeSettings(tools: readonly ToolSettings[]): unknown[] {
    const { agent, llm, redact } = this.#input;
    const toolDescriptions = tools.map((tool) => JSON.stringify(describeTool(tool, redact))).sort();
    return [llm.provider, llm.model, stripUrlSecrets(llm.base_url), toolDescriptions, agent.output_schema];
  }
}

/** Combines the revisions of an agent's dependencies with its `sessionId`, which is given if it changed external state. */
export function computeRevision(revisions: readonly string[], sessionId: string | undefined): string | undefined {
  if (sessionId === undefined && revisions.length <= 1) return revisions[0];
  return hashText(JSON.stringify([revisions, sessionId])).slice(0, REVISION_CHARS);
}

function omitLimits({ max_results: _maxResults, extra = {}, ...tool }: ToolSettings): ToolSettings {
  const { max_bytes: _maxBytes, max_chars: _maxChars, max_jobs: _maxJobs, ...otherSettings } = extra;
  return { ...tool, extra: otherSettings };
}

/** Loads `node:crypto` lazily, because validating a file does not need it. */
export const hashText = (text: string): string =>
  process.getBuiltinModule('node:crypto').hash('sha256', text, 'base64url');

function describeTool(
  { name, base_dir, max_results, mcp, extra = {} }: ToolSettings,
  redact: (text: string) => string,
) {
  const { env, timeout: _timeout, max_timeout: _maxTimeout, job_timeout: _jobTimeout, base_url, ...rest } = extra;
  const sanitize = (text: string) => redact(text).replace(/\/\/[^/\s]*@/, '//');
  const command = [mcp?.command ?? '', ...(mcp?.args ?? [])].map(sanitize);
  const variables = Object.entries({ ...env, ...mcp?.env }).map(([key, value]) => [key, sanitize(value)]);
  const url = stripUrlSecrets(base_url ?? mcp?.url);
  if (rest.index) rest.index = stripUrlSecrets(rest.index) ?? rest.index;
  return [name, base_dir, max_results, Object.entries(rest).sort(), url, command, variables.sort()];
}

/** Removes the user information and the query, which may contain keys. */
function stripUrlSecrets(url: string | undefined): string | undefined {
  const parsed = url === undefined ? null : URL.parse(url);
  return parsed ? parsed.origin + parsed.pathname.replace(/\/$/, '') : undefined;
}

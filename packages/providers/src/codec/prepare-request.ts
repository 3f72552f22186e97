import { type CompleteOptions, type CompletionRequest, oncePerSealed, type ResponseFormat } from '@keelson/core';
import { withSchemaInstructions } from '@keelson/core/extend';
import type { Dialect } from '../schema/dialects.ts';
import { createOutputSchema } from '../schema/wire-schema.ts';
import { normalizeCallIds } from './call-ids.ts';
import type { Codec, CodecOptions, WireRequest } from './codec.ts';
import { removeInvalidSignatures } from './provider-data.ts';
import type { DecodeContext } from './response-decoder.ts';
import { createThinkTagFormat } from './think-tag-parser.ts';
import { getToolAliases } from './tool-aliases.ts';
import { declareHistoryTools } from './tool-choice.ts';

export interface PrepareOptions
  extends Pick<CodecOptions, 'model' | 'issuer' | 'cacheKey'>,
    Pick<Codec, 'callIdPattern' | 'needsSchemaInstructions'> {
  /** Without one, the output schema is sent as instructions. */
  readonly dialect: Dialect | undefined;
  /** Whether the model is Claude, which binds a signature to the preceding content and restricts property keys. */
  readonly isClaude: boolean;
}

export interface PreparedRequest {
  readonly request: WireRequest;
  readonly decodeContext: DecodeContext;
}

/** Creates the function that adapts a request's output schema, property keys, signatures and call ids to one model. */
export function createRequestPreparer(options: PrepareOptions) {
  const { issuer, cacheKey, dialect, callIdPattern, needsSchemaInstructions, isClaude } = options;
  const thinkTagFormat = createThinkTagFormat(options.model);
  const requiresHistoryTools = /claude/i.test(options.model);
  const getOutputSchema = oncePerSealed(
    ({ schema }: ResponseFormat) => createOutputSchema(schema, dialect),
    `output ${Boolean(dialect)} ${cacheKey}`,
  );

  /** Returns `request` with its output schema in `dialect`, or else as instructions. */
  function applyOutputSchema(request: CompletionRequest): WireRequest {
    const { responseFormat: format, system } = request;
    if (!format) return request;
    const { schema } = getOutputSchema(format);
    if (!schema) {
      return {
        ...request,
        system: withSchemaInstructions(system, format.schema),
        responseFormat: undefined,
        instructedSchema: format.schema,
      };
    }
    return {
      ...request,
      responseFormat: { name: format.name.replace(/[^\w-]/g, '_').slice(0, 64) || 'output', schema },
      system: needsSchemaInstructions ? withSchemaInstructions(system, schema) : system,
    };
  }

  return (original: CompletionRequest, onDelta: CompleteOptions['onDelta']): PreparedRequest => {
    const request = applyOutputSchema(requiresHistoryTools ? declareHistoryTools(original) : original);
    const signed = isClaude ? removeInvalidSignatures(request, issuer) : undefined;
    const history = (signed ?? request).messages;
    const aliases = isClaude && request.tools ? getToolAliases(request.tools) : undefined;
    const messages = normalizeCallIds(aliases ? history.map(aliases.applyAliases) : history, callIdPattern);
    return {
      request: aliases ? { ...request, messages, tools: aliases.tools } : { ...request, messages },
      decodeContext: {
        issuer,
        position: messages.length,
        tools: original.tools,
        providerTools: original.providerTools,
        onDelta,
        thinkTagFormat,
        restoreCall: aliases?.restoreCall,
        hasAliases: aliases?.hasAliases,
        restoreOutput: original.responseFormat && getOutputSchema(original.responseFormat).restoreOutput,
        getFingerprint: signed?.getFingerprint,
      },
    };
  };
}

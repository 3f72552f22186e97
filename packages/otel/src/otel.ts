import type { Bundle, RunState, Tracer } from '@keelson/core';
import { assertConfig, validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import type { TracerProvider } from '@opentelemetry/api';
import { getModelAttributes, getRequestAttributes, getRunAttributes, getUsageAttributes } from './attributes.ts';
import { getPromptAttributes, getResponseAttributes, getToolCallAttributes, getTurnAttributes } from './content.ts';
import { SpanFactory } from './spans.ts';

export interface OtelOptions {
  /** Records prompts, responses, arguments and results, after guards have been applied. The default is false. */
  readonly recordContent?: boolean;
  /** Also records the content of sub-agents, which the parent's guards have not checked. The default is false. */
  readonly recordSubAgentContent?: boolean;
  /** The default is the global provider. */
  readonly tracerProvider?: TracerProvider;
}

/** A bundle for `.use()` that creates OpenTelemetry GenAI spans for workflows, runs, model calls and tool calls. */
export function otel(options: OtelOptions = {}): Bundle & { readonly tracer: Required<Tracer> } {
  validateOptions(options);
  const { recordContent = false, recordSubAgentContent = false, tracerProvider } = options;
  let factoryPromise: Promise<SpanFactory> | undefined;
  let loadedFactory: SpanFactory | undefined;
  const loadSpanFactory = async () => {
    factoryPromise ??= SpanFactory.load(tracerProvider);
    loadedFactory = await factoryPromise;
    return loadedFactory;
  };

  // The runs whose content is recorded. A response may be recorded only after output guards have let it into the log,
  // so the end of its span is deferred until the run's next operation, and uses the actual end time of the call.
  const recordedRuns = new WeakMap<RunState, { endDeferredSpan?: () => void }>();
  function endDeferredSpan(run: RunState): void {
    const state = recordedRuns.get(run);
    if (!state?.endDeferredSpan) return;
    state.endDeferredSpan();
    state.endDeferredSpan = undefined;
  }

  const tracer: Required<Tracer> = {
    async workflow(name, next) {
      const spanFactory = loadedFactory ?? (await loadSpanFactory());
      return spanFactory.withSpan('invoke_workflow', name, { 'gen_ai.workflow.name': name }, () => next());
    },

    async run(run, next) {
      const spanFactory = loadedFactory ?? (await loadSpanFactory());
      const shouldRecordContent = recordContent && (recordSubAgentContent || !spanFactory.isInToolCall);
      const attributes = { ...getRunAttributes(run), ...getModelAttributes(run.model), 'keelson.run.id': run.runId };
      return spanFactory.withSpan('invoke_agent', run.agentName, attributes, async (span) => {
        if (shouldRecordContent && span.isRecording()) recordedRuns.set(run, {});
        try {
          const result = await next();
          span.setAttribute('keelson.run.status', result.status);
          if (recordedRuns.has(run)) span.setAttributes(getTurnAttributes(result));
          return result;
        } finally {
          endDeferredSpan(run);
          // A function or a handoff may have chosen the model since the span started.
          span.setAttributes({ ...getModelAttributes(run.model), ...getUsageAttributes(run.usage) });
        }
      });
    },

    async model(model, request, run, next) {
      const spanFactory = loadedFactory ?? (await loadSpanFactory());
      endDeferredSpan(run);
      const state = recordedRuns.get(run);
      const attributes = {
        ...getRunAttributes(run),
        ...getModelAttributes(model),
        ...getRequestAttributes(request),
        ...(next.stream && { 'gen_ai.request.stream': true }),
        ...(state && getPromptAttributes(request)),
      };
      return spanFactory.withSpan(
        'chat',
        model.id,
        attributes,
        () => next(),
        (span, { usage, finishReason }) => {
          span.setAttributes({ ...getUsageAttributes(usage), 'gen_ai.response.finish_reasons': [finishReason] });
          if (!state) return span.end();
          // A context manager may have made other calls concurrently.
          endDeferredSpan(run);
          const endedAt = performance.now();
          const position = run.messages.length;
          // Declared first: V8 retains a function literal assigned to a property, and the run with it, until a major
          // GC.
          const endSpan = () => {
            const response = run.messages[position];
            if (response?.role === 'assistant') span.setAttributes(getResponseAttributes(response, finishReason));
            span.end(endedAt);
          };
          state.endDeferredSpan = endSpan;
        },
      );
    },

    async tool(call, run, next) {
      const spanFactory = loadedFactory ?? (await loadSpanFactory());
      endDeferredSpan(run);
      const attributes = {
        ...getRunAttributes(run),
        'gen_ai.tool.name': call.name,
        'gen_ai.tool.call.id': call.id,
        'gen_ai.tool.type': 'function',
      };
      return spanFactory.withSpan('execute_tool', call.name, attributes, async (span) => {
        const result = await next();
        if (result.isError)
          spanFactory.recordError(span, { 'error.type': run.signal.aborted ? 'aborted' : 'tool_error' });
        if (recordedRuns.has(run)) span.setAttributes(getToolCallAttributes(call, result.content));
        return result;
      });
    },
  };
  return { tracer };
}

function validateOptions(options: OtelOptions): void {
  validateOptionNames('otel()', options, ['recordContent', 'recordSubAgentContent', 'tracerProvider']);
  const { recordContent = false, recordSubAgentContent = false, tracerProvider } = options;
  validateOptionTypes('otel()', { recordContent, recordSubAgentContent }, 'boolean');
  assertConfig(recordContent || !recordSubAgentContent, 'recordSubAgentContent requires recordContent: true.');
  assertConfig(
    tracerProvider === undefined || typeof tracerProvider?.getTracer === 'function',
    'tracerProvider of otel() must be an OpenTelemetry TracerProvider.',
  );
}

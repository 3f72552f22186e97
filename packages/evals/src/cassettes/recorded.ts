import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { CompleteOptions, CompletionRequest, ModelInfo, Provider } from '@keelson/core';
import {
  assertConfig,
  isJsonEqual,
  validateOptionNames,
  validateOptionTypes,
  validateProvider,
} from '@keelson/core/extend';
import type { Redact } from '../redaction/redact-content.ts';
import type { Cassette } from './cassette.ts';
import { CassetteFile } from './cassette-file.ts';
import { type CallLine, type CassetteLine, getCallKey } from './cassette-lines.ts';
import { type Outcome, replayOutcome, requestOutcome } from './recorded-outcome.ts';
import { createMissError } from './replay-miss.ts';
import { type EncodedRequest, RequestEncoder, splitHistory } from './request-encoder.ts';
import { createRedactor } from './secrets.ts';

const MODES = ['record', 'replay', 'auto'] as const;

export interface RecordedOptions {
  /** The cassette, a JSON Lines file. It is created with its directory. */
  readonly path: string | URL;
  /**
   * `replay` never calls the provider, `auto` calls it for a request that the cassette lacks, and `record` calls it for
   * each distinct request. The default is `replay` if the variable `CI` is set, and otherwise `auto`.
   */
  readonly mode?: (typeof MODES)[number];
  /** Applied to every text before it is matched or stored, so it can also mask dates and random ids. */
  readonly redact?: Redact;
}

const recordedProviders = new WeakSet<Provider>();

export const isRecordedProvider = (provider: Provider): boolean => recordedProviders.has(provider);

const isCi = () => !['', '0', 'false'].includes(process.env.CI?.toLowerCase() ?? '');

/** Returns the lines that `cassette` lacks for one call. */
function createLines(cassette: Cassette, model: ModelInfo, request: EncodedRequest, outcome: Outcome): CassetteLine[] {
  const { key, settings, history } = request;
  const dependsOnLimit = outcome.error !== undefined || outcome.response?.finishReason === 'length';
  const call: CallLine = {
    type: 'call',
    id: key.id,
    settings: key.settings,
    maxTokens: dependsOnLimit || cassette.calls.has(getCallKey(key)) ? key.maxTokens : undefined,
    ...splitHistory(history, (id) => cassette.callIds.has(id)),
    ...outcome,
  };
  return [
    ...(isJsonEqual(cassette.findModel(model), model) ? [] : [{ type: 'model', model } as const]),
    ...(cassette.settings.has(settings.id) ? [] : [settings]),
    call,
  ];
}

/**
 * Returns a provider that stores the responses of `provider` in a file, and answers a request with the same content
 * from there.
 *
 * @example Agent.builder().provider(recorded(openai('gpt-5'), { path: 'cassettes/support.jsonl' }))
 */
export function recorded(provider: Provider, options: RecordedOptions): Provider {
  validateProvider(provider);
  validateOptionNames('recorded()', options, ['path', 'mode', 'redact']);
  const { path, mode = isCi() ? 'replay' : 'auto' } = options ?? {};
  assertConfig(
    (typeof path === 'string' && path) || (path instanceof URL && path.protocol === 'file:'),
    `recorded() needs the path or the file URL of a cassette, as in { path: 'cassettes/support.jsonl' }.`,
  );
  assertConfig(
    MODES.includes(mode),
    `mode of recorded() must be 'record', 'replay' or 'auto', not ${JSON.stringify(mode)}.`,
  );
  validateOptionTypes('recorded()', { redact: options.redact }, 'function');
  const file = CassetteFile.get(path instanceof URL ? fileURLToPath(path) : resolve(path));
  const redact = createRedactor(options.redact);
  const encoder = new RequestEncoder(redact);
  /** One request has one response, so that every conversation that contains it can be replayed. */
  const pendingByKey = new Map<string, Promise<unknown>>();
  const recordedKeys = new Set<string>();

  const findCall = (cassette: Cassette, { key }: EncodedRequest) =>
    mode !== 'record' || recordedKeys.has(getCallKey(key)) ? cassette.findCall(key) : undefined;
  const findModel = (cassette: Cassette) => (mode === 'record' ? undefined : cassette.findModel(provider.model));
  const describeProvider = async () => (await provider.describe?.()) ?? provider.model;

  async function recordCall(encoded: EncodedRequest, request: CompletionRequest, options: CompleteOptions) {
    const callId = encoded.key.id.slice(0, 8);
    let outcome = await requestOutcome(provider, request, options, { callId, redact });
    const model = findModel(file.cassette) ?? (await describeProvider());
    await file.append((cassette) => {
      const concurrentCall = findCall(cassette, encoded);
      outcome = concurrentCall ?? outcome;
      return concurrentCall ? [] : createLines(cassette, model, encoded, outcome);
    });
    if (mode === 'record') recordedKeys.add(getCallKey(encoded.key));
    return outcome;
  }

  const wrapper: Provider = {
    get model() {
      return findModel(file.cassette) ?? provider.model;
    },
    async complete(request, options) {
      const encoded = encoder.encode(provider.model, request);
      const key = getCallKey(encoded.key);
      while (pendingByKey.has(key)) await pendingByKey.get(key)?.catch(() => {});
      options.signal.throwIfAborted();
      const call = findCall(file.refresh(), encoded);
      if (call) return replayOutcome(call, options);
      if (mode === 'replay') throw createMissError(file, encoded);
      const recording = recordCall(encoded, request, options).finally(() => pendingByKey.delete(key));
      pendingByKey.set(key, recording);
      return replayOutcome(await recording, options);
    },
    describe: async () => findModel(file.refresh()) ?? (mode === 'replay' ? provider.model : describeProvider()),
    check() {
      file.refresh();
      if (mode === 'record') provider.check?.();
    },
    withModel:
      provider.withModel &&
      ((id) => recorded(provider.withModel?.(id) as Provider, { ...options, path: file.path, mode })),
  };
  recordedProviders.add(wrapper);
  return wrapper;
}

import { createDetailedError, getErrorMessage, KeelsonError } from '../common/errors.ts';
import { decodeTextFile, replaceFileText } from '../messages/attachment.ts';
import { toUserMessage } from '../messages/input.ts';
import { getAttachments, textOf } from '../messages/message.ts';
import { SOURCE_FIELDS } from '../messages/sources.ts';
import { createToolMessage, createWithheldResult } from '../messages/tool-messages.ts';
import type { RunScope } from '../middleware/contexts.ts';
import type { AssistantMessage, Attachment, Source, ToolCall, UserMessage } from '../types/message.ts';
import type { ToolResultData } from '../types/tool-result.ts';
import { evaluateGuard, formatDenial } from './evaluate-guard.ts';
import type { Action, Guard } from './guard.ts';

export interface OutputScope extends RunScope {
  readonly config: { readonly providerTools?: object };
}

/** Returns `original` after any rewrites, or throws `guard_denied`. */
async function applyToText(
  scope: RunScope,
  guards: readonly Guard[],
  original: string,
  toAction: (text: string) => Action,
): Promise<string> {
  let text = original;
  let action = toAction(text);
  for (const guard of guards) {
    const verdict = await evaluateGuard(scope, guard, action);
    if (verdict.type === 'deny') {
      const details = { guardName: guard.name, action: action.type };
      throw createDetailedError('guard_denied', formatDenial(guard, action.type, verdict.reason), details);
    }
    if (verdict.type === 'rewrite' && 'text' in verdict) {
      text = verdict.text;
      action = toAction(text);
    }
  }
  return text;
}

/** A text file reaches the model as text, so the same guards apply. Returns `files` itself if none is rewritten. */
async function applyToFiles(
  scope: RunScope,
  guards: readonly Guard[],
  files: readonly Attachment[],
  toAction: (text: string, file: Attachment) => Action,
): Promise<readonly Attachment[]> {
  let guardedFiles = files;
  for (const [index, file] of files.entries()) {
    const original = decodeTextFile(file);
    if (original === undefined) continue;
    const text = await applyToText(scope, guards, original, (text) => toAction(text, file));
    if (text !== original) guardedFiles = guardedFiles.with(index, replaceFileText(file, text));
  }
  return guardedFiles;
}

/** Checks each field of each source, and drops a source that is denied. Returns `sources` itself if none changes. */
async function applyToSources(
  scope: RunScope,
  guards: readonly Guard[],
  sources: readonly Source[],
  toAction: (text: string, source: Source) => Action,
): Promise<readonly Source[]> {
  const guardedSources: Source[] = [];
  for (const source of sources) {
    let guarded = source;
    try {
      for (const field of SOURCE_FIELDS) {
        const original = source[field];
        const text = original && (await applyToText(scope, guards, original, (text) => toAction(text, source)));
        if (text !== original) guarded = { ...guarded, [field]: text };
      }
      guardedSources.push(guarded);
    } catch (error) {
      if (!KeelsonError.hasCode(error, 'guard_denied')) throw error;
    }
  }
  return sources.every((source, index) => source === guardedSources[index]) ? sources : guardedSources;
}

export async function applyInputGuards(
  guards: readonly Guard[],
  scope: RunScope,
  message: UserMessage,
): Promise<UserMessage> {
  const [original, attachments] = [textOf(message), getAttachments(message)];
  const text = await applyToText(scope, guards, original, (text) => ({ type: 'input', text }));
  const files = await applyToFiles(scope, guards, attachments, (text, file) => ({ type: 'input', text, file }));
  if (text === original && files === attachments) return message;
  return toUserMessage(typeof message.content === 'string' ? text : [{ type: 'text', text }, ...files]);
}

export async function applyOutputGuards(
  guards: readonly Guard[],
  scope: OutputScope,
  response: AssistantMessage,
): Promise<AssistantMessage> {
  const type = 'output';
  const content = response.content && (await applyToText(scope, guards, response.content, (text) => ({ type, text })));
  const sources =
    response.sources &&
    (await applyToSources(scope, guards, response.sources, (text, source) => ({ type, text, source })));
  let reasoning: string | undefined;
  try {
    reasoning =
      response.reasoning &&
      (await applyToText(scope, guards, response.reasoning, (text) => ({ type, text, reasoning: true })));
  } catch (error) {
    if (!KeelsonError.hasCode(error, 'guard_denied')) throw error;
  }
  // Provider data can contain a signed copy of the reasoning, the cited text, and the work of hosted tools.
  const isHostedTextChanged = scope.config.providerTools !== undefined && content !== response.content;
  const providerData =
    reasoning === response.reasoning && sources === response.sources && !isHostedTextChanged
      ? response.providerData
      : undefined;
  return { ...response, content, reasoning, sources, providerData };
}

export async function applyResultGuards(
  guards: readonly Guard[],
  scope: RunScope,
  call: ToolCall,
  result: ToolResultData,
): Promise<ToolResultData> {
  const type = 'tool-result';
  const toMessage = (content: string) => createToolMessage(call, { ...result, content });
  try {
    const content = await applyToText(scope, guards, result.content, (text) => ({
      type,
      call,
      text,
      result: toMessage(text),
    }));
    const base = { type, call, result: toMessage(content) } as const;
    const toFileAction = (text: string, file: Attachment) => ({ ...base, text, file });
    const toSourceAction = (text: string, source: Source) => ({ ...base, text, source });
    const sources = result.sources && (await applyToSources(scope, guards, result.sources, toSourceAction));
    const attachments = result.attachments && (await applyToFiles(scope, guards, result.attachments, toFileAction));
    return { ...result, content, attachments, sources };
  } catch (error) {
    const isCanceled = error === scope.cancellation.reason;
    return createWithheldResult(
      isCanceled ? 'The run was stopped before a guard had checked it.' : getErrorMessage(error),
      result,
    );
  }
}

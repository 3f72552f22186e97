import type { AnyTool, JsonObject, ToolContext } from '@keelson/core';

export const PREVIEW_CHANGE = Symbol.for('keelson.preview-change');

export interface FileChange {
  /** Relative to the tool's directory, with links resolved. */
  readonly path: string;
  /** Absent for a new file. */
  readonly oldText?: string;
  readonly newText: string;
}

type PreviewContext = Pick<ToolContext, 'workingDirectory' | 'signal'>;

interface PreviewableTool {
  [PREVIEW_CHANGE]?(input: JsonObject, context: PreviewContext): Promise<FileChange>;
}

/**
 * Computes what a call of `write_file` or `edit_file` would change, without writing. Resolves to `undefined` for another
 * tool, and if the file is protected, is too large or has no match: the call itself reports such a failure.
 */
export const previewChange = async (
  tool: AnyTool,
  input: JsonObject,
  context: PreviewContext,
): Promise<FileChange | undefined> =>
  (tool as PreviewableTool)[PREVIEW_CHANGE]?.(input, context).catch(() => undefined);

import type { Attachment, Source, ToolMessage } from './message.ts';

export interface ToolResult {
  readonly content: string;
  readonly attachments?: readonly Attachment[];
  /** Citations, for `result.sources`. They are not sent to the model. */
  readonly sources?: readonly Source[];
  readonly isError?: boolean;
  /** Marks an error after which the action may still have taken effect, such as a lost connection. */
  readonly outcome?: 'unknown';
}

/** The fields of a tool message that do not identify its call. */
export type ToolResultData = Omit<ToolResult, 'outcome'> & Pick<ToolMessage, 'outcome' | 'isText'>;

import { resolve } from 'node:path';
import { type Tool, type ToolContext, Type, tool } from '@keelson/core';
import { validateOptionNames, validateOptionTypes } from '@keelson/core/extend';
import { PREVIEW_CHANGE } from './change-preview.ts';
import { validateProtection } from './default-protection.ts';
import type * as Operations from './operations.ts';

export interface FileToolsOptions {
  /** The directory that confines the tools, relative to the agent's working directory, which is the default. */
  readonly baseDir?: string;
  /** `.gitignore` patterns to hide, appended to `.keelson` and common credential files. `!.npmrc` negates a default. */
  readonly protect?: readonly string[];
  /** `.gitignore` patterns for read-only paths, appended to `.git`. */
  readonly writeProtect?: readonly string[];
  /** Omits `write_file` and `edit_file`. */
  readonly readOnly?: boolean;
  /** Whether a write or an edit requires approval. The default is false. */
  readonly needsApproval?: Tool<{ path: string }>['needsApproval'];
}

type Operation<Input, Output> = (workspace: Operations.Workspace, input: Input, signal: AbortSignal) => Promise<Output>;

const FILE_ERROR_MESSAGES: Record<string, string> = {
  ENOENT: 'was not found. Use list_files to see what exists',
  ENOTDIR: 'cannot exist: part of that path is a file, not a folder',
  EEXIST: 'cannot be created: part of that path is a file, not a folder',
  EACCES: 'is not accessible: permission denied',
  ELOOP: 'is a loop of symbolic links',
};

let operationsImport: Promise<typeof Operations> | undefined;

/** Creates `read_file`, `write_file`, `edit_file`, `list_files` and `search_files`, confined to one directory. */
export function fileTools(options: FileToolsOptions = {}): Tool[] {
  validateOptionNames('fileTools()', options, ['baseDir', 'protect', 'writeProtect', 'readOnly', 'needsApproval']);
  const { baseDir = '.', protect = [], writeProtect = [], readOnly = false, needsApproval } = options;
  validateOptionTypes('fileTools()', { baseDir }, 'string');
  validateProtection('fileTools()', { protect, writeProtect });
  validateOptionTypes('fileTools()', { readOnly }, 'boolean');

  const createExecutor =
    <Input extends { path?: string }, Output>(
      selectOperation: (loaded: typeof Operations) => Operation<Input, Output>,
    ) =>
    async (input: Input, { workingDirectory, signal }: Pick<ToolContext, 'workingDirectory' | 'signal'>) => {
      // All calls await one promise, so that writes to a file are queued in call order.
      operationsImport ??= import('./operations.ts');
      const loaded = await operationsImport;
      try {
        const workspace = new loaded.Workspace(resolve(workingDirectory, baseDir), { protect, writeProtect });
        return await selectOperation(loaded)(workspace, input, signal);
      } catch (cause) {
        const reason = FILE_ERROR_MESSAGES[(cause as NodeJS.ErrnoException | undefined)?.code ?? ''];
        throw reason ? new Error(`${input.path ?? '.'} ${reason}.`, { cause }) : cause;
      }
    };

  const noExtraProperties = { additionalProperties: false };
  const path = Type.String({ minLength: 1, description: 'Relative to the working directory' });
  const createPositiveInteger = (description: string) => Type.Optional(Type.Integer({ minimum: 1, description }));
  const walkProperties = {
    path: Type.Optional(Type.String({ description: 'Where to look. Default: the working directory' })),
    glob: Type.Optional(Type.String({ description: 'Only files that match, such as "*.ts" or "src/**/*.{js,jsx}"' })),
    include_ignored: Type.Optional(Type.Boolean({ description: 'Include node_modules and what .gitignore names' })),
  };

  const tools: Tool[] = [
    tool({
      name: 'read_file',
      description: 'Read a text file or a range of its lines, an image or a PDF. A large text comes in parts.',
      inputSchema: Type.Object(
        {
          path,
          start_line: createPositiveInteger('First line, from 1'),
          end_line: createPositiveInteger('Last line, included'),
          byte_offset: Type.Optional(
            Type.Integer({
              minimum: 0,
              description: 'Bytes to skip from the start of start_line, for a very long line',
            }),
          ),
        },
        noExtraProperties,
      ),
      idempotent: true,
      workspaceAccess: 'read',
      execute: createExecutor((loaded) => loaded.readFile),
    }),
    tool({
      name: 'write_file',
      description: 'Create a file, with its folders, or replace all of its content. To change a part, use edit_file.',
      inputSchema: Type.Object({ path, content: Type.String() }, noExtraProperties),
      needsApproval,
      workspaceAccess: 'write',
      execute: createExecutor((loaded) => loaded.writeText),
      ...{ [PREVIEW_CHANGE]: createExecutor((loaded) => loaded.previewWrite) },
    }),
    tool({
      name: 'edit_file',
      description:
        'Replace text in a file. old_text must match exactly once, unless replace_all is set: include enough of the lines around it.',
      inputSchema: Type.Object(
        {
          path,
          old_text: Type.String({ minLength: 1 }),
          new_text: Type.String(),
          replace_all: Type.Optional(Type.Boolean({ description: 'Replace every match of old_text' })),
        },
        noExtraProperties,
      ),
      needsApproval,
      workspaceAccess: 'write',
      execute: createExecutor((loaded) => loaded.editText),
      ...{ [PREVIEW_CHANGE]: createExecutor((loaded) => loaded.previewEdit) },
    }),
    tool({
      name: 'list_files',
      description: 'List the files and folders under a folder, at every depth. Folders end in "/".',
      inputSchema: Type.Object(
        { ...walkProperties, depth: createPositiveInteger('How many levels to list. 1 is the folder alone') },
        noExtraProperties,
      ),
      idempotent: true,
      workspaceAccess: 'read',
      execute: createExecutor((loaded) => loaded.listFiles),
    }),
    tool({
      name: 'search_files',
      description: 'Find the lines that match a pattern, in a file or under a folder. Gives path:line: text.',
      inputSchema: Type.Object(
        {
          pattern: Type.String({ minLength: 1, description: 'A JavaScript regular expression, tried on each line' }),
          ...walkProperties,
          literal: Type.Optional(Type.Boolean({ description: 'Take the pattern as plain text' })),
          ignore_case: Type.Optional(Type.Boolean()),
        },
        noExtraProperties,
      ),
      idempotent: true,
      workspaceAccess: 'read',
      execute: createExecutor((loaded) => loaded.searchFiles),
    }),
  ];
  return readOnly ? tools.filter(({ workspaceAccess }) => workspaceAccess === 'read') : tools;
}

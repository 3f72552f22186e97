import { resolve } from 'node:path';
import { type Tool, Type, tool } from '@keelson/core';
import type { JobScope } from './job-scope.ts';
import { parseShellOptions, type ShellInput, type ShellSettings, type ShellToolOptions } from './options.ts';

export interface ShellTool extends Tool<ShellInput> {
  /** Stops the commands and jobs of every session that has used this tool, and removes their stored output. */
  close(): Promise<void>;
}

/** Characters reserved in a result for the truncation marker, the notes and the exit status. */
const RESERVED_CHARS = 2500;

function createDescription({ sandbox, timeoutMs, maxJobs, jobTimeoutMs }: ShellSettings): string {
  const hosts = sandbox?.allowHosts.join(', ');
  return [
    'Run a shell command in the working directory, and get its output and exit code. Each call is a new shell with no',
    `input. By default it is stopped after ${timeoutMs / 1000} s. Processes that it starts with & end when it does.`,
    maxJobs > 0 && `For a server or a long task, set background: that job runs for up to ${jobTimeoutMs / 1000} s.`,
    sandbox &&
      `Commands run in a sandbox: they can write only to ${['the working directory', '$TMPDIR', ...sandbox.allowWrite].join(', ')},`,
    sandbox && `cannot read credential files, and ${hosts ? `can reach only ${hosts}` : 'have no network'}.`,
  ]
    .filter(Boolean)
    .join(' ');
}

function createInputSchema({ maxTimeoutMs, maxJobs }: ShellSettings) {
  const createString = (description: string) =>
    Type.Optional(Type.String({ minLength: 1, maxLength: 1000, description }));
  const createFlag = (description: string) => Type.Optional(Type.Boolean({ description }));
  const timeoutDescription = `When to stop the command${maxJobs > 0 ? '. For a job: how long this call waits for it to end' : ''}`;
  return Type.Object(
    {
      command: Type.Optional(Type.String({ minLength: 1 })),
      timeout_ms: Type.Optional(Type.Integer({ minimum: 1, maximum: maxTimeoutMs, description: timeoutDescription })),
      job_id: createString('Instead of command: get the new output and the status of a job'),
      offset: Type.Optional(Type.Integer({ minimum: 0, description: 'With job_id: read the output from this byte' })),
      ...(maxJobs > 0 && {
        background: createFlag('Start the command as a job, and return its job_id'),
        wait_for: createString('For a job: wait until its new output contains this text'),
        stop: createFlag('With job_id: stop the job'),
      }),
    },
    { additionalProperties: false },
  );
}

/**
 * Creates the `shell` tool, which runs commands and background jobs.
 *
 * @example shellTool({ sandbox: { allowHosts: ['registry.example.com'] } })
 */
export function shellTool(options: ShellToolOptions = {}): ShellTool {
  const settings = parseShellOptions(options);
  const { needsApproval = !settings.sandbox } = options;
  const usedScopes = new Set<JobScope>();
  const definition = tool({
    name: 'shell',
    description: createDescription(settings),
    inputSchema: Type.Unsafe<ShellInput>(createInputSchema(settings)),
    needsApproval:
      needsApproval &&
      (({ command, ...rest }, run) =>
        command !== undefined && (needsApproval === true || needsApproval({ command, ...rest }, run))),
    workspaceAccess: 'write',
    maxResultChars: settings.maxOutputChars + RESERVED_CHARS,
    async execute(input, context) {
      const { executeInput } = await import('./execute-input.ts');
      return executeInput(input, context, settings, resolve(context.workingDirectory, settings.baseDir), usedScopes);
    },
  });
  async function close(): Promise<void> {
    await Promise.all([...usedScopes].map((scope) => scope.close()));
  }
  // Not enumerable, because a tool that is an object literal may have only the fields of `Tool`.
  return Object.defineProperty(definition as Tool<ShellInput>, 'close', { value: close }) as ShellTool;
}

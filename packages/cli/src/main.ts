import { Command, CommanderError, type CommandOptions, InvalidArgumentError } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { addEvalCommand } from './eval-command.ts';
import { addExportCommand } from './export-command.ts';
import { addMcpLoginCommands } from './mcp-login-flags.ts';
import { addStudioCommand } from './studio-command.ts';

/** How long a handle that a tool or a plugin left open may keep the process alive. */
const EXIT_TIMEOUT_MS = 1000;

const appendValue = (value: string, previousValues: string[] = []) => [...previousValues, value];

/** Parses an option whose earlier value would otherwise be dropped without notice. */
function rejectRepeatedValue(value: string, previousValue: string | undefined): string {
  if (previousValue !== undefined) throw new InvalidArgumentError('This option may be specified only once.');
  return value;
}

/** Creates an action that imports its command on first use, and sets the exit code to the command's result. */
const createLazyAction =
  <Args extends unknown[]>(load: () => Promise<(...args: Args) => Promise<number>>) =>
  async (...args: Args) => {
    process.exitCode = await (await load())(...args);
  };

function createProgram(): Command {
  const keelson = new Command('keelson')
    .description('Run crews of LLM agents from agents.yaml.')
    .version(manifest.version)
    .exitOverride();
  const addFileCommand = (parent: Command, name: string, description: string, options?: CommandOptions) =>
    parent
      .command(name, options)
      .description(description)
      .argument('[file]', 'the crew (default: agents.yaml)')
      .option(
        '--plugin <module>',
        'a module that exports your own tools, providers, bundles and functions',
        rejectRepeatedValue,
      );
  const addModelCommand = (name: string, description: string, parent = keelson, options?: CommandOptions) =>
    addFileCommand(parent, name, description, options)
      .option('-m, --model <provider/id>', "use this model in place of the file's")
      .option('--base-url <url>', 'where that model is served');
  const addTemporalOptions = (command: Command, description: string) =>
    command
      .option('--temporal [host:port]', `${description} (default: TEMPORAL_ADDRESS, or localhost:7233)`)
      .option('--namespace <name>', "Temporal's namespace (default: TEMPORAL_NAMESPACE, or default)")
      .option('--task-queue <name>', "this crew's task queue (default: TEMPORAL_TASK_QUEUE, or keelson)");

  addTemporalOptions(
    addModelCommand('run', 'run the crew and print its output'),
    'run it on the workers of this Temporal server',
  )
    .option('--detach', "with --temporal: print the run's id, and leave it running")
    .option('--attach <id>', 'with --temporal: follow this run', rejectRepeatedValue)
    .option(
      '-i, --input <text>',
      'the task, in place of task.input; piped text is appended, and - reads stdin alone',
      rejectRepeatedValue,
    )
    .option('--set <name=value>', 'the value of an input; name=@file reads a file (repeatable)', appendValue)
    .option('-o, --output <file>', 'write the output to this file in place of stdout', rejectRepeatedValue)
    .option('--json', 'print the whole result as JSON')
    .option('--resume', 'go on with the latest run, reusing the nodes that have not changed')
    .option('--run <id>', 'resume this run in place of the latest', rejectRepeatedValue)
    .option('--approve <id>', 'resume, and approve this call or gate (repeatable)', appendValue)
    .option('--reject <id>', 'resume, and reject this call or gate (repeatable)', appendValue)
    .option('--reason <text>', 'with --reject: why, for the agent or the next iteration', rejectRepeatedValue)
    .action(createLazyAction(async () => (await import('./commands/run.ts')).runCrewCommand));
  addTemporalOptions(
    addModelCommand('worker', "run the crew's agents for keelson run --temporal"),
    'the Temporal server',
  )
    .option('--concurrency <n>', 'how many agents it runs at once (default: 100)')
    .action(createLazyAction(async () => (await import('./commands/worker.ts')).runWorkerCommand));
  const addStoreCommand = (command: Command, description: string) =>
    command.description(description).argument('[file]', 'the crew (default: agents.yaml)');
  const runs = keelson.command('runs').description("see and delete the crew's stored runs");
  addStoreCommand(runs.command('list'), 'list the runs, newest first')
    .option('--json', 'print them as JSON')
    .action(createLazyAction(async () => (await import('./commands/runs.ts')).runRunsListCommand));
  addStoreCommand(runs.command('show <id>'), "print a run's inputs, checkpoints and approvals")
    .option('--json', 'print it as JSON, with whole outputs')
    .action(createLazyAction(async () => (await import('./commands/runs.ts')).runRunsShowCommand));
  addStoreCommand(runs.command('delete <id>'), 'delete a run, with its sessions and checkpoints').action(
    createLazyAction(async () => (await import('./commands/runs.ts')).runRunsDeleteCommand),
  );
  addStoreCommand(keelson.command('approvals'), 'list what waits for approval, in all runs')
    .option('--json', 'print them as JSON')
    .action(createLazyAction(async () => (await import('./commands/runs.ts')).runApprovalsCommand));
  addModelCommand('validate', 'report every problem in the file, or print its waves').action(
    createLazyAction(async () => (await import('./commands/validate.ts')).runValidateCommand),
  );
  addFileCommand(keelson, 'graph', 'print the crew as a Mermaid flowchart').action(
    createLazyAction(async () => (await import('./commands/graph.ts')).runGraphCommand),
  );
  addModelCommand('chat', "talk to a model that has the file's tools")
    .option('-a, --agent <id>', 'talk to this agent of the crew')
    .option('-s, --session <name>', 'the stored conversation to continue', 'default')
    .option('-t, --tool <name>', "use these tools in place of the file's (repeatable)", appendValue)
    .action(createLazyAction(async () => (await import('./commands/chat.ts')).runChatCommand));
  addFileCommand(keelson.command('tools').description('see what agents can use'), 'list', 'list the tools').action(
    createLazyAction(async () => (await import('./commands/tools.ts')).runToolsListCommand),
  );
  const addKnowledgeCommand = (name: string, description: string) =>
    keelson
      .command(name)
      .description(description)
      .option('--index <path or url>', 'a SQLite file or a postgres:// URL (default: .keelson/index.db)')
      .option('--name <name>', 'the knowledge base in that index (default: knowledge)')
      .option('--embedder <provider/id>', 'use this embedding model as well as keywords')
      .option('--base-url <url>', 'where that model is served')
      .option('--json', 'print the result as JSON');
  addKnowledgeCommand('index', 'index the files of a directory that have changed')
    .argument('[directory]', 'the documents', '.')
    .option('--glob <pattern>', 'index only these files', rejectRepeatedValue)
    .option('--exclude <pattern>', 'omit what this .gitignore pattern matches (repeatable)', appendValue)
    .option('--rebuild', 'clear the knowledge base first')
    .action(createLazyAction(async () => (await import('./commands/knowledge.ts')).runIndexCommand));
  addKnowledgeCommand('search', 'print the indexed passages that best match a query')
    .argument('<query...>', 'a question or keywords')
    .option('-n, --limit <n>', 'the number of passages (default: 5)')
    .option('--filter <field=value>', 'only documents with this metadata (repeatable)', appendValue)
    .action(createLazyAction(async () => (await import('./commands/knowledge.ts')).runSearchCommand));
  const mcp = keelson
    .command('mcp')
    .description('serve the crew, agents or tools to an MCP client, or sign in to a server');
  addModelCommand('serve', 'serve over stdio (the default; see keelson mcp serve --help)', mcp, { isDefault: true })
    .option('-a, --agent <id>', 'serve this agent (repeatable)', appendValue)
    .option('-t, --tool <name>', 'serve this tool (repeatable)', appendValue)
    .option('--crew', 'also serve the crew, which is the default without --agent and --tool')
    .action(createLazyAction(async () => (await import('./commands/mcp.ts')).runMcpServeCommand));
  addMcpLoginCommands(mcp);
  addEvalCommand(keelson, rejectRepeatedValue).action(
    createLazyAction(async () => (await import('./commands/eval.ts')).runEvalCommand),
  );
  addStudioCommand(keelson);
  addExportCommand(keelson);
  keelson
    .command('init')
    .description('write a starter crew')
    .argument('[path]', 'a directory, or a .yaml file', 'agents.yaml')
    .option('--template [name]', 'one that runs with no key: research (default), triage, publish or steps')
    .action(createLazyAction(async () => (await import('./commands/init.ts')).runInitCommand));
  keelson
    .command('schema')
    .description("print the file's JSON Schema")
    .action(createLazyAction(async () => (await import('./commands/schema.ts')).runSchemaCommand));
  return keelson;
}

/** Runs the command with `args`, and exits the process. */
export async function main(args: readonly string[]): Promise<void> {
  for (const stream of [process.stdout, process.stderr]) {
    // A reader such as `head` may close the pipe early, which must not cancel the run.
    stream.on('error', (error: NodeJS.ErrnoException) => {
      if (error.code !== 'EPIPE') throw error;
    });
  }
  try {
    await createProgram().parseAsync(args, { from: 'user' });
  } catch (error) {
    // Read from `args`, because parsing may have failed before it reached the flag.
    const json = ['run', 'runs', 'approvals', 'eval'].includes(args[0] ?? '') && args.includes('--json');
    const isHelpOrVersion = error instanceof CommanderError && error.exitCode === 0;
    if (!isHelpOrVersion) process.exitCode = (await import('./report-error.ts')).reportError(error, { json });
  }
  await Promise.all(
    [process.stdout, process.stderr].map((stream) => new Promise((resolve) => stream.write('', resolve))),
  );
  setTimeout(() => process.exit(), EXIT_TIMEOUT_MS).unref();
}

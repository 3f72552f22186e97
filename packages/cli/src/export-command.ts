import type { Command } from 'commander';

export function addExportCommand(keelson: Command): void {
  keelson
    .command('export')
    .description('print a session as a recording, for replaySession()')
    .argument('<session>', "the session's id; with --run, the id of a crew's agent")
    .argument('[source]', 'a crew, a module that exports an agent, a store URL or a SQLite file (default: agents.yaml)')
    .option('--run <id>', 'the run of a crew, as listed by keelson runs list')
    .option('--agent <name>', 'for a module: the export whose store has the session, if several have it')
    .option('--redact <module>', 'a module whose default export is applied to every text')
    .option('-o, --output <file>', 'write the recording to this file instead of stdout')
    .action(async (session, source, flags) => {
      process.exitCode = await (await import('./commands/export.ts')).runExportCommand(session, source, flags);
    });
}

import { type Command, InvalidArgumentError } from 'commander';

const MAX_PORT = 65_535;

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_PORT) return Number(text);
  throw new InvalidArgumentError(`It must be an integer from 0 to ${MAX_PORT}.`);
}

export function addStudioCommand(keelson: Command): void {
  keelson
    .command('studio')
    .description('see, debug and approve agents in a browser')
    .argument('[file]', 'a crew, or a module that exports agents (default: agents.yaml, agents.ts or agents.js)')
    .option('--port <n>', 'the port on 127.0.0.1; 0 takes a free one (default: 4848, or a free one)', parsePort)
    .option('--store <url or path>', 'without a file, open this store read-only; with one, use it as the default store')
    .option('--plugin <module>', 'for a crew: a module that exports your own tools, providers, bundles and functions')
    .option('-m, --model <provider/id>', "for a crew: use this model in place of the file's")
    .option('--base-url <url>', 'where that model is served')
    .action(async (file, flags) => {
      process.exitCode = await (await import('./commands/studio.ts')).runStudioCommand(file, flags);
    });
}

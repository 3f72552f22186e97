import type { Command } from 'commander';

const loadCommands = () => import('./commands/mcp-login.ts');

/** Adds `login` and `logout` to the command `mcp`. */
export function addMcpLoginCommands(mcp: Command): void {
  const addServerCommand = (name: string, description: string) =>
    mcp
      .command(name)
      .description(description)
      .argument('<server>', "the server's name in the crew, or its URL")
      .argument('[file]', 'the crew (default: agents.yaml)')
      .option('--plugin <module>', 'a module that exports the tools, providers and functions that the crew names');
  addServerCommand('login', 'sign in to an MCP server, for crews and keelson chat')
    .option('--no-browser', 'print the address without opening it')
    .action(async (server, file, flags) => (await loadCommands()).runMcpLoginCommand(server, file, flags));
  addServerCommand('logout', 'delete and revoke the tokens of an MCP server').action(async (server, file, flags) =>
    (await loadCommands()).runMcpLogoutCommand(server, file, flags),
  );
}

import type { Tool } from 'keelson';
import { shellTool } from 'keelson/tools';

export const commandTool: Tool<{ command: string }> = shellTool({
  needsApproval: ({ command }) => command.startsWith('rm'),
});

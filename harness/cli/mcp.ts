import { type McpOptions, serveMcp } from '../mcp/server.js';
import { type DefineCommand, interruption, numberFlag, withConfigFlag } from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .option('--workers <n>', 'how many views are measured at once (default: the cores, up to 8)', numberFlag)
    .action(async (flags: McpOptions) => {
      await serveMcp({ ...flags, signal: interruption() });
      process.exitCode = 0;
    });
};

import { AGENT_NAMES, type InitOptions, init, oneLine } from '../index.js';
import { type DefineCommand, print, printJson, repeatable } from './shared.js';

export const define: DefineCommand = (command) => {
  command
    .argument('[folder]', "the project's folder (default: the working folder)")
    .option('--workflows', 'also write GitHub workflows for the nightly run and the merge gate')
    .option('--agent <name>', `also set up a coding agent: ${AGENT_NAMES.join(', ')} (repeatable)`, repeatable)
    .option('--json', 'print what was done as JSON, and nothing else')
    .action(async (cwd: string | undefined, { json, ...flags }: InitOptions & { json?: boolean }) => {
      const result = await init({ ...flags, cwd });
      const lines = [
        ...result.written.map((path) => `wrote  ${path}`),
        ...result.merged.map((path) => `added to ${path}`),
        ...result.kept.map((path) => `kept   ${path} (it was there already)`),
        '',
        ...result.notes,
        'Next: "fidelity run" scores the corpus, and "fidelity show" opens the report.',
      ];
      if (json) printJson(result);
      else print(lines.map(oneLine).join('\n'));
      process.exitCode = 0;
    });
};

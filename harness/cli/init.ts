import { AGENT_NAMES, type InitOptions, init, oneLine } from '../index.js';
import { type DefineCommand, print, printJson, repeatable } from './shared.js';

export const define: DefineCommand = (command) => {
  command
    .argument('[folder]', 'the project (default: here)')
    .option('--workflows', 'add nightly and gate workflows for GitHub')
    .option('--agent <name>', `set up an agent: ${AGENT_NAMES.join(', ')} (repeatable)`, repeatable)
    .option('--json', 'print the result as JSON, and nothing else')
    .action(async (cwd: string | undefined, { json, ...flags }: InitOptions & { json?: boolean }) => {
      const result = await init({ ...flags, cwd });
      const lines = [
        ...result.written.map((path) => `wrote  ${path}`),
        ...result.merged.map((path) => `added to ${path}`),
        ...result.kept.map((path) => `kept   ${path} (it was there already)`),
        '',
        ...result.notes,
        // An agent's note is its next step.
        ...(flags.agent ? [] : ['Next: "fidelity run" scores the corpus, and "fidelity show" opens the report.']),
      ];
      if (json) printJson(result);
      else print(lines.map(oneLine).join('\n'));
      process.exitCode = 0;
    });
};

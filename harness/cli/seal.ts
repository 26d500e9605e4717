import { EXIT_CODES, printable, type SealOptions, seal } from '../index.js';
import {
  type DefineCommand,
  interruption,
  type OutputFlags,
  print,
  printError,
  printJson,
  withConfigFlag,
} from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .option('--verify', 'check the seal, and write nothing')
    .option('--seal <digest>', 'verify, and require this digest (default: FIDELITY_SEAL)')
    .option('--base <ref>', 'verify, and require the seal of this git ref')
    .option('--json', 'print the result as JSON, and nothing else')
    .action(async ({ json, ...options }: OutputFlags & SealOptions) => {
      const result = await seal({ ...options, signal: interruption() });
      if (json) printJson(result);
      else if (result.status === 'pass') print(printable(result.message));
      else printError(result.message);
      process.exitCode = EXIT_CODES[result.status];
    });
};

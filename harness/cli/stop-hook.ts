import { text } from 'node:stream/consumers';
import { Argument } from 'commander';
import { AGENT_NAMES, type StopHookOptions, stopHook } from '../index.js';
import { type DefineCommand, interruption, numberFlag, printJson, withConfigFlag } from './shared.js';

export const define: DefineCommand = (command) => {
  withConfigFlag(command)
    .addArgument(new Argument('<agent>', 'the caller, with its event on stdin').choices(AGENT_NAMES))
    .option('--refusals <n>', 'the most refusals in a row (default: 3)', numberFlag)
    .action(async (agent: StopHookOptions['agent'], flags: Pick<StopHookOptions, 'config' | 'refusals'>) => {
      const event = process.stdin.isTTY ? '' : await text(process.stdin);
      printJson(await stopHook({ ...flags, agent, event, signal: interruption() }));
      process.exitCode = 0;
    });
};

#!/usr/bin/env node
import { setEnvironmentData } from 'node:worker_threads';
import { Command, CommanderError } from 'commander';
import { errorReport, FidelityError, VERSION } from '../index.js';
import { type DefineCommand, printReport } from './shared.js';

/** Each has a file of the same name, which is loaded only when it is called. */
const COMMANDS: Record<string, string> = {
  compare: 'score any two sources, without a config',
  run: 'score the corpus against the pass line',
  gate: 'score the corpus against the ceilings in baselines/',
  ratchet: 'record ceilings, and lower them',
  calibrate: 'prove the check on this corpus, and propose tolerances',
  seal: 'fix examples, config and tolerances',
  holdout: 'see what is still hidden, and replace what is spent',
  brief: 'write the one-page task for an agent',
  loop: 'have an agent work until the check passes',
  init: 'write a config for this project',
  capture: 'turn a live page into a screenshot task',
  doctor: 'check what is installed',
  merge: 'join the reports of shards',
  worker: 'serve a queue',
  show: 'open a report',
  trend: 'show what got worse, and since when',
};

async function main(args: string[]): Promise<void> {
  const program = new Command('fidelity')
    .description(
      'Turns "looks right" into a number.\nExit codes: 0 measured and passed, 1 measured and failed, 2 could not measure.',
    )
    .version(VERSION)
    .configureOutput({ outputError: () => {} })
    .exitOverride();
  for (const [name, summary] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(summary);
    if (!args.slice(0, 2).includes(name)) continue;
    const { define }: { define: DefineCommand } = await import(`./${name}.js`);
    define(command);
  }
  await program.parseAsync(args, { from: 'user' });
}

function fail(error: unknown): void {
  if (error instanceof CommanderError && error.code.match(/^commander\.(help|version)/)) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const usage =
    error instanceof CommanderError && `${error.message.replace(/^error: /, '').replace('\n', ' ')}. See --help.`;
  printReport(errorReport(usage ? new FidelityError(usage.replace(/([.?)])\. See/, '$1 See')) : error), {
    json: process.argv.includes('--json'),
  });
}

// Workers may tune a process that is ours alone.
setEnvironmentData('fidelity-cli', true);
// Until a command says otherwise, nothing was measured. Node's own code for a crash, 1, would mean "failed".
process.exitCode = 2;
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit(2);
});
// A reader such as `head` may leave early, which changes no verdict.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 2;
  });
}
await main(process.argv.slice(2)).catch(fail);

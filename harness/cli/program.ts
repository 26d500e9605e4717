import { Command, CommanderError } from 'commander';
import { errorReport, FidelityError, usableColumns, VERSION } from '../index.js';
import { type DefineCommand, printReport, type Shared, share } from './shared.js';

/** By job. Each has a file of the same name, which is loaded only when it is called. */
const COMMANDS: Record<string, Record<string, string>> = {
  'Get started:': {
    compare: 'score one candidate against its original, without a config',
    init: 'write a config for this project',
    capture: 'save a live page as screenshots to rebuild',
    show: 'open the last report in a browser',
    doctor: 'check that the programs it needs are installed',
    fonts: 'list the fonts that the corpus needs, and install the open ones',
  },
  'Run nightly:': {
    run: 'score the corpus against the pass line',
    trend: 'show what got worse, and since when',
  },
  'Gate merges:': {
    ratchet: "record today's scores as ceilings, and lower them later",
    gate: 'fail if a score is above its ceiling in baselines/',
  },
  'Work with an agent:': {
    calibrate: 'test the check with planted faults, and propose tolerances',
    seal: 'lock the examples, config and tolerances against changes',
    holdout: 'manage the examples that are hidden from the agent',
    brief: 'write the one-page task for an agent',
    loop: 'have an agent work until the check passes',
    mcp: 'serve the check to a coding agent, on stdio',
    'stop-hook': 'refuse a coding agent\'s "done" while the check fails',
  },
  'Scale out:': {
    merge: 'join the reports of shards',
    worker: 'measure views from a Redis queue',
  },
};

/** Prints, and sets `process.exitCode`. With `shared`, many commands can run in one process, one after the other. */
export async function runCommand(args: string[], shared: Shared = {}): Promise<void> {
  share(shared);
  try {
    const program = await buildProgram(args.slice(0, 2));
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    fail(error, args);
  }
}

/** Lists every command, and defines the arguments, options and actions of those named (default: all). */
export async function buildProgram(names?: string[]): Promise<Command> {
  const program = new Command('fidelity')
    .description(
      'Turns "looks right" into a number.\nExit codes: 0 measured and passed, 1 measured and failed, 2 could not measure.',
    )
    .version(VERSION)
    .configureOutput({ outputError: () => {} })
    .configureHelp({ helpWidth: usableColumns(process.stdout.columns) })
    .exitOverride();
  for (const [job, commands] of Object.entries(COMMANDS)) {
    for (const [name, summary] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(job);
      if (names && !names.includes(name)) continue;
      const { define }: { define: DefineCommand } = await import(`./${name}.js`);
      define(command);
    }
  }
  return program.commandsGroup('Help:').helpCommand(true);
}

export function fail(error: unknown, args: string[]): void {
  if (error instanceof CommanderError && error.code.match(/^commander\.(help|version)/)) {
    process.exitCode = error.exitCode === 0 ? 0 : 2;
    return;
  }
  const usage =
    error instanceof CommanderError && `${error.message.replace(/^error: /, '').replace('\n', ' ')}. See --help.`;
  printReport(errorReport(usage ? new FidelityError('usage', usage.replace(/([.?)])\. See/, '$1 See')) : error), {
    json: args.includes('--json'),
  });
}

import { type Command, InvalidArgumentError } from 'commander';
import { type CheckOptions, EXIT_CODES, formatScreen, printable, type Report, wrapLines } from '../index.js';
import { progressLine } from './progress.js';

/** Adds a command's arguments, options and action. The action must set `process.exitCode`, which starts as 2. */
export type DefineCommand = (command: Command) => void;

export interface OutputFlags {
  json?: boolean;
  all?: boolean;
}

export interface CheckFlags extends OutputFlags {
  out?: string;
  workers?: number;
  cache: boolean;
}

export function numberFlag(text: string): number {
  const value = text.trim() === '' ? Number.NaN : Number(text.replace(/%$/, ''));
  if (!Number.isFinite(value) || value < 0) throw new InvalidArgumentError('Give a number, such as 2 or 0.5.');
  return value;
}

export function repeatable(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function withConfigFlag(command: Command): Command {
  return command.option('-c, --config <file>', 'the config (default: the nearest fidelity.config.json)');
}

/** The flags of every command that measures. */
export function withCheckFlags(command: Command): Command {
  return command
    .option('--out <dir>', 'the folder for the report and its pictures')
    .option('--workers <n>', 'how many views are measured at once (default: the cores, up to 8)', numberFlag)
    .option('--no-cache', 'render and convert everything afresh')
    .option('--all', 'print everything, not only what fits one screen')
    .option('--json', 'print the report as JSON, and nothing else');
}

/** The filters and flags of every command that measures the corpus. */
export function withCorpusFlags(command: Command): Command {
  return withCheckFlags(withConfigFlag(command))
    .argument('[filter...]', 'suites, cases (pages/blog), views (pages/blog@390) or globs of them')
    .option('--seal <digest>', 'the digest that the seal must have (default: FIDELITY_SEAL)');
}

export function withJudgingFlags(command: Command): Command {
  return withCorpusFlags(command).option('--report <file>', "take the scores from a finished run's report");
}

/** What a process that runs many commands gives each of them. Its signal stands in for Ctrl-C. */
export type Shared = Pick<CheckOptions, 'warm' | 'signal'>;

let shared: Shared = {};

export function share(values: Shared): void {
  shared = values;
}

/** Runs `work` with a progress line, and stops it cleanly on Ctrl-C. */
export async function withCheckOptions<T>(flags: CheckFlags, work: (options: CheckOptions) => Promise<T>): Promise<T> {
  const progress = progressLine(flags.json === true);
  try {
    return await work({
      out: flags.out,
      workers: flags.workers,
      cache: flags.cache,
      warm: shared.warm,
      signal: interruption(),
      onProgress: progress.update,
    });
  } finally {
    progress.clear();
  }
}

let interrupted: AbortController | undefined;

/** Aborts on the first Ctrl-C or termination signal. A second one exits at once, and the reaper clears up. */
export function interruption(): AbortSignal {
  if (shared.signal) return shared.signal;
  if (interrupted) return interrupted.signal;
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
    process.on(name, () => (controller.signal.aborted ? process.exit(2) : controller.abort()));
  }
  interrupted = controller;
  return controller.signal;
}

export function usesColour(): boolean {
  return process.stdout.isTTY === true && process.stdout.hasColors();
}

/** JSON in which nothing is left that a terminal would obey. */
export function printJson(value: unknown): void {
  const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
  process.stdout.write(
    `${JSON.stringify(value, null, 2).replace(/[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g, escaped)}\n`,
  );
}

/** Prints text that is printable already, within the terminal's width and 100 columns, unless `asItIs`. */
export function print(text: string, asItIs = false): void {
  console.log(asItIs ? text : wrapLines(text, process.stdout.columns));
}

export function printError(message: string): void {
  console.error(wrapLines(`fidelity: ${printable(message)}`, process.stderr.columns));
}

/** Prints a report, and sets the exit code by it. */
export function printReport(
  report: Report,
  { json, all, config }: OutputFlags & { config?: string },
  format = formatScreen,
): void {
  process.exitCode = EXIT_CODES[report.status];
  if (json) printJson(report);
  else if (report.status === 'error' && report.results.length === 0 && !report.holdout)
    printError(report.message ?? '');
  else {
    const text = format(report, { colour: usesColour(), columns: process.stdout.columns, all, config });
    print(text, all || format === formatScreen);
  }
}

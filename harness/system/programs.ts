import type { ChildProcess, SpawnOptions } from 'node:child_process';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { basename } from 'node:path';
// Not execa: loading it takes 130 ms, a fifth of a cached run. Neither kills a process group, or bounds what it keeps.
import { x as exec, type Options } from 'tinyexec';
import { errorCode, FidelityError, messageOf } from '../model/errors.js';
import { reapOnExit } from './reaper.js';

const KEPT_BYTES = 64 * 1024;
const ASK_SECONDS = 60;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;
const SECRET_NAME = /^(FIGMA_\w*TOKEN|GOOGLE_\w*(TOKEN|CREDENTIALS|KEY)|FIDELITY_\w*(TOKEN|KEY|SEAL|HOLDOUT|QUEUE))$/i;

const dying = new Set<Promise<unknown>>();

export interface ProgramSpec {
  /** The program and its arguments. No shell is involved. */
  command: string[];
  cwd?: string;
  /** Added to this process's environment, from which our tokens are removed. Undefined removes a name. */
  env?: Record<string, string | undefined>;
  /** Written to its standard input. */
  input?: string;
  /** Seconds after which it is killed, with all that it started. */
  timeout?: number;
  /** How much of the end of each stream is kept. Default 64 KiB. */
  keepBytes?: number;
}

export interface ProgramResult {
  exitCode: number | null;
  signal: string | null;
  /** Set where we ended it: it ran too long, printed more than 256 MiB, or was told to stop. */
  killed?: 'timeout' | 'flood' | 'stopped';
  stdout: string;
  stderr: string;
  seconds: number;
}

export interface RunningProgram {
  pid: number;
  ended: Promise<ProgramResult>;
  /** The end of what it has printed so far, on either stream. */
  output(): string;
  /** Kills its whole process group. */
  stop(): Promise<ProgramResult>;
}

/** The program could not be started at all. */
export class ProgramMissing extends FidelityError {
  override name = 'ProgramMissing';
}

/** This process's environment without the tokens that Fidelity itself uses. */
export function environmentWithoutSecrets(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET_NAME.test(name)));
}

/** Starts a program in a process group of its own. Call it on the main thread, which outlives every worker. */
export async function startProgram(spec: ProgramSpec, signal?: AbortSignal): Promise<RunningProgram> {
  signal?.throwIfAborted();
  const started = performance.now();
  const { child, release } = await spawnGroup(spec);
  const pid = child.pid as number;
  const tails = { stdout: new Tail(spec.keepBytes), stderr: new Tail(spec.keepBytes) };
  const output = (): string => `${tails.stdout}${tails.stderr}`;
  let killed: ProgramResult['killed'];
  let hasExited = false;
  const kill = (reason: ProgramResult['killed']): void => {
    if (hasExited) return;
    killed ??= reason;
    killGroup(pid);
    dying.add(ended);
    void ended.then(() => dying.delete(ended));
  };

  for (const stream of ['stdout', 'stderr'] as const) {
    child[stream]?.on('data', (chunk: Buffer) => {
      tails[stream].add(chunk);
      if (tails.stdout.total + tails.stderr.total > MAX_OUTPUT_BYTES) kill('flood');
    });
  }
  child.stdin?.end(spec.input);
  const timer = spec.timeout ? setTimeout(() => kill('timeout'), spec.timeout * 1000) : undefined;
  const onAbort = (): void => kill('stopped');
  signal?.addEventListener('abort', onAbort);

  const ended = new Promise<ProgramResult>((resolve) => {
    child.once('exit', () => {
      // What it left running would hold the pipes open, and could rewrite its output later.
      killGroup(pid);
      hasExited = true;
      clearTimeout(timer);
      setTimeout(() => [child.stdout, child.stderr].map((stream) => stream?.destroy()), 1000).unref();
    });
    child.once('close', (exitCode, exitSignal) => {
      signal?.removeEventListener('abort', onAbort);
      release();
      const [stdout, stderr] = [`${tails.stdout}`, `${tails.stderr}`];
      resolve({ exitCode, signal: exitSignal, killed, stdout, stderr, seconds: (performance.now() - started) / 1000 });
    });
  });
  if (signal?.aborted) onAbort();

  return {
    pid,
    ended,
    output,
    stop: () => {
      kill('stopped');
      return ended;
    },
  };
}

/**
 * Takes charge of the program that a library starts in `start`, in a process group of its own, with `mark` among its
 * arguments. It then ends as our own do: at once, with all that it started, and also after a SIGKILL of this process.
 */
export async function adoptProgram<T>(
  mark: string,
  signal: AbortSignal,
  start: () => Promise<T>,
): Promise<{ started: T; stop(): Promise<void> }> {
  signal.throwIfAborted();
  let stop = async (): Promise<void> => {};
  const adopt = (child: ChildProcess): void => {
    const pid = child.pid as number;
    const release = reapOnExit({ group: pid });
    const ended = once(child, 'exit').then(() => {
      killGroup(pid);
      release();
      signal.removeEventListener('abort', stop);
      dying.delete(ended);
    });
    stop = () => {
      if (child.exitCode === null && child.signalCode === null) {
        killGroup(pid);
        dying.add(ended);
      }
      return ended;
    };
    signal.addEventListener('abort', stop);
    if (signal.aborted) void stop();
  };
  const watch = (message: unknown): void => {
    const child = (message as { process: ChildProcess }).process;
    child.once('spawn', () => child.spawnargs.includes(mark) && adopt(child));
  };
  subscribe('child_process', watch);
  try {
    return { started: await start(), stop };
  } finally {
    unsubscribe('child_process', watch);
  }
}

/** Runs a program to its end. It throws only where the program cannot be started. */
export async function runProgram(spec: ProgramSpec, signal?: AbortSignal): Promise<ProgramResult> {
  return (await startProgram(spec, signal)).ended;
}

/** What a trusted program prints, or undefined where it fails or is not installed. For quick questions, on any thread. */
export async function askProgram(
  [program, ...args]: string[],
  { cwd, input = '', timeout = ASK_SECONDS }: Pick<ProgramSpec, 'cwd' | 'input' | 'timeout'> = {},
): Promise<string | undefined> {
  try {
    const options = { ...launchOptions({ cwd }), stdin: input, timeout: timeout * 1000, throwOnError: true };
    return (await exec(program, args, options)).stdout;
  } catch {
    return undefined;
  }
}

/** Starts a program that is the user's, such as a browser, and may outlive us. */
export function startDetached([program, ...args]: string[]): ChildProcess {
  return exec(program, args, { ...launchOptions({ stdio: 'ignore' }), persist: true }).process as ChildProcess;
}

/** Waits for the programs that were just killed, so that their folders can be removed. */
export async function programsEnded(): Promise<void> {
  await Promise.all(dying);
}

/** How a program ended badly, such as "exited with 3", or undefined where it ended well. */
export function badEnding(result: ProgramResult, timeout?: number): string | undefined {
  if (result.killed === 'timeout') return `did not finish within ${timeout ?? Math.round(result.seconds)} s`;
  if (result.killed === 'flood') return `printed more than ${MAX_OUTPUT_BYTES / 2 ** 20} MiB and was stopped`;
  if (result.signal) return `was killed by ${result.signal}`;
  return result.exitCode === 0 ? undefined : `exited with ${result.exitCode}`;
}

function launchOptions({ env, ...rest }: SpawnOptions): Partial<Options> {
  return {
    nodePath: false,
    inheritEnv: false,
    nodeOptions: { ...rest, env: { ...environmentWithoutSecrets(), ...env } },
  };
}

async function spawnGroup({ command, cwd, env }: ProgramSpec): Promise<{ child: ChildProcess; release(): void }> {
  const [program, ...args] = command;
  const isWindows = process.platform === 'win32';
  try {
    // There, an unknown name is handed to cmd.exe, whose exit code would pass for the program's own.
    if (isWindows && basename(program) === program) await (await import('which')).default(program, { path: env?.PATH });
    const options = launchOptions({ cwd, env, stdio: 'pipe', detached: !isWindows });
    const child = exec(program, args, options).process as ChildProcess;
    // At once, since a SIGKILL before this would leave the program running.
    const release = child.pid === undefined ? () => {} : reapOnExit({ group: child.pid });
    await once(child, 'spawn');
    return { child, release };
  } catch (error) {
    const cause = errorCode(error) === 'ENOENT' ? 'there is no such program' : messageOf(error);
    throw new ProgramMissing('program-missing', `"${program}" could not be started: ${cause}.`, { program });
  }
}

function killGroup(pid: number): void {
  try {
    if (process.platform === 'win32') void askProgram(['taskkill', '/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, 'SIGKILL');
  } catch {
    // The group has ended already.
  }
}

class Tail {
  total = 0;
  private chunks: Buffer[] = [];
  private kept = 0;

  constructor(private readonly limit = KEPT_BYTES) {}

  add(chunk: Buffer): void {
    this.chunks.push(chunk);
    this.total += chunk.length;
    this.kept += chunk.length;
    while (this.kept - this.chunks[0].length >= this.limit) this.kept -= (this.chunks.shift() as Buffer).length;
  }

  toString(): string {
    return Buffer.concat(this.chunks).subarray(-this.limit).toString();
  }
}

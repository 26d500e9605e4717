import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';

export const BENCH = import.meta.dirname;
export const ROOT = join(BENCH, '..');
export const FIDELITY = join(ROOT, 'dist/harness/cli/main.js');
/** Every program gets as many workers as Fidelity takes by default. */
export const WORKERS = Math.min(availableParallelism(), 8);

/** Runs a Node script, and gives the seconds of its whole process. Any other exit code than `codes` is an error. */
export async function timeNode(args, { cwd, env, codes = [0], onStart } = {}) {
  const started = performance.now();
  const child = spawn(process.execPath, args, { cwd, env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
  onStart?.(child);
  const [code] = await once(child, 'close');
  const seconds = (performance.now() - started) / 1000;
  if (codes.includes(code)) return { seconds, ...output };
  throw new Error(`${args.join(' ')} exited with ${code}:\n${(output.stdout + output.stderr).slice(-2000)}`);
}

/** Also checks that every view has a score, since a run that measures nothing is quick. */
export async function timeFidelity(args, views, options) {
  const run = await timeNode([FIDELITY, ...args, '--json'], { codes: [0, 1], ...options });
  const report = JSON.parse(run.stdout);
  const scored = report.results.filter(({ score }) => score !== null).length;
  if (scored !== views) throw new Error(`fidelity ${args.join(' ')} scored ${scored} of ${views} views.`);
  return { seconds: run.seconds, report };
}

/** Like `timeFidelity`, with the most memory that it and its programs held at once, in MB. */
export async function timeAndWeigh(args, views, options) {
  let megabytes = 0;
  let timer;
  const onStart = ({ pid }) => {
    timer = setInterval(() => residentMegabytes(pid).then((now) => (megabytes = Math.max(megabytes, now))), 200);
  };
  const { seconds } = await timeFidelity(args, views, { ...options, onStart }).finally(() => clearInterval(timer));
  return { seconds, megabytes };
}

export async function residentMegabytes(root) {
  const { stdout } = await promisify(execFile)('ps', ['-e', '-o', 'pid=,ppid=,rss=']);
  const all = stdout.split('\n').map((line) => line.trim().split(/\s+/).map(Number));
  const family = all.filter(([pid]) => pid === root);
  for (const [pid] of family) family.push(...all.filter(([, parent]) => parent === pid));
  return family.reduce((sum, [, , kilobytes]) => sum + kilobytes, 0) / 1024;
}

/** Runs the contenders in turn, `runs` times over, so that a busy minute hits all alike. Gives each one's median run. */
export async function medians(runs, contenders) {
  const taken = Object.fromEntries(Object.keys(contenders).map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const [name, contender] of Object.entries(contenders)) taken[name].push(await contender());
  }
  const median = (list) => list.sort((a, b) => a.seconds - b.seconds)[Math.floor(list.length / 2)];
  return Object.fromEntries(Object.entries(taken).map(([name, list]) => [name, median(list)]));
}

/** The path of a file in the peers' packages, which are installed on first use. They download no browser. */
export function peer(path) {
  if (!existsSync(join(BENCH, 'node_modules', path))) {
    console.error('Installing the peers into bench/node_modules.');
    const flags = ['--no-package-lock', '--ignore-scripts', '--no-audit', '--no-fund'];
    execFileSync('npm', ['install', '--prefix', BENCH, ...flags], { stdio: ['ignore', 2, 2] });
  }
  return join(BENCH, 'node_modules', path);
}

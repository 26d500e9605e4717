// Runs the CLI's commands in the test's own process, on workers and browsers that stay up for the whole file.
// Tests of signals, crashes, start-up or what is left behind need a real process: see project.js.
import { format } from 'node:util';
import { afterAll, vi } from 'vitest';
import { runCommand } from '#harness/cli/program.js';
import { WarmWorkers } from '#harness/run/warm.js';

const warm = new WarmWorkers();
afterAll(() => warm.close());

let last = Promise.resolve();

/** The exit code, the output and, with --json, the report. A process has one working folder, so calls take turns. */
export function fidelity(cwd, args, env = {}) {
  const result = last.then(() => run(cwd, args.map(String), env));
  last = result.catch(() => {});
  return result;
}

async function run(cwd, args, env) {
  const output = { stdout: '', stderr: '' };
  const add = (stream, text) => {
    output[stream] += text;
    return true;
  };
  const spies = Object.entries({ stdout: 'log', stderr: 'error' }).flatMap(([stream, method]) => [
    vi.spyOn(process[stream], 'write').mockImplementation((text) => add(stream, text)),
    vi.spyOn(console, method).mockImplementation((...values) => add(stream, `${format(...values)}\n`)),
  ]);
  const [home, before] = [process.cwd(), setEnvironment({ NO_COLOR: '1', ...env })];
  try {
    process.chdir(cwd);
    process.exitCode = 2;
    await runCommand(args, { warm, signal: new AbortController().signal });
    const hasJson = args.includes('--json') && output.stdout !== '';
    return { code: process.exitCode, ...output, report: hasJson ? JSON.parse(output.stdout) : undefined };
  } finally {
    process.exitCode = undefined;
    process.chdir(home);
    setEnvironment(before);
    for (const spy of spies) spy.mockRestore();
  }
}

/** Gives the values that they had. */
function setEnvironment(values) {
  const before = Object.fromEntries(Object.keys(values).map((name) => [name, process.env[name]]));
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) delete process.env[name];
    else process.env[name] = value;
  }
  return before;
}

import { execFileSync } from 'node:child_process';
import { expect, onTestFinished } from 'vitest';
import { startFidelity } from './project.js';

/** Waits for what another process does, however slow the machine is. */
export const eventually = (look) => expect.poll(look, { timeout: 120_000, interval: 25 });

function livingProcesses() {
  const lines = execFileSync('ps', ['-eww', '-o', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' }).trim().split('\n');
  return lines
    .map((line) => /^\s*(\d+)\s+(\d+)\s+(\S+)\s*(.*)/.exec(line))
    .filter((match) => match && !match[3].startsWith('Z'))
    .map(([, pid, parent, , command]) => ({ pid: Number(pid), parent: Number(parent), command }));
}

export function descendantsOf({ pid }) {
  const all = livingProcesses();
  const family = [{ pid }];
  for (const member of family) family.push(...all.filter(({ parent }) => parent === member.pid));
  return family.slice(1);
}

/** The commands of those among `processes`, and of those with `mark` in their command, that are still alive. */
export function survivors(processes, mark) {
  const isOne = ({ pid, command }) => command.includes(mark) || processes.some((each) => each.pid === pid);
  return livingProcesses()
    .filter(isOne)
    .map(({ command }) => command);
}

/** Like `startFidelity`, and ends the process with the test. */
export function startForTest(cwd, args, env) {
  const started = startFidelity(cwd, args, env);
  onTestFinished(() => void started.child.kill('SIGKILL'));
  return started;
}

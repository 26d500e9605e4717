// Runs one step of the set-up, and shows its output only if it fails.
import { spawnSync } from 'node:child_process';
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { spawnArguments } from './steps.js';

export function runQuietly(command) {
  const folder = mkdtempSync(join(tmpdir(), 'fidelity-setup-'));
  // One file keeps both streams in their order, and has no limit.
  const log = join(folder, 'output.log');
  const output = openSync(log, 'w');
  try {
    // With no input, a program cannot wait on a question that nobody sees. sudo asks on the terminal itself.
    const { status, error } = spawnSync(...spawnArguments(command, { stdio: ['ignore', output, output] }));
    if (status === 0) return;
    const said = readFileSync(log, 'utf8').trimEnd();
    throw new Error(
      `"${command.join(' ')}" failed${error ? `: ${error.message}` : '.'}${said && ` It said:\n${said}`}`,
    );
  } finally {
    closeSync(output);
    rmSync(folder, { recursive: true, force: true });
  }
}

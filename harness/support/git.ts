import { execFile } from 'node:child_process';
import { FidelityError } from './errors.js';
import { badEnding, type ProgramSpec, runProgram } from './programs.js';

/** What git prints, or undefined where it fails or is not installed. For questions, not for changes. */
export function askGit(cwd: string, args: string[], input?: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = execFile('git', args, { cwd, maxBuffer: 2 ** 29 }, (error, stdout) =>
      resolve(error ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

/** What git prints. Throws with git's own words where it fails. Ctrl-C does not reach it, so a change is never half made. */
export async function runGit(args: string[], spec: Pick<ProgramSpec, 'cwd' | 'env' | 'input'>): Promise<string> {
  const result = await runProgram({ ...spec, command: ['git', ...args], keepBytes: 2 ** 28 });
  const ending = badEnding(result);
  if (ending) throw new FidelityError(`git ${ending}: ${result.stderr.trim().slice(-1000)}`);
  return result.stdout;
}

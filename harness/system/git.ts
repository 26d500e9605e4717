import { FidelityError } from '../model/errors.js';
import { askProgram, badEnding, type ProgramSpec, runProgram } from './programs.js';

const ASK_SECONDS = 600;

/** What git prints, or undefined where it fails or is not installed. For questions, not for changes. */
export function askGit(cwd: string, args: string[], input?: string): Promise<string | undefined> {
  return askProgram(['git', ...args], { cwd, input, timeout: ASK_SECONDS });
}

/** What git prints. Throws with git's own words where it fails. Ctrl-C does not reach it, so a change is never half made. */
export async function runGit(args: string[], spec: Pick<ProgramSpec, 'cwd' | 'env' | 'input'>): Promise<string> {
  const result = await runProgram({ ...spec, command: ['git', ...args], keepBytes: 2 ** 28 });
  const ending = badEnding(result);
  if (ending) throw new FidelityError('git-failed', `git ${ending}: ${result.stderr.trim().slice(-1000)}`);
  return result.stdout;
}

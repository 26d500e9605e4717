import { execFile } from 'node:child_process';

/** What git prints, or undefined where it fails or is not installed. For questions, not for changes. */
export function askGit(cwd: string, args: string[], input?: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    const child = execFile('git', args, { cwd, maxBuffer: 2 ** 29 }, (error, stdout) =>
      resolve(error ? undefined : stdout),
    );
    child.stdin?.on('error', () => {}).end(input);
  });
}

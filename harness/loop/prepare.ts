import { DEFAULT_TIMEOUT } from '../critics/configured.js';
import { FidelityError } from '../model/errors.js';
import type { Project } from '../plan/case.js';
import { quoted } from '../run/convert/converter.js';
import { badEnding, runProgram } from '../system/programs.js';

/** Runs the config's `loop.prepare`, such as a build, where there is one. */
export async function runPrepare({ config, folder }: Project, signal?: AbortSignal): Promise<void> {
  const command = config.loop?.prepare;
  if (!command) return;
  const result = await runProgram({ command, cwd: folder, timeout: DEFAULT_TIMEOUT }, signal);
  signal?.throwIfAborted();
  const ending = badEnding(result);
  if (!ending) return;
  const message = `"${command.join(' ')}" ${ending}.${quoted(result.stdout + result.stderr)}`;
  throw new FidelityError('prepare-failed', message, { command, exitCode: result.exitCode });
}

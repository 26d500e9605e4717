import { cp, mkdir, readFile, statfs } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isSvg, kindOf } from '../../../renderers/kinds.js';
import { isReference } from '../../../renderers/references.js';
import { FidelityError } from '../../model/errors.js';
import type { Case } from '../../plan/case.js';
import { fillIn, pathFrom } from '../../plan/settings.js';
import { isClutter, isUrl, listFiles, shown, statOrNothing } from '../../system/files.js';
import { badEnding, runProgram } from '../../system/programs.js';
import { redacted } from '../../system/secrets.js';
import { printable } from '../../system/text.js';

const QUOTED_LINES = 12;
const MIN_FREE_BYTES = 2 ** 20;
const MODULE_RUNNER = fileURLToPath(new URL('./module-runner.js', import.meta.url));

export interface Conversion {
  /** What the converter printed. */
  log: string;
  /** Why there is nothing to score. */
  failure?: string;
}

/** Gives the converter its own copy of the original in `folder`, with no reference beside it. Returns the copy's path. */
export async function copyOriginal(original: string, folder: string): Promise<string> {
  if (isUrl(original)) return original;
  const isPage = kindOf(original) === 'page' && !isSvg(original);
  const from = isPage ? dirname(original) : original;
  const to = join(folder, basename(from));
  await mkdir(folder, { recursive: true });
  const filter = (path: string): boolean =>
    path === from || !(isClutter(basename(path)) || isReference(basename(path)));
  await cp(from, to, { recursive: true, dereference: true, filter });
  return isPage ? join(to, basename(original)) : to;
}

export async function runConverter(
  subject: Case,
  original: string,
  out: string,
  signal: AbortSignal,
): Promise<Conversion> {
  const timeout = subject.settings.convertTimeout;
  const command = await commandOf(subject, original, out);
  await mkdir(out, { recursive: true });
  const result = await runProgram(
    { command, cwd: subject.cwd, timeout, env: { ...subject.env, TMPDIR: dirname(out) } },
    signal,
  );
  signal.throwIfAborted();
  const log = redacted(`${result.stdout}${result.stderr}`.replaceAll(out, '{out}').replaceAll(original, '{original}'));
  const ending = badEnding(result, timeout) ?? (await whyNoOutput(out));
  if (!ending) return { log };
  if (await isDiskFull(out)) {
    throw new FidelityError(
      'disk-full',
      'The disk is full, so the converter could not write. Free some space and run again.',
    );
  }
  return { log, failure: `The converter ${ending}.${quoted(log)}` };
}

async function whyNoOutput(out: string): Promise<string | undefined> {
  if (!(await statOrNothing(out))?.isDirectory()) return 'removed or replaced {out}, which is a folder to write into';
  return (await listFiles(out)).length === 0 ? 'wrote nothing into {out}' : undefined;
}

/** Asks the disk: what a converter prints may be about another disk, or about file watchers. */
async function isDiskFull(folder: string): Promise<boolean> {
  const { bavail, bsize } = await statfs(dirname(folder));
  return bavail * bsize < MIN_FREE_BYTES;
}

async function commandOf({ convert, cwd, name }: Case, original: string, out: string): Promise<string[]> {
  if (Array.isArray(convert)) return convert.map((word) => fillIn(word, { original, out, case: name }));
  const module = pathFrom(cwd, convert?.module as string);
  if (!(await statOrNothing(module)))
    throw new FidelityError('file-missing', `The converter module ${shown(module)} does not exist.`, {
      path: shown(module),
    });
  return [process.execPath, MODULE_RUNNER, module, original, out, name];
}

/** The end of a program's output, without the stack frames that would push the cause out of it. */
export function quoted(log: string): string {
  const lines = printable(redacted(log))
    .split('\n')
    .filter((line) => line.trim() !== '' && !/^\s+at |^Node\.js v/.test(line));
  const last = lines.slice(-QUOTED_LINES).map((line) => (line.length > 300 ? `${line.slice(0, 300)}…` : line));
  return last.length > 0 ? ` It printed:\n${last.join('\n')}` : '';
}

export async function readOutput(out: string): Promise<Record<string, Uint8Array>> {
  const files: Record<string, Uint8Array> = {};
  for (const file of await listFiles(out)) files[file] = await readFile(join(out, file));
  return files;
}

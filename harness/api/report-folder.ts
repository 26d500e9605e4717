import { mkdir, readdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { PICTURES } from '../run/view/pictures.js';
import { errorCode, FidelityError } from '../support/errors.js';
import { shown, statOrNothing } from '../support/files.js';
import { reapOnExit } from '../support/reaper.js';

/** All that a run writes. Whatever else is in the folder is the user's, and stays. */
const OURS = ['report.json', 'index.html', 'junit.xml', 'summary.md', 'results.csv', PICTURES];
const MARK = '.fidelity-report';
const LOCK = '.fidelity-running';
const MAX_RUNS_AT_ONCE = 16;

export interface ReportTarget {
  folder: string;
  /** The user named the folder, so a second run at the same time is refused rather than put beside it. */
  isChosen: boolean;
  /** Where the run before is kept. */
  previous?: string;
}

/** Lends a folder that no other run writes to, cleared of the run before, so that nothing stale is left to be read. */
export async function withReportFolder<T>(target: ReportTarget, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await claim(target);
  const release = reapOnExit({ folder: join(folder, LOCK) });
  try {
    await clear(folder, folder === target.folder ? target.previous : undefined);
    return await work(folder);
  } finally {
    await rm(join(folder, LOCK), { recursive: true, force: true });
    release();
  }
}

async function claim({ folder, isChosen }: ReportTarget): Promise<string> {
  if (await lock(folder)) return folder;
  for (let count = 2; !isChosen && count <= MAX_RUNS_AT_ONCE; count++) {
    const beside = join(dirname(folder), `${basename(folder)}-${count}`);
    if (await lock(beside)) return beside;
  }
  throw new FidelityError(`Another run is writing to ${shown(folder)}. Wait for it, or give this one another --out.`);
}

async function lock(folder: string): Promise<boolean> {
  const path = join(folder, LOCK);
  const made = await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    const isFile = ['EEXIST', 'ENOTDIR'].includes(errorCode(error) ?? '');
    throw isFile ? new FidelityError(`${shown(folder)} is a file, so the report cannot go there.`) : error;
  });
  // Reports that were committed by accident would make every merge a conflict.
  if (made && made !== folder && basename(made) === 'reports') await writeFile(join(made, '.gitignore'), '*\n');
  if (await isAbandoned(path)) await rm(path, { recursive: true, force: true });
  try {
    await mkdir(path);
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
  await mkdir(join(path, `${process.pid}@${hostname()}`));
  return true;
}

async function isAbandoned(path: string): Promise<boolean> {
  const stats = await statOrNothing(path);
  if (!stats) return false;
  const [pid, host] = (await readdir(path).catch(() => []))[0]?.split('@') ?? [];
  if (host !== hostname()) return Date.now() - stats.mtimeMs > 60_000;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

async function clear(folder: string, previous?: string): Promise<void> {
  const names = await readdir(folder);
  const present = OURS.filter((name) => names.includes(name));
  if (present.length > 0 && !names.includes(MARK) && !(await holdsReport(folder))) {
    throw new FidelityError(
      `${shown(folder)} holds a ${present[0]} that Fidelity did not write. Choose another --out.`,
    );
  }
  if (previous && present.includes('report.json')) {
    await rm(previous, { recursive: true, force: true });
    await mkdir(previous, { recursive: true });
    for (const name of present) await rename(join(folder, name), join(previous, name));
  }
  for (const name of present) await rm(join(folder, name), { recursive: true, force: true });
  await writeFile(join(folder, MARK), '');
}

/** An artifact comes back without its dotfiles. */
async function holdsReport(folder: string): Promise<boolean> {
  const text = await readFile(join(folder, 'report.json'), 'utf8').catch(() => '');
  return /^\{\s*"format":\s*\d+,\s*"status"/.test(text);
}

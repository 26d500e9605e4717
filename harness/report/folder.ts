import { existsSync } from 'node:fs';
import { mkdir, readdir, rename, rm, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { errorCode, FidelityError } from '../model/errors.js';
import { shown, statOrNothing } from '../system/files.js';
import { reapOnExit } from '../system/reaper.js';
import { ownFiles, recordMove, refuseToReplace, removeFiles, whileWritingPictures } from './own-files.js';

const REPORT_FILES = ['report.json', 'index.html', 'junit.xml', 'summary.md', 'results.csv'];
const LOCK = '.fidelity-running';
const MAX_RUNS_AT_ONCE = 16;

export interface ReportTarget {
  folder: string;
  /** The user named the folder, so a second run at the same time is refused rather than put beside it. */
  isChosen: boolean;
  /** Where the run before is kept. */
  previous?: string;
  /** What will be written besides pictures. Default: a report's files. */
  names?: string[];
}

/** Lends a folder that no other run writes to, cleared of the run before, so that nothing stale is left to be read. */
export async function withReportFolder<T>(target: ReportTarget, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await claim(target);
  const release = reapOnExit({ folder: join(folder, LOCK) });
  try {
    await clear(folder, target.names ?? REPORT_FILES, folder === target.folder ? target.previous : undefined);
    return await whileWritingPictures(folder, () => work(folder));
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
  throw new FidelityError(
    'folder-busy',
    `Another run is writing to ${shown(folder)}. Wait for it, or give this one another --out.`,
    { path: shown(folder) },
  );
}

async function lock(folder: string): Promise<boolean> {
  const path = join(folder, LOCK);
  const made = await mkdir(folder, { recursive: true }).catch((error: unknown) => {
    const isFile = ['EEXIST', 'ENOTDIR'].includes(errorCode(error) ?? '');
    throw isFile
      ? new FidelityError('out-unusable', `${shown(folder)} is a file, so the report cannot go there.`, {
          path: shown(folder),
        })
      : error;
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

async function clear(folder: string, names: string[], previous?: string): Promise<void> {
  const own = await ownFiles(folder);
  refuseToReplace(folder, own, names);
  if (previous && own.includes('report.json')) await moveReport(folder, previous, own);
  await removeFiles(folder, own);
}

/** Where files of the user's stand in the way, the run before is not kept. */
async function moveReport(from: string, to: string, paths: string[]): Promise<void> {
  if ((await statOrNothing(to))?.isDirectory() === false) return;
  await removeFiles(to, await ownFiles(to));
  if (paths.some((path) => existsSync(join(to, path)))) return;
  for (const parent of new Set(paths.map((path) => dirname(join(to, path))))) await mkdir(parent, { recursive: true });
  await Promise.all(paths.map((path) => rename(join(from, path), join(to, path))));
  await recordMove(from, to, paths);
}

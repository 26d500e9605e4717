import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { digestOfData } from '../system/digest.js';
import { listFiles, statOrNothing } from '../system/files.js';
import { askGit } from '../system/git.js';
import { digestsByLineEnd } from '../system/line-ends.js';

/** Changing these cannot change what a converter writes. */
const NOT_CODE = /^(baselines|reports|holdout|corpus|\.github)\/|^fidelity\.seal\.json$|\.md$/;
/** Among files that git does not track, only these count: the others may be logs or output. */
const PROGRAM =
  /\.([cm]?[jt]sx?|py|rb|sh|bash|php|pl|lua|go|rs|java|kt|cs|swift|c|cc|cpp|h|hpp|vue|svelte|wasm|xslt?)$/i;
const NOT_SEARCHED = /^(\..*|node_modules|venv|site-packages|reports|corpus|holdout)$/;
const MAX_UNTRACKED = 10_000;
const WITHOUT_GIT = 'files:';

/** Stands for all that a converter without declared `inputs` may depend on. */
export async function digestOfCode(folder: string): Promise<string> {
  const blobs = await blobsInGit(folder);
  if (blobs) return digestOfData(blobs);
  const paths = programsAmong(await listFiles(folder, (name) => NOT_SEARCHED.test(name)).catch(() => []));
  const digests: [string, string | null][] = [];
  for (const path of paths)
    digests.push([path, (await digestsByLineEnd(join(folder, path)).catch(() => null))?.[0] ?? null]);
  return WITHOUT_GIT + digestOfData(digests);
}

/** A checkout with git and a copy without it cannot be compared. */
export function codeDiffers(a: string | undefined, b: string | undefined): boolean {
  return a !== undefined && b !== undefined && a.startsWith(WITHOUT_GIT) === b.startsWith(WITHOUT_GIT) && a !== b;
}

function programsAmong(paths: string[]): string[] {
  const isSearched = (path: string): boolean => !path.split('/').some((name) => NOT_SEARCHED.test(name));
  return paths.filter((path) => PROGRAM.test(path) && !NOT_CODE.test(path) && isSearched(path)).slice(0, MAX_UNTRACKED);
}

/** The files as they are in the work tree, whether committed or not. Undefined outside git. */
async function blobsInGit(folder: string): Promise<[path: string, hash: string][] | undefined> {
  const [staged, modified, untracked] = await Promise.all(
    [['-sz'], ['-mz'], ['-oz', '--exclude-standard']].map((flags) => askGit(folder, ['ls-files', ...flags])),
  );
  if (staged === undefined || modified === undefined || untracked === undefined) return undefined;
  const blobs = new Map(staged.split('\0').map((line) => [line.slice(line.indexOf('\t') + 1), line.split(' ')[1]]));
  const edited: string[] = [];
  for (const path of new Set([...modified.split('\0'), ...programsAmong(untracked.split('\0'))])) {
    blobs.delete(path);
    if ((await statOrNothing(join(folder, path)))?.isFile()) edited.push(path);
  }
  const listing = edited.map((path) => `${join(folder, path)}\n`).join('');
  const hashes = edited.length > 0 ? await askGit(folder, ['hash-object', '--stdin-paths'], listing) : '';
  for (const [index, hash] of (hashes ?? '').split('\n').entries()) if (hash) blobs.set(edited[index], hash);
  for (const path of blobs.keys()) {
    if (path === '' || NOT_CODE.test(path) || (await isSavedReport(join(folder, path)))) blobs.delete(path);
  }
  return [...blobs].sort();
}

/** A committed report must not make itself stale. While its run lasts, the shell has left it empty. */
async function isSavedReport(path: string): Promise<boolean> {
  const file = path.endsWith('.json') && (await open(path).catch(() => undefined));
  if (!file) return false;
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(64));
    return /^$|^\{\s*"format":\s*\d+,\s*"status"/.test(buffer.toString('utf8', 0, bytesRead));
  } catch {
    return false;
  } finally {
    await file.close();
  }
}

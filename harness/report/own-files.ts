// A report's folder may hold the user's files too. This tells them from ours, so that only ours are ever removed.
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { FidelityError } from '../model/errors.js';
import { PICTURES } from '../run/pictures.js';
import { digestOfFile } from '../system/digest.js';
import { shown } from '../system/files.js';

const RECORD = '.fidelity-report';
const PICTURE_NAME = /(\.(original|candidate|diff|[a-z]+-\d+)\.png|\/converter\.log)$/;
const PAGE = /^<!doctype html>.*?<title>Fidelity report</s;
const RESULT = /^\{\s*"format":\s*\d+,\s*"status"/;

/** How each of our files starts. It tells them where the record is gone: an artifact comes back without dotfiles. */
const STARTS: Record<string, RegExp> = {
  'report.json': RESULT,
  'calibration.json': RESULT,
  'index.html': PAGE,
  'shown.html': PAGE,
  'junit.xml': /^<\?xml[^>]*>\s*<testsuites name="fidelity"/,
  'summary.md': /^## \S+ Fidelity: /,
  'results.csv': /^\ufeff?id,suite,case,view,status,score,/,
  'fixes.patch': /^--- a\/.*\t\n\+\+\+ b\//,
  'margin.svg': /^<svg [^>]*width="760" height="\d+" font-family="sans-serif" font-size="12">/,
};

interface Written {
  /** By path: a picture's size, or any other file's digest. A file that no longer fits has become the user's. */
  files: Record<string, string | number>;
  /** A run is writing pictures, or was killed while it did. */
  isOpen?: boolean;
}

/** The files in a folder that Fidelity wrote and nobody has changed since, as paths with `/`. */
export async function ownFiles(folder: string): Promise<string[]> {
  const record = readRecord(folder);
  const own: string[] = [];
  for (const name of namesIn(folder)) if (await isOwn(folder, name, record)) own.push(name);
  const named = record ? undefined : picturesNamedIn(folder, own);
  for (const [path, size] of picturesIn(folder)) {
    if (record?.isOpen || record?.files[path] === size || named?.has(path)) own.push(path);
  }
  return own;
}

/** Throws where writing `names`, or a report's pictures, could replace a file that is not among `own`. */
export function refuseToReplace(folder: string, own: string[], names: string[]): void {
  const ours = new Set(own);
  const pictures = lstatSync(join(folder, PICTURES), { throwIfNoEntry: false });
  const wanted = [...names, ...picturesIn(folder).keys(), ...(pictures?.isDirectory() ? [] : [PICTURES])];
  const taken = wanted.find((path) => !ours.has(path) && lstatSync(join(folder, path), { throwIfNoEntry: false }));
  if (taken) throw notOurs(folder, taken);
}

/** Writes files into a report's folder, or none of them where one would replace a file of the user's. */
export async function writeOwnFiles(
  folder: string,
  files: Record<string, () => string | Iterable<string> | Uint8Array>,
): Promise<void> {
  await mkdir(folder, { recursive: true });
  const found = readRecord(folder);
  for (const name of Object.keys(files)) {
    const isThere = lstatSync(join(folder, name), { throwIfNoEntry: false });
    if (isThere && !(await isOwn(folder, name, found))) throw notOurs(folder, name);
  }
  const record = found ?? (await recordOf(folder, await ownFiles(folder)));
  try {
    // One at a time, as each is large in a large run.
    for (const [name, content] of Object.entries(files)) {
      // What a full disk cuts short is ours too, or it would stand in the next run's way.
      await writeFile(join(folder, name), content()).finally(async () => {
        record.files[name] = (await digestOfFile(join(folder, name))) as string;
      });
    }
  } finally {
    await writeRecord(folder, record);
  }
}

/** Takes the pictures that appear while `work` runs for ours. The folder must hold none before. */
export async function whileWritingPictures<T>(folder: string, work: () => Promise<T>): Promise<T> {
  await writeRecord(folder, { files: {}, isOpen: true });
  try {
    return await work();
  } finally {
    const files = { ...readRecord(folder)?.files, ...Object.fromEntries(picturesIn(folder)) };
    // A record that stays open says the same, and a full disk must not hide the run's own error.
    await writeRecord(folder, { files }).catch(() => {});
  }
}

/** Takes for ours the pictures that `add` puts into a finished report's folder. It gives their paths. */
export async function addOwnPictures(folder: string, add: () => string[]): Promise<void> {
  const record = readRecord(folder) ?? (await recordOf(folder, await ownFiles(folder)));
  const paths = add();
  if (paths.length === 0) return;
  await writeRecord(folder, { ...record, files: { ...record.files, ...(await recordOf(folder, paths)).files } });
}

/** Notes in `to` what `from` knows of the files that have moved there. */
export async function recordMove(from: string, to: string, paths: string[]): Promise<void> {
  await writeRecord(to, await recordOf(to, paths, readRecord(from)));
}

/** Removes these files, and the folders that this leaves empty. */
export async function removeFiles(folder: string, paths: string[]): Promise<void> {
  await Promise.all(paths.map((path) => rm(join(folder, path), { force: true })));
  const parents = new Set(paths.flatMap(parentsOf));
  for (const parent of [...parents].sort().reverse()) await rmdir(join(folder, parent)).catch(() => {});
}

/** Removes a report, and its folder unless the user keeps something there. */
export async function removeReport(folder: string): Promise<void> {
  await removeFiles(folder, [...(await ownFiles(folder)), RECORD]);
  await rmdir(folder).catch(() => {});
}

function notOurs(folder: string, path: string): FidelityError {
  return new FidelityError(
    'out-unusable',
    `${shown(folder)} holds a ${path} that Fidelity did not write, or that was edited since. ` +
      'Move it away, or choose another --out.',
    { path: shown(join(folder, path)) },
  );
}

async function isOwn(folder: string, name: string, record?: Written): Promise<boolean> {
  const isRecorded = record !== undefined && Object.hasOwn(record.files, name);
  const path = join(folder, name);
  if (!(isRecorded || Object.hasOwn(STARTS, name)) || !lstatSync(path).isFile()) return false;
  if (isRecorded) return record.files[name] === (await digestOfFile(path));
  if (record && !record.isOpen) return false;
  const start = readFileSync(path).toString('utf8', 0, 8192);
  return STARTS[name].test(start) || (start === '' && record !== undefined);
}

function picturesNamedIn(folder: string, own: string[]): Set<string> {
  const texts = own.filter((name) => name.endsWith('.json')).map((name) => readFileSync(join(folder, name), 'utf8'));
  const named = texts.flatMap((text) => text.match(/(?<=")pictures\/[^"]+/g) ?? []);
  const logs = texts.length > 0 ? [...picturesIn(folder).keys()].filter((path) => path.endsWith('.log')) : [];
  return new Set([...named, ...logs]);
}

/** The size of each file below pictures/ that is named as ours are. No link is followed. */
function picturesIn(folder: string): Map<string, number> {
  const sizes = new Map<string, number>();
  const visit = (path: string): void => {
    const stats = lstatSync(join(folder, path), { throwIfNoEntry: false });
    if (stats?.isDirectory()) for (const name of namesIn(join(folder, path))) visit(`${path}/${name}`);
    else if (stats && PICTURE_NAME.test(path)) sizes.set(path, stats.size);
  };
  visit(PICTURES);
  return sizes;
}

function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

function parentsOf(path: string): string[] {
  return path.includes('/') ? [dirname(path), ...parentsOf(dirname(path))] : [];
}

async function recordOf(folder: string, paths: string[], known?: Written): Promise<Written> {
  const files: Written['files'] = {};
  for (const path of paths) {
    const file = join(folder, path);
    files[path] =
      known?.files[path] ?? (path.includes('/') ? lstatSync(file).size : ((await digestOfFile(file)) as string));
  }
  return { files };
}

function readRecord(folder: string): Written | undefined {
  try {
    const record: Written = JSON.parse(readFileSync(join(folder, RECORD), 'utf8'));
    return record.files ? record : undefined;
  } catch {
    return undefined;
  }
}

function writeRecord(folder: string, record: Written): Promise<void> {
  return writeFile(join(folder, RECORD), JSON.stringify(record));
}

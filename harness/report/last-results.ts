import { copyFileSync, linkSync, mkdirSync, rmSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { errorCode } from '../model/errors.js';
import type { Changes, Report, ViewChange } from '../model/results.js';
import { PICTURES } from '../run/pictures.js';
import { digestOfData } from '../system/digest.js';
import { withSlashes, writeAtomically } from '../system/files.js';
import { changesSince, changesSinceRun, type LastResult, lastResultsOf, type PreviousRun } from './changes.js';
import { whileLocked } from './lock.js';
import { addOwnPictures } from './own-files.js';

/** Below the reports' folder. It is a cache: without it, only the run before is known. */
const STORE = '.last-results';
const INDEX = 'views.json';
/** No suite's folder has a name that starts like this. */
const EARLIER_PICTURES = `${PICTURES}/_before`;
const PICTURE_NAME = /^[0-9a-f]{24}\.candidate\.png$/;

/**
 * Sets each view of a run against its own last result, which a partial run does not push out, and keeps the new ones.
 * `folder` is the report's own, and gets the earlier pictures.
 */
export function updateLastResults(reports: string, report: Report, folder: string): Promise<Changes | undefined> {
  const store = join(reports, STORE);
  return whileLocked(store, async () => {
    const stored = await readStore(store);
    const last = new Map(stored);
    // CI restores the report of the run before, and nothing else.
    for (const [id, result] of await previousResults(reports)) {
      const known = last.get(id) ?? last.get(result.caseId);
      if ((result.startedAt ?? '') > (known?.startedAt ?? '')) last.set(id, result);
    }
    const changes = last.size > 0 ? await withOwnPictures(changesSince(last, report), store, folder) : undefined;
    const now = lastResultsOf({ report, path: withSlashes(relative(store, folder)) });
    await writeStore(store, stored, succeeding(last, now, !report.partial?.length));
    return changes;
  });
}

/** The report in `folder` with its changes since a given run, whose pictures it takes in. */
export async function withEarlierRun(
  report: Report,
  previous: PreviousRun | undefined,
  folder: string,
): Promise<Report> {
  if (!previous) return report;
  return { ...report, changes: await withOwnPictures(changesSinceRun(previous, report), folder, folder) };
}

/** A report is copied and archived alone, so it holds the earlier pictures itself. Their paths are from `from`. */
async function withOwnPictures(changes: Changes, from: string, folder: string): Promise<Changes> {
  const views: [string, ViewChange][] = [];
  await addOwnPictures(folder, () => {
    for (const [id, { picture, ...change }] of Object.entries(changes.views)) {
      const path = `${EARLIER_PICTURES}/${pictureName(id, change.startedAt)}`;
      const isKept = picture && share(resolve(from, picture.path), join(folder, path));
      views.push([id, isKept ? { ...change, picture: { ...picture, path } } : change]);
    }
    return views.flatMap(([, { picture }]) => picture?.path ?? []);
  });
  return { ...changes, views: Object.fromEntries(views) };
}

function succeeding(last: Map<string, LastResult>, now: Map<string, LastResult>, isWhole: boolean): typeof last {
  const cases = new Set([...now.values()].map(({ caseId }) => caseId));
  const kept = [...last].flatMap(([id, result]): [string, LastResult][] => {
    if (!cases.has(result.caseId)) return isWhole ? [] : [[id, result]];
    // A fault of the whole case is the last result of each of its views, until they are measured again.
    return id === result.caseId ? [] : [[id, now.get(result.caseId) ?? result]];
  });
  return new Map([...kept, ...now]);
}

async function readStore(store: string): Promise<Map<string, LastResult>> {
  try {
    const { format, views } = JSON.parse(await readFile(join(store, INDEX), 'utf8'));
    const isOurs = ([, { picture }]: [string, LastResult]): boolean => !picture || PICTURE_NAME.test(picture.path);
    return new Map(format === 1 ? views.filter(isOurs) : []);
  } catch {
    return new Map();
  }
}

async function writeStore(store: string, old: Map<string, LastResult>, next: Map<string, LastResult>): Promise<void> {
  const views = [...next].map(([id, result]): [string, LastResult] => {
    const { picture } = result;
    if (!picture || result === old.get(id)) return [id, result];
    const path = pictureName(id, result.startedAt);
    const isKept = share(resolve(store, picture.path), join(store, path));
    return [id, { ...result, picture: isKept ? { ...picture, path } : undefined }];
  });
  await writeAtomically(join(store, INDEX), JSON.stringify({ format: 1, views }));
  if (old.size === 0) await writeFile(join(store, '.gitignore'), '*\n');
  const inUse = new Set(views.map(([, { picture }]) => picture?.path));
  for (const { picture } of old.values()) {
    if (picture && !inUse.has(picture.path)) rmSync(join(store, picture.path), { force: true });
  }
}

async function previousResults(reports: string): Promise<Map<string, LastResult>> {
  try {
    const report: Report = JSON.parse(await readFile(join(reports, 'previous', 'report.json'), 'utf8'));
    return report.format === 1 && !report.shard ? lastResultsOf({ report, path: '../previous' }) : new Map();
  } catch {
    return new Map();
  }
}

/** With the run in it, a name never comes to mean another picture. */
function pictureName(id: string, startedAt?: string): string {
  return `${digestOfData([id, startedAt]).slice(0, 24)}.candidate.png`;
}

/** By a hard link where the disk allows it. Gives whether there was such a picture. */
function share(source: string, target: string): boolean {
  mkdirSync(dirname(target), { recursive: true });
  try {
    linkSync(source, target);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    if (errorCode(error) !== 'EEXIST') copyFileSync(source, target);
  }
  return true;
}

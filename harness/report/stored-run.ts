import { readFile } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { FidelityError } from '../model/errors.js';
import type { Report, Result } from '../model/results.js';
import { shown, statOrNothing } from '../system/files.js';
import { decodeText } from '../system/text.js';

export interface StoredRun {
  report: Report;
  /** Where its pictures are, or else where its file is. */
  folder: string;
  hasPictures: boolean;
}

const STATUSES = ['pass', 'fail', 'error'];
/** The longest string that Node can hold. */
const MAX_BYTES = 500 * 2 ** 20;

/** Reads a report's folder, an artifact that holds one, or a saved `--json` output. */
export async function readStoredRun(path: string, cwd: string): Promise<StoredRun> {
  const file = await reportFileAt(path);
  const report = await readReport(file);
  const at = (folder: string): StoredRun => ({
    report: { ...report, folder: shown(folder) },
    folder,
    hasPictures: true,
  });
  const first = report.results.find(({ images }) => images.original)?.images.original;
  if (basename(file) === 'report.json' && (!first || (await statOrNothing(join(dirname(file), first)))))
    return at(dirname(file));
  // The folder that a saved report names may hold a later run by now, whose pictures have the same names.
  const named = resolve(cwd, report.folder ?? '.');
  const there = await readReport(join(named, 'report.json')).catch(() => undefined);
  if (named !== dirname(file) && report.startedAt && there?.startedAt === report.startedAt) return at(named);
  const results = report.results.map((result) => ({
    ...result,
    images: {},
    regions: result.regions.map((region) => ({ ...region, crop: undefined })),
  }));
  const changes = report.changes && {
    ...report.changes,
    views: Object.fromEntries(
      Object.entries(report.changes.views).map(([id, change]) => [id, { ...change, picture: undefined }]),
    ),
  };
  return { report: { ...report, results, changes }, folder: dirname(file), hasPictures: false };
}

async function reportFileAt(path: string): Promise<string> {
  const stats = await statOrNothing(path);
  if (!stats)
    throw new FidelityError(
      'report-missing',
      `${shown(path)} does not exist. Give a report's folder, or its report.json.`,
      { path: shown(path) },
    );
  if (!stats.isDirectory()) return path.endsWith('.html') ? reportFileAt(dirname(path)) : path;
  for (const file of ['report.json', 'latest/report.json', 'reports/latest/report.json']) {
    if ((await statOrNothing(join(path, file)))?.isFile()) return join(path, file);
  }
  throw new FidelityError(
    'report-missing',
    `${shown(path)} holds no report.json. Give the folder that a run wrote, such as reports/latest.`,
    { path: shown(path) },
  );
}

async function readReport(file: string): Promise<Report> {
  const refusal = (why: string): FidelityError =>
    new FidelityError('report-unusable', `${shown(file)} ${why}`, { path: shown(file) });
  if (((await statOrNothing(file))?.size ?? 0) > MAX_BYTES)
    throw refusal('is larger than the limit of 500 MiB. Open its index.html.');
  const text = decodeText(await readFile(file));
  let report: Report;
  try {
    report = JSON.parse(text);
  } catch {
    throw refusal(
      text.startsWith('PK')
        ? 'is a zip archive. Unpack it first.'
        : 'is not JSON, or is cut short. Give a report.json.',
    );
  }
  if (Number(report?.format) > 1) throw refusal('was written by a newer Fidelity. Upgrade to read it.');
  const isReport = report?.format === 1 && STATUSES.includes(report.status) && Array.isArray(report.results);
  if (!isReport) throw refusal('is not a Fidelity report. Give a report.json, or what --json printed.');
  const damaged = report.results.findIndex((result) => !isResult(result));
  if (damaged >= 0) throw refusal(`is damaged at result ${damaged + 1}. Run Fidelity again for a new one.`);
  return report;
}

function isResult(result: Result): boolean {
  return (
    [result?.id, result?.suite, result?.view].every((text) => typeof text === 'string') &&
    STATUSES.includes(result.status) &&
    (result.score === null || typeof result.score === 'number') &&
    [result.warnings, result.regions].every(Array.isArray) &&
    result.images instanceof Object
  );
}

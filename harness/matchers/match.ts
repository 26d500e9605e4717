import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type CompareOptions, compare } from '../commands/compare.js';
import { FidelityError } from '../model/errors.js';
import type { Report } from '../model/results.js';
import { formatSummary } from '../report/terminal.js';
import { isUrl, pathOf } from '../system/files.js';
import { makeTempFolder } from '../system/reaper.js';
import { type Comparison, captureLive, isLive } from './live.js';

/** A path, a URL, or a picture's bytes. */
export type Original = string | URL | Uint8Array;

/** The settings of `compare`, such as `pass`, `maxRegions`, `widths` and `ignore`. */
export interface MatchOptions extends CompareOptions {
  /** Whether all of a Playwright `Page` is captured, or only its viewport. Default: all. */
  fullPage?: boolean;
}

/** What both test runners want back from a matcher. */
export interface MatchOutcome {
  pass: boolean;
  message(): string;
}

/** Throws where any view has no score, so that `.not` cannot take a missing file for a mismatch. */
export async function matchOriginal(
  candidate: unknown,
  original: Original,
  options: MatchOptions,
): Promise<MatchOutcome & { report: Report }> {
  const scratch = await makeTempFolder();
  let report: Report;
  try {
    const pair = await comparisonOf(candidate, original, options, scratch.path);
    report = await compare(pair.original, pair.candidate, pair.options);
  } finally {
    await scratch.remove();
  }
  const summary = (): string => formatSummary(report, { colour: false });
  if (report.status === 'error' || report.results.some(({ score }) => score === null)) {
    throw new FidelityError('not-measured', `Could not measure the candidate against its original.\n${summary()}`);
  }
  const pass = report.status === 'pass';
  const headline = pass
    ? 'The candidate matches its original, and should not.'
    : 'The candidate does not match its original.';
  return { pass, report, message: () => `${headline}\n${summary()}\nReport: ${join(report.folder, 'index.html')}` };
}

async function comparisonOf(
  candidate: unknown,
  original: Original,
  options: MatchOptions,
  folder: string,
): Promise<Comparison> {
  const { fullPage: _fullPage, ...settings } = options;
  const locate = async (source: unknown, side: string): Promise<string> => {
    if (ArrayBuffer.isView(source)) {
      await writeFile(join(folder, `${side}.png`), source as Uint8Array);
      return join(folder, `${side}.png`);
    }
    const text = source instanceof URL ? source.href : source;
    if (typeof text !== 'string' || text === '') {
      const got =
        source instanceof Promise ? 'a promise, which needs "await"' : text === '' ? 'an empty string' : typeof text;
      const live = side === 'candidate' ? ', or a Playwright Page or Locator' : '';
      throw new FidelityError(
        'usage',
        `The ${side} should be a path, a URL or a picture's bytes${live}, but is ${got}.`,
        { side },
      );
    }
    return isUrl(text) ? text : pathOf(text, options.cwd ?? '.');
  };
  const location = await locate(original, 'original');
  if (isLive(candidate)) return captureLive(candidate, location, options, folder);
  return { original: location, candidate: await locate(candidate, 'candidate'), options: settings };
}

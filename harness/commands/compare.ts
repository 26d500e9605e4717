import { basename, dirname, extname, join, resolve } from 'node:path';
import { readGslides } from '../../renderers/remote/address.js';
import { FidelityError } from '../model/errors.js';
import type { Report } from '../model/results.js';
import { AD_HOC_SUITE } from '../pair/case-pairs.js';
import type { Case } from '../plan/case.js';
import { nameOfPage, remoteOriginal } from '../plan/originals.js';
import { type SettingsInput, settingsSchema } from '../plan/schema.js';
import { resolveSettings, settingsForCase } from '../plan/settings.js';
import { withDoubts } from '../report/doubts.js';
import { writeReportFiles } from '../report/files.js';
import { withReportFolder } from '../report/folder.js';
import { withMissingFonts } from '../report/missing-fonts.js';
import { CACHE_PARTS } from '../run/cache/store.js';
import type { CheckOptions } from '../run/options.js';
import { type Session, withSession } from '../run/session.js';
import { digestOf } from '../system/digest.js';
import { isInside, isUrl, pathOf, shown, statOrNothing } from '../system/files.js';
import { validated } from '../system/validate.js';
import { checkOptions } from './arguments.js';
import { errorReport, reportOf } from './check.js';
import { type FixOptions, measureAndFix, withFixes } from './fixes.js';

export interface CompareOptions extends CheckOptions, FixOptions, SettingsInput {
  /** What relative paths start from. Default: the working folder. */
  cwd?: string;
}

/** Scores any two sources, without a config. Whatever prevents that is in the report, with the status `error`. */
export async function compare(original: string, candidate: string, options: CompareOptions = {}): Promise<Report> {
  try {
    checkOptions('compare', options);
  } catch (error) {
    return errorReport(error);
  }
  const { cwd = '.', out, workers, cache, signal, onProgress, fixes, warm, ...input } = options;
  const started = new Date();
  const target = { folder: resolve(cwd, out ?? 'reports/compare'), isChosen: out !== undefined };
  try {
    const settings = resolveSettings([validated(settingsSchema, input, () => 'compare')], resolve(cwd));
    const [left, right] = [original, candidate].map((location) => located(location, cwd));
    const holder = [left, right].find((location) => isInside(location, target.folder));
    if (holder && (await statOrNothing(holder))?.isDirectory() && !(await statOrNothing(join(holder, 'index.html')))) {
      throw new FidelityError(
        'out-unusable',
        `The report would go inside ${shown(holder)}, and be taken for views. Choose another --out.`,
        { path: shown(holder) },
      );
    }
    return await withReportFolder(target, async (folder) => {
      const work = async (session: Session): Promise<Report> => {
        const source = await originalAt(left, session);
        const subject: Case = {
          id: `${AD_HOC_SUITE}/${source.name}`,
          suite: AD_HOC_SUITE,
          ...source,
          candidate: right,
          cwd: resolve(cwd),
          settings: settingsForCase(settings, AD_HOC_SUITE, source.name),
        };
        const measured = await measureAndFix([subject], session, { folder, onProgress, fixes });
        return withFixes(
          withDoubts(withMissingFonts(reportOf([subject], measured, folder, started))),
          measured,
          folder,
        );
      };
      const run = { workers, cache, signal };
      const report = await (warm ? warm.withSession([{ settings }], run, work) : withSession(run, work));
      await writeReportFiles(report, { into: folder });
      return report;
    });
  } catch (error) {
    return errorReport(error, shown(target.folder));
  }
}

function located(location: string, cwd: string): string {
  if (typeof location !== 'string' || location === '' || location.includes('\0'))
    throw new FidelityError('usage', 'Give an original and a candidate, each a path or a URL.');
  if (isUrl(location) && !URL.canParse(location))
    throw new FidelityError('url-invalid', `"${location}" is not a URL.`, { location });
  if (/^(localhost|[\d.]+):\d+(\/|$)/.test(location))
    throw new FidelityError('url-invalid', `"${location}" is not a URL. Write http://${location}.`, { location });
  if (isUrl(location)) return location;
  return pathOf(location, cwd);
}

/** With no corpus to fetch into, a remote document stays in the cache: some accounts get six requests a month. */
async function originalAt(
  location: string,
  { cacheFolder, scratch }: Session,
): Promise<Pick<Case, 'name' | 'original' | 'remote'>> {
  const url = extname(location).toLowerCase() === '.gslides' ? await readGslides(location) : location;
  if (isUrl(url)) {
    const root = join(cacheFolder ?? scratch, CACHE_PARTS.derived, digestOf(url));
    const source = remoteOriginal({ url }, root, AD_HOC_SUITE);
    return source.remote ? source : { name: nameOfPage(url), original: url };
  }
  const name = basename(location, extname(location));
  return { name: (name === 'index' ? basename(dirname(location)) : name).normalize('NFC'), original: location };
}

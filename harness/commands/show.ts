import { dirname, join, relative, resolve } from 'node:path';
import { FidelityError } from '../model/errors.js';
import type { Report } from '../model/results.js';
import { loadProject, type ProjectOptions } from '../plan/config.js';
import { setAgainst } from '../report/changes.js';
import { formatCsv } from '../report/csv.js';
import { type History, readHistory } from '../report/history.js';
import { formatHtml } from '../report/html.js';
import { formatJunit } from '../report/junit.js';
import { withEarlierRun } from '../report/last-results.js';
import { type Background, formatMarkdown } from '../report/markdown.js';
import { writeOwnFiles } from '../report/own-files.js';
import { readStoredRun, type StoredRun } from '../report/stored-run.js';
import { formatSummary } from '../report/terminal.js';
import { shown, statOrNothing, withSlashes } from '../system/files.js';
import { startDetached } from '../system/programs.js';

export interface ShowOptions extends ProjectOptions {
  /** A report's folder, or its JSON file. Default: the newest of the last run and the last comparison. */
  report?: string;
  /** An earlier run, given in the same way, for before and after. */
  against?: string;
}

export type TextFormat = 'text' | 'markdown' | 'junit' | 'csv';

export interface ShownReport {
  report: Report;
  /** The absolute path of its HTML page, which is written if need be. */
  page(): Promise<string>;
  /** With `all`, the format `text` lists every view, hint and warning. */
  text(format: TextFormat, options?: { all?: boolean }): Promise<string>;
}

/** The page that is written where a report's own index.html does not do. */
const SHOWN_PAGE = 'shown.html';
const OPENER_SECONDS = 3;
const FORMATS: Record<TextFormat, (report: Report, options: Background & { all?: boolean }) => string> = {
  text: (report, { all }) => `${formatSummary(report, { colour: false, all, support: true })}\n`,
  markdown: formatMarkdown,
  junit: formatJunit,
  csv: formatCsv,
};

export async function show(options: ShowOptions = {}): Promise<ShownReport> {
  const { cwd = '.', against } = options;
  const run = await readStoredRun(options.report ? resolve(cwd, options.report) : await newestReport(options), cwd);
  const earlier = against === undefined ? undefined : await readStoredRun(resolve(cwd, against), cwd);
  const previous = earlier && {
    report: earlier.report,
    path: earlier.hasPictures ? withSlashes(relative(run.folder, earlier.folder)) || '.' : undefined,
  };
  const report = setAgainst(run.report, previous);
  return {
    report,
    async page() {
      const own = join(run.folder, 'index.html');
      if (!earlier && run.hasPictures && (await statOrNothing(own))) return own;
      const history = await historyEndingWith(run);
      const html = formatHtml(await withEarlierRun(run.report, previous, run.folder), { history });
      await writeOwnFiles(run.folder, { [SHOWN_PAGE]: () => html });
      return join(run.folder, SHOWN_PAGE);
    },
    async text(format, { all } = {}) {
      if (!Object.hasOwn(FORMATS, format))
        throw new FidelityError('usage', `"${format}" is not a format. Give ${Object.keys(FORMATS).join(', ')}.`);
      return FORMATS[format](report, { all, history: await historyEndingWith(run) });
    },
  };
}

async function newestReport(options: ShowOptions): Promise<string> {
  const here = resolve(options.cwd ?? '.', 'reports');
  const project = await loadProject(options).catch((error: unknown) => {
    if (options.config) throw error;
  });
  const folders = [...new Set([project?.reports ?? here, here])].flatMap((root) => [
    join(root, 'latest'),
    join(root, 'compare'),
  ]);
  const times = await Promise.all(
    folders.map(async (folder) => (await statOrNothing(join(folder, 'report.json')))?.mtimeMs ?? 0),
  );
  if (Math.max(...times) > 0) return folders[times.indexOf(Math.max(...times))];
  throw new FidelityError(
    'report-missing',
    `There is no report in ${shown(dirname(folders[0]))}/ yet. "fidelity run" or "fidelity compare" writes one.`,
  );
}

/** A history that has gone on since would tell of other scores than the report's. */
async function historyEndingWith({ folder, report }: StoredRun): Promise<History | undefined> {
  const history = await readHistory(dirname(folder)).catch(() => undefined);
  return report.startedAt && history?.runs.at(-1)?.startedAt === report.startedAt ? history : undefined;
}

export function openInBrowser(file: string): Promise<boolean> {
  const { BROWSER, CI, DISPLAY, WAYLAND_DISPLAY } = process.env;
  const ofLinux = DISPLAY || WAYLAND_DISPLAY ? 'xdg-open' : undefined;
  const ofSystem = ({ darwin: 'open', win32: 'explorer' } as Record<string, string>)[process.platform] ?? ofLinux;
  const opener = BROWSER || (CI ? undefined : ofSystem);
  if (!opener || opener === 'none') return Promise.resolve(false);
  return new Promise((settle) => {
    const child = startDetached([opener, file]);
    const timer = setTimeout(() => settle(true), OPENER_SECONDS * 1000);
    const end = (opened: boolean): void => {
      clearTimeout(timer);
      settle(opened);
    };
    child
      .on('error', () => end(false))
      .on('exit', (code) => end(code === 0 || opener === 'explorer'))
      .unref();
  });
}

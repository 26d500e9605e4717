import { lazily } from '../support/lazy.js';

export type { PreviousRun } from '../report/changes.js';
export { formatCsv } from '../report/csv.js';
export { formatScore } from '../report/figures.js';
export { type ReportFileOptions, writeReportFiles } from '../report/files.js';
export type { History } from '../report/history.js';
export { formatHtml } from '../report/html.js';
export { formatJunit } from '../report/junit.js';
export { formatMarkdown } from '../report/markdown.js';
export { formatSummary, type SummaryOptions } from '../report/terminal.js';
export { formatTrend } from '../report/trend-terminal.js';
export type { SuiteTrend, Trend, ViewTrend, Worsening } from '../report/trends.js';
export type { InitOptions, InitResult } from './init.js';
export type { ShownReport, ShowOptions, TextFormat } from './show.js';
export type { TrendOptions } from './trend.js';

/** Looks at a project's files and makes it a Fidelity project. It never overwrites, moves or removes a file. */
export const init = lazily(async () => (await import('./init.js')).init);
/** Finds a stored report, and gives it in any format. It measures nothing. */
export const show = lazily(async () => (await import('./show.js')).show);
/** Whether a browser took the file. `BROWSER` names one, and `BROWSER=none` says that there is none. */
export const openInBrowser = lazily(async () => (await import('./show.js')).openInBrowser);
/** How the scores have moved over the recorded runs, and what got worse since when. It measures nothing. */
export const trend = lazily(async () => (await import('./trend.js')).trend);

export type { PreviousRun } from '../report/changes.js';
export { formatCsv } from '../report/csv.js';
export { formatScore } from '../report/figures.js';
export { type ReportFileOptions, writeReportFiles } from '../report/files.js';
export type { History } from '../report/history.js';
export { formatHtml } from '../report/html.js';
export { formatJunit } from '../report/junit.js';
export { formatMarkdown } from '../report/markdown.js';
export { formatSummary, type SummaryOptions } from '../report/terminal.js';

import type { Report } from '../model/results.js';
import { formatCsv } from './csv.js';
import { formatHtml } from './html.js';
import { formatJunit } from './junit.js';
import { withEarlierRun } from './last-results.js';
import { type Background, formatMarkdown } from './markdown.js';
import { writeOwnFiles } from './own-files.js';

export type { PreviousRun } from './changes.js';

export interface ReportFileOptions extends Background {
  /** The folder that holds the pictures. It can be moved afterwards. */
  into: string;
}

const RESULTS_PER_CHUNK = 500;

/** Writes report.json, index.html, junit.xml, summary.md and results.csv. */
export async function writeReportFiles(
  run: Report,
  { into, previous, ...background }: ReportFileOptions,
): Promise<void> {
  const report = await withEarlierRun(run, previous, into);
  await writeOwnFiles(into, {
    'report.json': () => jsonChunks(report),
    'index.html': () => formatHtml(report, background),
    'junit.xml': () => formatJunit(report),
    'summary.md': () => formatMarkdown(report, background),
    'results.csv': () => formatCsv(report),
  });
}

/** One result a line, in pieces: a very large run does not fit into one string. */
function* jsonChunks({ format, status, results, ...rest }: Report): Generator<string> {
  yield `${JSON.stringify({ format, status, ...rest }).slice(0, -1)},"results":[`;
  for (let start = 0; start < results.length; start += RESULTS_PER_CHUNK) {
    const lines = results.slice(start, start + RESULTS_PER_CHUNK).map((result) => JSON.stringify(result));
    yield `${start > 0 ? ',' : ''}\n${lines.join(',\n')}`;
  }
  yield '\n]}\n';
}

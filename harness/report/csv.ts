import { criticalDefectText } from '../judge/critical-defects.js';
import type { ScoreParts } from '../model/matches.js';
import { type Report, type Result, scoreVersionOf } from '../model/results.js';
import { oneLine } from '../system/text.js';
import { PARTS } from './figures.js';
import { regionCount, statusText } from './wording.js';

type Cell = string | number | null | undefined;

const COLUMNS: Record<string, (result: Result, report: Report) => Cell> = {
  id: (result) => result.id,
  suite: (result) => result.suite,
  case: (result) => result.case,
  view: (result) => result.view,
  status: statusText,
  score: (result) => result.score,
  pass: (result) => result.pass,
  ceiling: (result) => result.ceiling,
  regions: (result) => (result.score === null ? null : regionCount(result)),
  ignored: (result) => result.ignored?.share,
  hint: (result) => result.regions[0]?.hint,
  message: (result) => result.message,
  warnings: (result) => result.warnings.join(' '),
  diff: (result) => result.images.diff,
  ...Object.fromEntries(
    Object.keys(PARTS).map((part) => [part, (result: Result) => result.parts?.[part as keyof ScoreParts]]),
  ),
  scoreVersion: (result, report) => (result.score === null ? null : scoreVersionOf(report)),
  criticalDefects: (result) => result.criticalDefects?.length,
  criticalDefect: ({ criticalDefects: [first] = [] }) => first && criticalDefectText(first),
  realText: (result) => result.realText,
};

/** One row for each view, by RFC 4180. A view without a score has an empty cell, never a 0. */
export function formatCsv(report: Report): string {
  const readers = Object.values(COLUMNS);
  const rows = report.results.map((result) => readers.map((read) => cell(read(result, report))).join(','));
  return `${[Object.keys(COLUMNS).join(','), ...rows].join('\r\n')}\r\n`;
}

function cell(value: Cell): string {
  if (typeof value !== 'string') return String(value ?? '');
  // A spreadsheet runs what starts like a formula, even in quotes. In some locales a semicolon starts a cell.
  const text = oneLine(value).replace(/(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

import { resolve } from 'node:path';
import Table from 'cli-table3';
import type { ScoreParts } from '../model/matches.js';
import type { Report, Result, Status } from '../model/results.js';
import { shown } from '../system/files.js';
import { counted, oneLine, printable } from '../system/text.js';
import {
  breakdownText,
  causeDetails,
  causesOf,
  fixesText,
  type ListedCause,
  REMAINING_TITLE,
  remainingLines,
  SPACING_FIGURES,
  SPACING_KEY,
  spacedViews,
  spacingTable,
} from './causes.js';
import { formatScore, PARTS } from './figures.js';
import {
  criticalDefectsOf,
  type Defect,
  defectsOf,
  doubtNotesOf,
  fontNotesOf,
  ignoredOf,
  messagesOf,
  type Note,
  newDefectsOf,
  standInsOf,
  warningsOf,
  worstFew,
  worthALook,
} from './groups.js';
import { meanLines } from './mean.js';
import { SUPPORT_FIGURES, SUPPORT_KEY, supportTable } from './support.js';
import {
  changeCell,
  closingText,
  criticalCell,
  criticOutcome,
  findingText,
  formatLimit,
  realTextCell,
  regionCount,
  scopeNotes,
  scoreText,
  statusText,
  tallyText,
  VERDICTS,
  whereText,
} from './wording.js';
import { usableColumns, withoutLogCommands, wrapCells } from './wrap.js';

export interface SummaryOptions {
  colour: boolean;
  /** The terminal's width. Paths are never cut to fit it. */
  columns?: number;
  /** Lists every view, hint and note, however many. */
  all?: boolean;
  /** Adds the support table, as `all` does too. */
  support?: boolean;
}

type Style = Status | 'bold' | 'dim';
export type Paint = (style: Style, text: string) => string;

const MOST = { causes: 8, rows: 12, spacing: 16, defects: 6, notes: 5, findings: 8, lines: 8, characters: 600 };
const CODES: Record<Style, number> = { pass: 32, fail: 31, error: 33, bold: 1, dim: 2 };

export function painter(colour: boolean): Paint {
  return (style, text) => (colour && text ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text);
}

/** The long form of a report. It has no final line break. */
export function formatSummary(report: Report, options: SummaryOptions): string {
  const paint = painter(options.colour);
  const { results } = report;
  const section = <T>(title: string, items: T[], most: number, describe: (item: T) => string): string => {
    if (items.length === 0) return '';
    const lines = (options.all ? items : items.slice(0, most)).map(describe);
    if (lines.length < items.length) lines.push(paint('dim', `… and ${items.length - lines.length} more`));
    return [paint('bold', title), ...lines.map((line) => `  ${line.replaceAll('\n', '\n  │ ')}`)].join('\n');
  };
  const text = (words: string): string => (options.all ? printable(words).trim() : shortened(printable(words)));
  const note = ({ text: words, results: some }: Note): string => `${oneLine(whereText(some))}: ${text(words)}`;
  const warnings = [...(report.warnings ?? []).map(text), ...warningsOf(results).map(note)];
  const critics = (report.critics ?? []).map((critic) => {
    const lines = [...critic.findings.map(findingText), ...critic.warnings.map((warning) => `Warning: ${warning}`)];
    const title = `Critic ${oneLine(critic.name)}: ${text(criticOutcome(critic))}`;
    return section(title, lines, MOST.findings, text) || paint('dim', title);
  });
  const seconds = report.seconds === undefined ? '' : paint('dim', ` (${report.seconds.toFixed(1)} s)`);

  const doubts = doubtNotesOf(results);
  const causes = causesOf(report);
  const causesTitle = `Causes, by their part of the ${results.length > 1 ? 'mean' : 'score'}`;

  const blocks = [
    section('New defects', newDefectsOf(results), MOST.defects, (defect) => defectLines(defect, report, paint)),
    section('Critical defects', criticalDefectsOf(worthALook(report)), MOST.defects, (defect) =>
      defectLines(defect, report, paint, defect.text),
    ),
    section(causesTitle, causes, MOST.causes, (each) => causeLines(each, report, paint)),
    causes.length > 0 && oneLine(breakdownText(report)),
    oneLine(fixesText(report, (path) => picturePath(report, path))),
    section(REMAINING_TITLE, remainingLines(report), MOST.causes, oneLine),
    (options.support || options.all) && supportLines(report, paint),
    results.length > 0 ? viewTable(report, options) : '',
    section('Why', messagesOf(results), MOST.notes, note),
    section('Where to look', defectsOf(worthALook(report)), MOST.defects, (defect) =>
      defectLines(defect, report, paint),
    ),
    ...spacedViews(worthALook(report), options.all ? Infinity : 1).map((result) => spacingLines(result, options)),
    section('Warnings', warnings, MOST.notes + (report.warnings?.length ?? 0), (line) => line),
    section('Missing fonts', fontNotesOf(results), MOST.notes, note),
    section(doubts.title, doubts.notes, MOST.notes, note),
    section('Ignored', ignoredOf(results), MOST.notes, note),
    section('Originals drawn by', standInsOf(results), MOST.notes, note),
    ...critics,
    ...scopeNotes(report).map(oneLine),
    printable(report.message ?? ''),
    ...meanLines(report),
    `${paint(report.status, VERDICTS[report.status])}  ${oneLine(closingText(report))}${seconds}`,
  ];
  return withoutLogCommands(blocks.filter(Boolean).join('\n'));
}

/** A table that fits a terminal of this width, or a log. Cells must be printable already. */
export function formatTable(head: string[], rows: string[][], columns?: number): string {
  return tableOf(head, rows, [], painter(false), usableColumns(columns));
}

/** How wide a table may be. With `all`, no cell is wrapped. */
export function tableColumns({ all, columns }: SummaryOptions): number {
  return all ? Infinity : usableColumns(columns);
}

/** A table with no line between its rows. Cells must be printable already, and are wrapped to fit `columns`. */
export function tableOf(
  head: string[],
  rows: string[][],
  rightAligned: string[],
  paint: Paint,
  columns = Infinity,
): string {
  const table = new Table({
    head: head.map((title) => paint('bold', title)),
    colAligns: head.map((title) => (rightAligned.includes(title) ? 'right' : 'left')),
    style: { head: [], border: [], compact: true },
  });
  for (const row of wrapCells(head, rows, columns)) table.push(row);
  return table.toString();
}

function viewTable(report: Report, { colour, columns = Infinity, all }: SummaryOptions): string {
  const paint = painter(colour);
  const rows = worstFew(report.results, all ? Infinity : MOST.rows);
  const diffOf = ({ images }: Result): string => (images.diff ? picturePath(report, images.diff) : '');
  const hasManyLines = new Set(report.results.map((result) => result.pass)).size > 1;
  const parts = (Object.keys(PARTS) as (keyof ScoreParts)[]).map((part): [string, (result: Result) => string] => [
    part,
    (result) => (result.parts?.[part] ? formatScore(result.parts[part]) : ''),
  ]);
  const cells: Record<string, (result: Result) => string> = {
    view: ({ id }) => oneLine(id),
    status: (result) => paint(result.knownFailure ? 'dim' : result.status, statusText(result)),
    score: scoreText,
    'pass line': ({ pass, ceiling }) => (hasManyLines && ceiling === undefined ? String(pass) : ''),
    ceiling: ({ ceiling }) => (ceiling === undefined ? '' : formatLimit(ceiling)),
    change: ({ id }) => changeCell(report.changes?.views[id]),
    regions: (result) => (result.score === null ? '' : String(regionCount(result))),
    critical: criticalCell,
    'real text': realTextCell,
    ...Object.fromEntries(parts),
    diff: diffOf,
  };
  const widthOf = (title: string): number =>
    rows
      .flatMap((row) => printable(cells[title](row)).split('\n'))
      .reduce((most, line) => Math.max(most, line.length), title.length) + 3;
  let head = Object.keys(cells).filter((title) => rows.some((row) => cells[title](row) !== ''));
  const isTooWide = (): boolean => head.reduce((sum, title) => sum + widthOf(title), 1) > columns;
  if (head.includes('diff') && isTooWide()) {
    // A wrapped table is unreadable and a cut path useless, so the path moves under the name.
    head = head.filter((title) => title !== 'diff');
    cells.view = (result) => [oneLine(result.id), paint('dim', diffOf(result))].filter(Boolean).join('\n');
  }
  if (isTooWide()) head = head.filter((title) => !(title in PARTS));
  const body = rows.map((row) => head.map((title) => cells[title](row)));
  const table = tableOf(
    head,
    body,
    ['score', 'pass line', 'ceiling', 'change', 'regions', 'critical', 'real text', ...Object.keys(PARTS)],
    paint,
  );
  const isListed = new Set(rows);
  const rest = report.results.filter((result) => !isListed.has(result));
  if (rest.length === 0) return table;
  return `${table}\n${paint('dim', `… and ${counted(rest.length, 'more view')}: ${tallyText(rest)}. --all lists them.`)}`;
}

/** The picture of its first example. */
export function cropOf({ cause, results }: ListedCause): string | undefined {
  const [example] = cause.examples;
  return results.find(({ id }) => id === example?.view)?.regions[example.region ?? -1]?.crop;
}

function causeLines({ cause, results }: ListedCause, report: Report, paint: Paint): string {
  const crop = cropOf({ cause, results });
  const where = [report.results.length > 1 && oneLine(whereText(results)), crop && picturePath(report, crop)];
  return [
    `${paint('bold', formatScore(cause.cost))}  ${oneLine(cause.hint)}`,
    ...causeDetails(cause).map(oneLine),
    paint('dim', where.filter(Boolean).join('  ')),
  ]
    .filter(Boolean)
    .join('\n');
}

function supportLines(report: Report, paint: Paint): string {
  const { head, rows } = supportTable(report);
  if (rows.length === 0) return '';
  const table = tableOf(
    head,
    rows.map((row) => row.map(oneLine)),
    SUPPORT_FIGURES,
    paint,
  );
  return `${paint('bold', 'Features')} ${paint('dim', `(${SUPPORT_KEY})`)}\n${table}`;
}

function spacingLines({ id, spacing = [] }: Result, { colour, all }: SummaryOptions): string {
  const paint = painter(colour);
  const { head, rows, rest } = spacingTable(spacing, all ? Infinity : MOST.spacing);
  return [
    `${paint('bold', `Spacing of ${oneLine(id)}`)} ${paint('dim', `(${SPACING_KEY})`)}`,
    tableOf(
      head,
      rows.map((row) => row.map(oneLine)),
      SPACING_FIGURES,
      paint,
    ),
    ...(rest > 0 ? [paint('dim', `… and ${counted(rest, 'more row')}. --all lists them, for every view.`)] : []),
  ].join('\n');
}

function defectLines({ region, worst, results }: Defect, report: Report, paint: Paint, text = region.hint): string {
  const [x, y, width, height] = [region.x, region.y, region.width, region.height].map(Math.round);
  const place = `${results.length > 1 ? `worst at @${oneLine(worst.view)}: ` : ''}x ${x}, y ${y}, ${width} × ${height} px`;
  const crop = region.crop ? `  ${picturePath(report, region.crop)}` : '';
  return `${oneLine(whereText(results))}: ${oneLine(text)}\n${paint('dim', place + crop)}`;
}

export function picturePath(report: Report, path: string): string {
  return oneLine(shown(resolve(report.folder, path)));
}

/** The start says what happened, and the end of a converter's output why. */
function shortened(text: string): string {
  const lines = text.trim().split('\n');
  const omitted = `… ${lines.length - MOST.lines + 1} more lines in report.json`;
  const kept = lines.length > MOST.lines ? [...lines.slice(0, 4), omitted, ...lines.slice(5 - MOST.lines)] : lines;
  return kept.map((line) => (line.length > MOST.characters ? `${line.slice(0, MOST.characters)}…` : line)).join('\n');
}

// What a command prints by default: a report on one screen. terminal.ts has the long form.
import stringWidth from 'string-width';
import type { Report } from '../model/results.js';
import { counted, oneLine } from '../system/text.js';
import { meanLines } from './mean.js';
import { mayHaveFixes, nextStep } from './next-step.js';
import { type Section, sectionsOf } from './short-sections.js';
import { formatSummary, type Paint, painter, type SummaryOptions } from './terminal.js';
import { closingText, formatShare, scopeNotes, VERDICTS } from './wording.js';
import { hanging, heightOf, indented, usableColumns, withoutLogCommands, wrap } from './wrap.js';

/** In rows: what is never passed, and up to where details that are only nice to have are added. */
const [LIMIT, AIM] = [40, 33];

type Name = keyof ReturnType<typeof sectionsOf>;

/** The first `items` of each section get their form number `detail`, as far as the screen stays within `rows`. */
interface Claim {
  names: Name[];
  items: number;
  detail?: number;
  rows: number;
}

/** What explains a verdict that the scores do not. */
const PROBLEMS: Name[] = ['message', 'unmeasured', 'failures', 'critics'];

/** Who gets room first. */
const CLAIMS: Claim[] = [
  { names: [...PROBLEMS, 'fixes', 'doubts'], items: 1, rows: LIMIT },
  { names: ['message'], items: Infinity, rows: LIMIT - 6 },
  { names: ['newDefects', 'critical', 'causes', 'views'], items: 1, rows: LIMIT },
  { names: PROBLEMS, items: Infinity, rows: LIMIT },
  { names: ['doubts', 'newDefects', 'critical', 'views'], items: 3, rows: LIMIT },
  { names: ['causes', 'regions'], items: 5, rows: LIMIT },
  { names: ['laterFixes'], items: 2, rows: LIMIT },
  { names: PROBLEMS, items: Infinity, detail: 1, rows: AIM },
  { names: ['newDefects', 'causes'], items: 1, detail: 1, rows: LIMIT },
  { names: ['laterFixes'], items: Infinity, rows: AIM },
  { names: ['views'], items: 5, rows: AIM },
  { names: ['views', 'critical'], items: 1, detail: 1, rows: AIM },
  { names: ['newDefects', 'doubts', 'remaining', 'warnings'], items: 3, rows: AIM },
  { names: ['newDefects', 'causes', 'regions', 'critical'], items: 5, detail: 1, rows: AIM },
  { names: ['causes'], items: 5, detail: 2, rows: AIM },
  { names: ['newDefects', 'critical', 'doubts'], items: 5, rows: AIM },
  { names: ['views'], items: 5, detail: 1, rows: AIM },
];

export interface ScreenOptions extends SummaryOptions {
  /** What --config named, for the command of the next step. */
  config?: string;
  /** Rows of the screen that are taken already. */
  rowsAbove?: number;
}

/** One screen that ends with the verdict and the next step, or with `all` the long form. It has no final line break. */
export function formatScreen(report: Report, options: ScreenOptions): string {
  if (options.all) return formatSummary(report, options);
  const [columns, paint] = [usableColumns(options.columns), painter(options.colour)];
  const sections = sectionsOf(report, columns, paint);
  const ending = [...verdictLines(report, columns, paint), ...nextLines(report, options.config, columns, paint)];
  const chosen = new Map(Object.values(sections).map((section) => [section, [] as string[][]]));
  const blocks = (): string[][] =>
    [...[...chosen].map(([section, items]) => sectionLines(section, items, columns, paint)), ending].filter(
      (lines) => lines.length > 0,
    );
  const height = (lines: string[]): number => (options.rowsAbove ?? 0) + heightOf(lines, columns);
  const spaced = (): string[] => blocks().flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
  // Blank lines between the sections give way to what must be said.
  const fits = (rows: number): boolean => height(rows === AIM ? spaced() : blocks().flat()) <= rows;

  for (const { names, items: most, detail = 0, rows } of CLAIMS) {
    // Sections take turns, so that a long one crowds out no other.
    let open = names.map((name) => sections[name]);
    for (let index = 0; index < most && open.length > 0; index++) {
      open = open.filter((section) => {
        const items = chosen.get(section) as string[][];
        if (index >= (detail > 0 ? items.length : section.count)) return false;
        if (detail === 0 && index < items.length) return true;
        const before = [...items];
        items[index] = section.item(index, detail);
        if (fits(rows)) return true;
        chosen.set(section, before);
        return false;
      });
    }
  }
  const lines = height(spaced()) <= LIMIT ? spaced() : blocks().flat();
  // In a very narrow terminal, even the titles can be too many.
  while (height(lines) > LIMIT && lines.length > ending.length) lines.shift();
  return withoutLogCommands(lines.join('\n'));
}

function sectionLines({ title, count, unit }: Section, items: string[][], columns: number, paint: Paint): string[] {
  if (count === 0) return [];
  const rest = count - items.length;
  if (!title) return [...items.flat(), ...(rest > 0 ? [paint('dim', `… and ${counted(rest, `more ${unit}`)}`)] : [])];
  const note = items.length > 0 ? `(${items.length} shown, ${rest} more)` : `(${rest} not shown)`;
  return [...wrap(`${paint('bold', title)} ${rest > 0 ? paint('dim', note) : ''}`, columns), ...items.flat()];
}

function verdictLines(report: Report, columns: number, paint: Paint): string[] {
  const seconds = report.seconds === undefined ? '' : ` ${paint('dim', `(${report.seconds.toFixed(1)} s)`)}`;
  const verdict = paint('bold', paint(report.status, VERDICTS[report.status]));
  // The first line ends with a whole sentence, where one fits.
  const [first, ...sentences] = oneLine(closingText(report)).split(/(?<=\.) /);
  let opening = `${verdict}  ${first}`;
  while (sentences.length > 0 && stringWidth(`${opening} ${sentences[0]}`) <= columns)
    opening += ` ${sentences.shift()}`;
  const [top, ...below] = wrap(opening, columns);
  const closing = [...below, ...sentences].join(' ');
  const isOneLine = closing === '' && stringWidth(top + seconds) <= columns;
  const notes = [...scopeNotes(report), ignoredText(report), ...meanLines(report)].filter(Boolean);
  const rest = [isOneLine ? '' : (closing + seconds).trim(), ...notes.map(oneLine)].filter(Boolean);
  return [isOneLine ? top + seconds : top, ...rest.flatMap((text) => underVerdict(text, columns))];
}

function underVerdict(text: string, columns: number): string[] {
  return hanging(text, { lead: ' '.repeat(6), hang: 6, columns, most: 3 });
}

function ignoredText({ results }: Report): string {
  const most = results.reduce((share, { ignored }) => Math.max(share, ignored?.share ?? 0), 0);
  return most > 0 ? `Ignore rules leave out up to ${formatShare(most)} of a view's content.` : '';
}

function nextLines(report: Report, config: string | undefined, columns: number, paint: Paint): string[] {
  const { first, command, purpose } = nextStep(report, config);
  const [lead, quoted] = [first ? `Next: ${first}.` : 'Next:', `"${paint('bold', oneLine(command))}"`];
  const start = `${lead} ${quoted}`;
  const flags = mayHaveFixes(report) ? 'Add --all for the rest, or --fixes to try fixes.' : 'Add --all for the rest.';
  const end = `${purpose}.${/ --all\b/.test(command) ? '' : ` ${flags}`}`;
  if (stringWidth(`${start} ${end}`) <= columns) return [`${start} ${end}`];
  // A long command starts its own line.
  const opening = stringWidth(start) <= columns ? [start] : [...wrap(lead, columns), indented(quoted, 6, columns)];
  return [...opening, ...underVerdict(end, columns)];
}

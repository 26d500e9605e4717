// The lists of the one-screen summary. short-terminal.ts decides how much of each is shown.
import stringWidth from 'string-width';
import { warned, warningsIn } from '../model/diagnostics.js';
import type { Report, Result } from '../model/results.js';
import { counted, oneLine, printable } from '../system/text.js';
import {
  causeDetails,
  causePlaces,
  causesOf,
  fixesText,
  type ListedCause,
  REMAINING_TITLE,
  remainingLines,
} from './causes.js';
import {
  criticalDefectsOf,
  type Defect,
  defectsOf,
  doubtNotesOf,
  fontNotesOf,
  messagesOf,
  type Note,
  newDefectsOf,
  warningsOf,
  worstFirst,
  worthALook,
} from './groups.js';
import { cropOf, type Paint, picturePath } from './terminal.js';
import {
  caseId,
  criticOutcome,
  findingText,
  formatLimit,
  formatScore,
  scoreText,
  statusText,
  whereText,
} from './wording.js';
import { hanging, indented } from './wrap.js';

export interface Section {
  title?: string;
  /** What the items are, where no title says so. */
  unit?: string;
  count: number;
  /** The lines of one item. A higher `detail` gives more of them. */
  item(index: number, detail: number): string[];
}

const MOST = { causes: 5, views: 5, nameColumns: 44 };
/** The lines that a message may take, by detail. */
const MESSAGE_LINES = [4, 12];
/** Warnings that describe a candidate, and cast no doubt on its score. */
const HARMLESS = ['sizes-differ', 'sideways-overflow'];

/** In the order in which they are printed: what explains the verdict is nearest to it. */
export function sectionsOf(report: Report, columns: number, paint: Paint) {
  const { results, gate } = report;
  const section = <T>(title: string, items: T[], item: (item: T, detail: number) => string[]): Section => ({
    title,
    count: items.length,
    item: (index, detail) => item(items[index], detail),
  });
  const entry = (text: string, most = 2, lead = '  ', hang = 4): string[] =>
    hanging(printable(text).trim(), { lead, hang, columns, most });
  const picture = (path: string | undefined, indent: number): string[] =>
    path ? [indented(paint('dim', picturePath(report, path)), indent, columns)] : [];
  const sentence = (text: string): string[] => entry(oneLine(text), 3);
  const message = (text: string, detail: number): string[] => entry(text, MESSAGE_LINES[detail]);
  const note = ({ text, results: some }: Note): string => `${oneLine(whereText(some))}: ${text}`;
  const notes = (test: (result: Result) => boolean | undefined): string[] => messagesOf(results.filter(test)).map(note);

  const defect = ({ region, results: some, text = region.hint }: Defect & { text?: string }, detail: number) => [
    ...entry(oneLine(note({ text, results: some }))),
    ...picture(detail > 0 ? region.crop : undefined, 4),
  ];

  const causes = causesOf(report);
  const costWidth = formatScore(causes[0]?.cause.cost ?? 0).length;
  const cause = (listed: ListedCause, detail: number): string[] => {
    const hang = costWidth + 4;
    const below = (text: string): string[] => entry(oneLine(text), 2, ' '.repeat(hang), hang);
    const facts = (detail > 1 ? causeDetails : causePlaces)(listed.cause).flatMap(below);
    const crop = picture(cropOf(listed), hang);
    const views = new Set(results.map(caseId)).size > 1 ? below(`In ${whereText(listed.results)}`) : [];
    return [
      ...entry(oneLine(listed.cause.hint), 2, `  ${formatScore(listed.cause.cost).padStart(costWidth)}  `, hang),
      ...facts,
      ...(detail > 0 || facts.length === 0 ? (crop.length > 0 ? crop : views) : []),
    ];
  };
  // Without what the search cost.
  const fixes =
    report.fixes && fixesText({ fixes: { ...report.fixes, renders: 0 } }, (path) => picturePath(report, path));
  const laterFixes = causes.slice(MOST.causes).flatMap((each) => (each.cause.fix ? causePlaces(each.cause) : []));

  const isUnmeasured = ({ score, status }: Result): boolean => score === null || status === 'error';
  // The list of critical defects says what such a view's message would.
  const isListed = ({ code }: Result): boolean => !gate && code === 'critical-defect';
  const critics = (report.critics ?? []).filter(({ status }) => status === 'fail' || status === 'error');
  const doubts = doubtNotesOf(results).title;
  const warnings = (isHarmless: boolean): string[] => {
    const only = (result: Result) => warningsIn(result).filter(({ code }) => HARMLESS.includes(code) === isHarmless);
    return warningsOf(results.map((result) => ({ ...result, ...warned(only(result)) }))).map(note);
  };
  const serious = [
    ...(report.warnings ?? []),
    ...fontNotesOf(results).map(({ text, results: some }) => note({ text: `Missing font ${text}`, results: some })),
    ...(doubts ? [`${doubts}.`] : []),
    ...warnings(false),
    ...(report.critics ?? []).flatMap((critic) =>
      [...(critic.status === 'skipped' ? [criticOutcome(critic)] : []), ...critic.warnings].map(
        (text) => `Critic ${critic.name}: ${text}`,
      ),
    ),
  ];

  return {
    newDefects: section('New defects', newDefectsOf(results), defect),
    critical: section('Critical defects', casesInTurn(criticalDefectsOf(worthALook(report))), defect),
    causes: section(`Causes, by their part of the ${results.length > 1 ? 'mean' : 'score'}`, causes, cause),
    regions: section('Where to look', causes.length > 0 ? [] : defectsOf(worthALook(report)), defect),
    fixes: section('Fixes', fixes ? [fixes] : [], sentence),
    laterFixes: section('Fixes of the other causes', laterFixes, sentence),
    remaining: section(REMAINING_TITLE, remainingLines(report), sentence),
    views: viewSection(report, columns, paint),
    doubts: section('Warnings', serious, sentence),
    warnings: section(serious.length > 0 ? 'Other warnings' : 'Warnings', warnings(true), sentence),
    critics: section(
      'Critics',
      [
        ...critics.map((critic) => `${oneLine(critic.name)}: ${criticOutcome(critic)}`),
        ...critics.flatMap(({ name, findings }) => findings.map((each) => oneLine(`${name}: ${findingText(each)}`))),
      ],
      message,
    ),
    failures: section(
      gate ? 'Why the gate fails' : 'Why views fail',
      notes((result) => result.status === 'fail' && !isUnmeasured(result) && !isListed(result)),
      message,
    ),
    unmeasured: section(
      'Not measured',
      [
        ...notes((result) => isUnmeasured(result) && !result.knownFailure),
        ...notes((result) => result.knownFailure).map((text) => `(known failure) ${text}`),
      ],
      message,
    ),
    message: {
      ...section('', printable(report.message ?? '').match(/.*\S.*/g) ?? [], (line, detail) =>
        entry(line, MESSAGE_LINES[detail], line.startsWith(' ') ? '  ' : '', line.startsWith(' ') ? 4 : 2),
      ),
      unit: 'line',
    } as Section,
  };
}

/** So that the many defects of one case hide no other case. */
function casesInTurn<T extends Defect>(defects: T[]): T[] {
  const seen = new Map<string, number>();
  const turns = defects.map((defect) => {
    const turn = seen.get(caseId(defect.worst)) ?? 0;
    seen.set(caseId(defect.worst), turn + 1);
    return { defect, turn };
  });
  return turns.sort((a, b) => a.turn - b.turn).map(({ defect }) => defect);
}

/** Views without a score have a list of their own, and a perfect one needs no look. */
function viewSection(report: Report, columns: number, paint: Paint): Section {
  const flawed = report.results.filter(({ score, status }) => score !== null && (score > 0 || status !== 'pass'));
  const views = worstFirst(flawed).slice(0, MOST.views);
  const hasManyLines = new Set(report.results.map(({ pass }) => pass)).size > 1;
  const remarks = ({ id, ceiling, pass, code, criticalDefects = [] }: Result): string => {
    const limit = ceiling === undefined ? hasManyLines && `pass line ${pass}` : `ceiling ${formatLimit(ceiling)}`;
    const isCritical = !report.gate && code === 'critical-defect';
    const before = report.changes?.views[id]?.before;
    const change = !report.gate && before !== undefined && `was ${scoreText({ score: before })}`;
    return [limit, isCritical && counted(criticalDefects.length, 'critical defect'), change].filter(Boolean).join(', ');
  };
  const widest = (cell: (result: Result) => string): number =>
    Math.max(...views.map((view) => stringWidth(cell(view))));
  const name = (view: Result): string => `${oneLine(view.id)}${remarks(view) && ` (${remarks(view)})`}`;
  const row = (view: Result): string => {
    const status = paint(view.status, statusText(view).padEnd(widest(statusText)));
    const gap = ' '.repeat(Math.max(0, Math.min(widest(name), MOST.nameColumns) - stringWidth(name(view))));
    return `${status}  ${scoreText(view).padStart(widest(scoreText))}  ${name(view)}${gap}`;
  };
  const diff = ({ images }: Result): string => (images.diff ? paint('dim', picturePath(report, images.diff)) : '');
  const hasRoomForDiffs = widest((view) => `  ${row(view)}  ${diff(view)}`) <= columns;
  return {
    title: report.results.length > 1 ? 'Worst views' : 'View',
    count: flawed.length,
    item(index, detail) {
      const view = views[index];
      if (hasRoomForDiffs) return [`  ${row(view)}  ${diff(view)}`.trimEnd()];
      const lines = hanging(row(view).trimEnd(), { lead: '  ', hang: 4, columns, most: 2 });
      return detail > 0 && diff(view) ? [...lines, indented(diff(view), 4, columns)] : lines;
    },
  };
}

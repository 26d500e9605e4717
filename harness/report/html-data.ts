import { isDeepStrictEqual } from 'node:util';
import { regionOfCritical } from '../judge/critical-defects.js';
import type { CriticalDefect, CriticalKind } from '../model/defects.js';
import type { Box, Size } from '../model/geometry.js';
import {
  type Report,
  type ReportedRegion,
  type Result,
  type Status,
  scoreVersionOf,
  type ViewChange,
} from '../model/results.js';
import { counted } from '../system/text.js';
import { setAgainst } from './changes.js';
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
} from './groups.js';
import type { History } from './history.js';
import { type PageCauses, type PageSpacingRow, pageCauses, pageSpacingRows } from './html-causes.js';
import type { Background } from './markdown.js';
import { meanLines } from './mean.js';
import { supportTable } from './support.js';
import {
  commitsText,
  otherVersionsText,
  regressions,
  riseText,
  type SuiteTrend,
  shortCommit,
  suiteTrends,
  timeText,
  viewTrends,
} from './trends.js';
import {
  caseId,
  closingText,
  criticOutcome,
  findingText,
  formatShare,
  realTextCell,
  regionCount,
  scopeNotes,
  VERDICTS,
  whereText,
} from './wording.js';

/** A picture's address and its size in px. */
export interface PagePicture extends Size {
  url: string;
}

export type PagePictures = Partial<Record<'original' | 'candidate' | 'diff', PagePicture>>;

export type PageRegion = Pick<ReportedRegion, keyof Box | 'kind' | 'hint' | 'cost' | 'selector' | 'boxes'> & {
  /** Where it is a critical defect: of which kind. */
  critical?: CriticalKind;
};

export interface PageView
  extends Pick<
    Result,
    'id' | 'suite' | 'view' | 'state' | 'status' | 'score' | 'parts' | 'pass' | 'ceiling' | 'knownFailure'
  > {
  caseId: string;
  /** Its place in the report's own order. */
  place: number;
  message?: string;
  warnings: string[];
  regions: PageRegion[];
  /** Of a regression: the indexes in `regions` of its new defects. Those that are no regions of the result come last. */
  newDefects?: number[];
  /** The indexes in `regions` of its critical defects, gravest first. */
  criticalDefects?: number[];
  /** Such as "98%", or empty. */
  realText: string;
  regionCount: number;
  pictures: PagePictures;
  facts: [name: string, value: string][];
  spacing: PageSpacingRow[];
  change?: Pick<ViewChange, 'direction' | 'before' | 'by'> & { run: string; picture?: PagePicture };
  /** Its score in each run of its suite, or one number where that never changed. */
  trend?: (number | null)[] | number;
}

export interface PageNote {
  where?: string;
  text: string;
  /** The id of the view, and the index of its region, that it leads to. */
  view?: string;
  region?: number;
  crop?: string;
}

export interface PageData {
  status: Status;
  verdict: string;
  closing: string;
  mean: string;
  facts: string[];
  banners: string[];
  causes: PageCauses;
  /** The address of the fixes' patch. */
  patch?: string;
  support: { head: string[]; rows: string[][] };
  /** Worst first. */
  views: PageView[];
  newDefects: PageNote[];
  criticalDefects: PageNote[];
  defects: PageNote[];
  sections: { title: string; notes: PageNote[] }[];
  hasChanges: boolean;
  trends?: { suites: SuiteTrend[]; worse: PageNote[]; note: string };
}

/** What keeps the page of a very large run small enough to open. report.json has everything. */
const MOST = { views: 20_000, regions: 100_000, notes: 200 };

export function pageData(run: Report, { previous, history }: Background): PageData {
  const report = setAgainst(run, previous);
  const { results, changes, startedAt, commit, seconds } = report;
  const listed = worstFew(results, MOST.views);
  const places = new Map(results.map((result, place) => [result, place]));
  const mostRegions = Math.floor(MOST.regions / Math.max(1, listed.filter(({ regions }) => regions.length).length));
  const suites = history ? suiteTrends(history) : [];
  const trends = history && history.runs.length > 1 ? trendsById(history, listed) : undefined;
  const defectNote = ({ region, worst, results: some }: Defect): PageNote => ({
    where: whereText(some),
    text: region.hint,
    view: worst.id,
    region: regionsOf(worst, mostRegions).findIndex((each) => isSameRegion(each, region)),
    crop: region.crop && urlOf(region.crop),
  });
  const cut = `Only the worst ${counted(MOST.views, 'view')} are shown here. results.csv lists them all.`;
  return {
    status: report.status,
    verdict: VERDICTS[report.status],
    closing: closingText(report),
    mean: meanLines(report).join(' '),
    facts: [
      startedAt && timeText(startedAt),
      commit && shortCommit(commit),
      seconds && `${seconds.toFixed(1)} s`,
      results.length > 0 && `score version ${scoreVersionOf(report)}`,
    ].filter(isText),
    banners: [report.message, ...scopeNotes(report), listed.length < results.length && cut].filter(isText),
    causes: pageCauses(report, places, MOST.notes),
    patch: report.fixes?.patch && urlOf(report.fixes.patch),
    support: supportTable(report),
    views: listed.map((result) => ({
      ...pageView(result, mostRegions),
      place: places.get(result) as number,
      change: pageChange(changes?.views[result.id]),
      trend: trends?.get(result.id),
    })),
    newDefects: capped(newDefectsOf(listed), defectNote),
    criticalDefects: capped(criticalDefectsOf(listed), (each) => ({ ...defectNote(each), text: each.text })),
    defects: capped(defectsOf(listed), defectNote),
    sections: sectionsOf(report),
    hasChanges: changes !== undefined,
    trends: history &&
      trends && {
        suites,
        note: otherVersionsText(suites),
        worse: capped(regressions(history), (each) => ({
          where: each.id,
          view: each.id,
          text: `${riseText(each)} since ${timeText(each.since.startedAt)}  ${commitsText(each)}`,
        })),
      },
  };
}

function isText(value: unknown): value is string {
  return typeof value === 'string' && value !== '';
}

/** Always relative, whatever the names hold. */
function urlOf(path: string): string {
  const escaped = encodeURIComponent(path.replace(/\p{Cs}/gu, '\ufffd'));
  return escaped.replace(/(%2F)+/g, '/').replace(/^\//, '');
}

function capped<T>(items: T[], describe: (item: T) => PageNote): PageNote[] {
  const rest = items.length - MOST.notes;
  return [...items.slice(0, MOST.notes).map(describe), ...(rest > 0 ? [{ text: `And ${rest} more.` }] : [])];
}

/** A stored report repeats a region where it is a new defect. */
function isSameRegion(a: ReportedRegion, b: ReportedRegion): boolean {
  return a.x === b.x && a.y === b.y && a.hint === b.hint;
}

function regionsOf({ regions, newDefects = [], criticalDefects = [] }: Result, most: number): ReportedRegion[] {
  const all = regions.slice(0, most);
  for (const defect of [...newDefects, ...criticalDefects.map((each) => regionOfCritical(each, regions))]) {
    if (!all.some((region) => isSameRegion(region, defect))) all.push(defect);
  }
  return all;
}

/** A defect has its box in the original. Where that is its region's, the region knows the candidate's too. */
function piecesOfCritical({ box, region }: CriticalDefect, { regions }: Result): ReportedRegion['boxes'] {
  const boxes = regions[region]?.boxes;
  return isDeepStrictEqual(boxes?.original, box) ? boxes : undefined;
}

/** `most` bounds its regions, and the rows of its spacing table. */
function pageView(result: Result, most: number): Omit<PageView, 'place'> {
  const { id, suite, view, state, status, score, parts, pass, ceiling, knownFailure, message, warnings } = result;
  const all = regionsOf(result, most);
  const indexOf = (defect: ReportedRegion): number => all.findIndex((region) => isSameRegion(region, defect));
  const critical = new Map<number, CriticalDefect>();
  for (const defect of result.criticalDefects ?? []) {
    const index = indexOf(regionOfCritical(defect, result.regions));
    if (!critical.has(index)) critical.set(index, defect);
  }
  const regions = all.map(({ x, y, width, height, kind, hint, cost, selector, boxes }, index) => {
    const defect = critical.get(index);
    const pieces = boxes ?? (defect && piecesOfCritical(defect, result));
    return { x, y, width, height, kind, hint, cost, selector, boxes: pieces, critical: defect?.kind };
  });
  const derived = {
    caseId: caseId(result),
    newDefects: result.newDefects?.map(indexOf),
    criticalDefects: critical.size > 0 ? [...critical.keys()] : undefined,
    realText: realTextCell(result),
    regionCount: regionCount(result),
    pictures: picturesOf(result),
    facts: factsOf(result),
    spacing: pageSpacingRows(result, most),
  };
  return {
    id,
    suite,
    view,
    state,
    status,
    score,
    parts,
    pass,
    ceiling,
    knownFailure,
    message,
    warnings,
    regions,
    ...derived,
  };
}

function picturesOf({ images, sizes }: Result): PagePictures {
  if (!sizes) return {};
  const { original, candidate } = sizes;
  const both = {
    width: Math.max(original.width, candidate.width),
    height: Math.max(original.height, candidate.height),
  };
  const picture = (path: string | undefined, size: Size): PagePicture | undefined =>
    path ? { url: urlOf(`./${path}`), width: size.width, height: size.height } : undefined;
  return {
    original: picture(images.original, original),
    candidate: picture(images.candidate, candidate),
    diff: picture(images.diff, both),
  };
}

function factsOf({ sizes, renderers, fonts, ignored }: Result): PageView['facts'] {
  const side = (name: 'original' | 'candidate'): string =>
    [sizes && `${sizes[name].width} × ${sizes[name].height} px`, renderers?.[name], fonts?.[name].join(', ')]
      .filter(isText)
      .join(' · ');
  const rules = (ignored?.rules ?? []).map(({ rule, reason, share }): [string, string] => [
    'Ignored',
    `${rule} (${reason}): ${formatShare(share)}`,
  ]);
  const facts: PageView['facts'] = [['Original', side('original')], ['Candidate', side('candidate')], ...rules];
  return facts.filter(([, value]) => value !== '');
}

function pageChange(change?: ViewChange): PageView['change'] {
  if (!change) return undefined;
  const { direction, before, by, startedAt, commit, picture } = change;
  const run = [startedAt && timeText(startedAt), commit && shortCommit(commit)].filter(isText).join(', ');
  const shown = picture && { url: urlOf(`./${picture.path}`), width: picture.width, height: picture.height };
  return { direction, before, by, run, picture: shown };
}

function trendsById(history: History, results: Result[]): Map<string, PageView['trend']> {
  const ids = new Set(results.map(({ id }) => id));
  return new Map(
    viewTrends(history, (id) => ids.has(id)).map(({ id, scores }) => [
      id,
      scores[0] !== null && scores.every((score) => score === scores[0]) ? scores[0] : scores,
    ]),
  );
}

function sectionsOf({ results, warnings = [], critics = [] }: Report): PageData['sections'] {
  const notes = (some: Note[]): PageNote[] =>
    capped(some, (note) => ({ where: whereText(note.results), text: note.text, view: note.results[0].id }));
  const doubts = doubtNotesOf(results);
  return [
    { title: 'Why', notes: notes(messagesOf(results)) },
    ...critics.map((critic) => ({
      title: `Critic ${critic.name}`,
      notes: capped([criticOutcome(critic), ...critic.findings.map(findingText), ...critic.warnings], (text) => ({
        text,
      })),
    })),
    { title: 'Warnings', notes: [...capped(warnings, (text) => ({ text })), ...notes(warningsOf(results))] },
    { title: 'Missing fonts', notes: notes(fontNotesOf(results)) },
    { title: doubts.title, notes: notes(doubts.notes) },
    { title: 'Ignored', notes: notes(ignoredOf(results)) },
    { title: 'Originals drawn by', notes: notes(standInsOf(results)) },
  ].filter((section) => section.notes.length > 0);
}

import type { Report, ReportedRegion, Result, Status } from '../run/results.js';
import type { Size } from '../score/types.js';
import { counted } from '../support/text.js';
import { type Change, changesSince, type Direction } from './changes.js';
import { defectsOf, ignoredOf, messagesOf, type Note, standInsOf, warningsOf, worstFew } from './groups.js';
import type { History } from './history.js';
import type { Background } from './markdown.js';
import {
  commitsText,
  riseText,
  type SuiteTrend,
  shortCommit,
  suiteTrends,
  timeText,
  viewTrends,
  worsenings,
} from './trends.js';
import {
  caseId,
  closingText,
  criticOutcome,
  findingText,
  formatShare,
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

export interface PageView
  extends Pick<Result, 'id' | 'suite' | 'view' | 'status' | 'score' | 'pass' | 'ceiling' | 'knownFailure'> {
  caseId: string;
  /** Its place in the report's own order. */
  place: number;
  message?: string;
  warnings: string[];
  regions: Pick<ReportedRegion, 'x' | 'y' | 'width' | 'height' | 'kind' | 'hint' | 'cost' | 'crop' | 'selector'>[];
  regionCount: number;
  pictures: PagePictures;
  facts: [name: string, value: string][];
  change?: { direction: Direction; by?: number; score?: number | null; pictures?: PagePictures };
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
  facts: string[];
  banners: string[];
  /** Worst first. */
  views: PageView[];
  defects: PageNote[];
  sections: { title: string; notes: PageNote[] }[];
  previous?: { label: string; folder?: string };
  trends?: { suites: SuiteTrend[]; worse: PageNote[] };
}

/** What keeps the page of a very large run small enough to open. report.json has everything. */
const MOST = { views: 20_000, regions: 100_000, notes: 200 };

export function pageData(report: Report, { previous, history }: Background): PageData {
  const { results, startedAt, commit, seconds } = report;
  const listed = worstFew(results, MOST.views);
  const places = new Map(results.map((result, place) => [result, place]));
  const mostRegions = Math.floor(MOST.regions / Math.max(1, listed.filter(({ regions }) => regions.length).length));
  const change = previous && changesSince(previous.report);
  const trends = history && history.runs.length > 1 ? trendsById(history, listed) : undefined;
  const cut = `Only the worst ${counted(MOST.views, 'view')} are shown here. results.csv lists them all.`;
  return {
    status: report.status,
    verdict: VERDICTS[report.status],
    closing: closingText(report),
    facts: [
      startedAt && timeText(startedAt),
      commit && shortCommit(commit),
      seconds && `${seconds.toFixed(1)} s`,
    ].filter(isText),
    banners: [report.message, ...scopeNotes(report), listed.length < results.length && cut, history?.warning].filter(
      isText,
    ),
    views: listed.map((result) => ({
      ...pageView(result, mostRegions),
      place: places.get(result) as number,
      change: change && pageChange(change(result), previous.path),
      trend: trends?.get(result.id),
    })),
    defects: capped(defectsOf(listed), ({ region, worst, results: some }) => ({
      where: whereText(some),
      text: region.hint,
      view: worst.id,
      region: worst.regions.indexOf(region),
      crop: region.crop && urlOf(region.crop),
    })),
    sections: sectionsOf(report),
    previous: previous && {
      label: [
        previous.report.startedAt && timeText(previous.report.startedAt),
        shortCommit(previous.report.commit ?? ''),
      ]
        .filter(isText)
        .join(', '),
      folder: previous.path && urlOf(previous.path),
    },
    trends: history &&
      trends && {
        suites: suiteTrends(history),
        worse: capped(worsenings(history), (each) => ({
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

function pageView(result: Result, mostRegions: number): Omit<PageView, 'place'> {
  const { id, suite, view, status, score, pass, ceiling, knownFailure, message, warnings } = result;
  const regions = result.regions
    .slice(0, mostRegions)
    .map(({ x, y, width, height, kind, hint, cost, crop, selector }) => {
      return { x, y, width, height, kind, hint, cost, selector, crop: crop && urlOf(crop) };
    });
  const derived = {
    caseId: caseId(result),
    regionCount: regionCount(result),
    pictures: picturesOf(result, '.'),
    facts: factsOf(result),
  };
  return { id, suite, view, status, score, pass, ceiling, knownFailure, message, warnings, regions, ...derived };
}

function picturesOf({ images, sizes }: Result, folder: string): PagePictures {
  if (!sizes) return {};
  const { original, candidate } = sizes;
  const both = {
    width: Math.max(original.width, candidate.width),
    height: Math.max(original.height, candidate.height),
  };
  const picture = (path: string | undefined, size: Size): PagePicture | undefined =>
    path ? { url: urlOf(`${folder}/${path}`), width: size.width, height: size.height } : undefined;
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

function pageChange({ direction, by, before }: Change, folder?: string): PageView['change'] {
  const { candidate, diff } = before && folder ? picturesOf(before, folder) : ({} as PagePictures);
  return { direction, by, score: before?.score, pictures: { candidate, diff } };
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
  return [
    { title: 'Why', notes: notes(messagesOf(results)) },
    ...critics.map((critic) => ({
      title: `Critic ${critic.name}`,
      notes: capped([criticOutcome(critic), ...critic.findings.map(findingText), ...critic.warnings], (text) => ({
        text,
      })),
    })),
    { title: 'Warnings', notes: [...capped(warnings, (text) => ({ text })), ...notes(warningsOf(results))] },
    { title: 'Ignored', notes: notes(ignoredOf(results)) },
    { title: 'Originals drawn by', notes: notes(standInsOf(results)) },
  ].filter((section) => section.notes.length > 0);
}

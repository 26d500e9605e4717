import { resolve } from 'node:path';
import { cropOf, leadsWithCauses, problemsOf, warningLines } from '../loop/feedback.js';
import { shortened } from '../loop/markdown.js';
import { standingOf } from '../loop/state.js';
import type { Cause, FixSummary, SourcePlace, SpacingRow } from '../model/causes.js';
import type { CriticalKind } from '../model/defects.js';
import type { Box } from '../model/geometry.js';
import type { Report, Result, Status } from '../model/results.js';
import { changeOf, formatChange, scoreText } from '../report/figures.js';
import { criticalDefectsOf, type Defect, defectsOf, worstFew } from '../report/groups.js';
import { closingText, VERDICTS } from '../report/wording.js';
import { listed } from '../system/text.js';

const MOST = { views: 12, critical: 12, causes: 8, defects: 6, spacingRows: 24, notes: 8, characters: 600 };

interface ViewChange {
  id: string;
  from: number | null;
  to: number | null;
}

export interface Change {
  /** Of the mean over the views that both calls measured. A view without a score counts as 100. */
  mean: number;
  better: ViewChange[];
  worse: ViewChange[];
}

interface ListedDefect extends Box {
  view: string;
  hint: string;
  crop?: string;
}

/** The result of the tool `check`. Some clients show a model nothing else, so it stands alone, with full paths. */
export interface CheckSummary {
  status: Status;
  code?: string;
  verdict: string;
  mean?: number;
  partial?: string[];
  /** Absent on the first call. */
  change?: Change;
  /** What fails the check whatever the scores are. */
  problems: string[];
  /** Gravest first. */
  criticalDefects: (ListedDefect & { kind: CriticalKind })[];
  causes: (Omit<Cause, 'examples'> & { source?: SourcePlace; crop?: string })[];
  fixes?: FixSummary;
  spacing?: { view: string; rows: SpacingRow[] };
  defects: ListedDefect[];
  /** The worst few. */
  views: { id: string; status: Status; score: number | null; realText?: number; diff?: string }[];
  warnings: string[];
  /** The whole report, as a file. */
  report?: string;
}

export function summaryOf(report: Report, earlier: Map<string, Result>): CheckSummary {
  const { status, code, results, partial, fixes } = report;
  const path = (name?: string): string | undefined => name && resolve(report.folder, name);
  const notes = (lines: string[]): string[] =>
    lines.slice(0, MOST.notes).map((line) => shortened(line, MOST.characters));
  const listedDefect = ({ worst, region: { hint, x, y, width, height, crop } }: Defect): ListedDefect => ({
    ...{ view: worst.id, hint, x, y, width, height },
    crop: path(crop),
  });
  const byId = new Map(results.map((result) => [result.id, result]));
  const views = worstFew(results, MOST.views);
  const spaced = views.find(({ spacing }) => spacing?.length);
  const criticalDefects = criticalDefectsOf(results)
    .slice(0, MOST.critical)
    .map((each) => ({ kind: each.kind, ...listedDefect(each) }));
  // Fixes were tried together, so none may be left out.
  const causes = (report.causes ?? [])
    .filter(({ fix }, index) => fix || index < MOST.causes)
    .map((cause) => {
      const { examples, views: ids, ...rest } = cause;
      // The first view is that of `source`, so that both can be given to "inspect".
      const views = [...new Set([...examples.map(({ view }) => view), ...ids])].slice(0, MOST.views);
      return { ...rest, views, source: examples[0]?.source, crop: path(cropOf(cause, byId)) };
    });
  return {
    status,
    code,
    verdict: `${VERDICTS[status]}. ${closingText(report)}`,
    mean: results.length > 0 ? standingOf(report).mean : undefined,
    partial,
    change: changeSince(earlier, results),
    problems: notes(problemsOf(report)),
    ...(leadsWithCauses(report) ? { causes, criticalDefects } : { criticalDefects, causes }),
    fixes: fixes && { ...fixes, patch: path(fixes.patch), remaining: fixes.remaining?.slice(0, MOST.causes) },
    spacing: spaced && { view: spaced.id, rows: (spaced.spacing ?? []).slice(0, MOST.spacingRows) },
    defects: defectsOf(results).slice(0, MOST.defects).map(listedDefect),
    views: views.map((each) => ({
      id: each.id,
      status: each.status,
      score: each.score,
      realText: each.realText,
      diff: path(each.images.diff),
    })),
    warnings: notes(warningLines(report)),
    report: results.length > 0 ? path('report.json') : undefined,
  };
}

function changeSince(earlier: Map<string, Result>, results: Result[]): Change | undefined {
  const both = results.flatMap(({ id, score }) => {
    const was = earlier.get(id);
    return was ? { id, from: was.score, to: score } : [];
  });
  if (both.length === 0) return undefined;
  const by = ({ from, to }: ViewChange): number => changeOf(from ?? 100, to ?? 100);
  const largest = (sign: number): ViewChange[] =>
    both
      .filter((each) => sign * by(each) > 0)
      .sort((a, b) => sign * (by(b) - by(a)))
      .slice(0, MOST.views);
  const mean = changeOf(0, both.reduce((sum, each) => sum + by(each), 0) / both.length);
  return { mean, better: largest(-1), worse: largest(1) };
}

export function changeText({ mean, better, worse }: Change): string {
  const viewText = ({ id, from, to }: ViewChange): string =>
    `${id} (${scoreText({ score: from })} to ${scoreText({ score: to })})`;
  if (better.length + worse.length === 0) return 'No score has changed since the last check.';
  return [
    `Since the last check, the mean changed by ${formatChange(mean)}.`,
    ...(worse.length > 0 ? [`Worse: ${listed(worse.map(viewText))}.`] : []),
    ...(better.length > 0 ? [`Better: ${listed(better.map(viewText))}.`] : []),
  ].join(' ');
}

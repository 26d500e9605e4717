// The causes and the spacing table, as the HTML report holds them.
import { groupBy } from '../explain/causes/numbers.js';
import type { CauseExample } from '../model/causes.js';
import type { Region } from '../model/regions.js';
import type { Report, Result } from '../model/results.js';
import {
  breakdownText,
  causeDetails,
  causesOf,
  featureLines,
  fixesText,
  type ListedCause,
  sourceText,
  spacingTable,
} from './causes.js';
import { whereText } from './wording.js';

/** Where one thing is on each side. */
export type SideBoxes = NonNullable<Region['boxes']>;

export interface PageExample {
  view: string;
  cost: number;
  pieces?: SideBoxes;
  /** Only one side's box is known, and the other side has a copy of it. */
  isCopied?: boolean;
  source?: string;
  details: string[];
}

export interface PageCause {
  kind: string;
  hint: string;
  cost: number;
  where: string;
  /** The `place` of each view that has it. */
  views: number[];
  details: string[];
  hasFix: boolean;
  examples: PageExample[];
}

export interface PageCauses {
  list: PageCause[];
  unlisted: number;
  breakdown: string;
  fixes: string;
  /** What is still wrong with the fixes applied, and the mean by then. */
  remaining?: { list: PageCause[]; mean: number };
}

export interface PageSpacingRow {
  y: string;
  block: string;
  errors: string;
  pieces: SideBoxes;
}

export function pageCauses(report: Report, places: Map<Result, number>, most: number): PageCauses {
  const pageCause = ({ cause, results }: ListedCause): PageCause => ({
    kind: cause.kind,
    hint: cause.hint,
    cost: cause.cost,
    where: whereText(results),
    views: results.map((result) => places.get(result) as number),
    details: causeDetails(cause),
    hasFix: [cause.fix ?? []].flat().some(({ file }) => file),
    examples: cause.examples.map((example) => pageExample(example, results)),
  });
  const { fixes } = report;
  const causes = causesOf(report);
  const remaining = fixes?.remaining?.slice(0, most).map((cause) => ({ ...cause, examples: [] }));
  return {
    list: causes.slice(0, most).map(pageCause),
    unlisted: Math.max(0, causes.length - most),
    breakdown: causes.length > 0 ? breakdownText(report) : '',
    fixes: fixesText(report),
    remaining:
      fixes?.count && remaining
        ? { list: causesOf({ ...report, causes: remaining }).map(pageCause), mean: fixes.after }
        : undefined,
  };
}

/** An earlier release stored only the original's box, so there the example's region gives both sides. */
function pageExample({ view, cost, region, box, candidateBox, source }: CauseExample, results: Result[]): PageExample {
  const reported = results.find(({ id }) => id === view)?.regions[region ?? -1];
  const { original, candidate } = (!candidateBox && reported?.boxes) || { original: box, candidate: candidateBox };
  const known = original ?? candidate ?? reported;
  return {
    view,
    cost,
    pieces: known && { original: original ?? known, candidate: candidate ?? known },
    isCopied: !(original && candidate) || undefined,
    source: source && [sourceText(source), source.error].filter(Boolean).join(' '),
    details: source ? featureLines(source) : [],
  };
}

/** A table of eight columns does not fit beside the pictures, so each row lists its own errors. */
export function pageSpacingRows({ spacing = [], sizes }: Result, most: number): PageSpacingRow[] {
  const groups = groupBy(spacing, (row) => JSON.stringify({ ...row, text: undefined }));
  return [...groups.values()].slice(0, most).map((alike) => {
    const { head, rows } = spacingTable(alike);
    const [[y, block, ...cells]] = rows;
    // A row of an earlier release has only its top.
    const [{ box = { x: 0, y: alike[0].y, width: sizes?.original.width ?? 0, height: 1 }, candidateBox }] = alike;
    const errors = cells.map((cell, index) => `${head[index + 2]} ${cell}`).join(' · ');
    return { y, block, errors, pieces: { original: box, candidate: candidateBox } };
  });
}

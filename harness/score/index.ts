// Match first, then measure. In order: pixels/ compares in place, text/ aligns known words, segment/ cuts out pieces,
// match/ pairs them, measure/, certainty/ and doubts/ judge them, cost.ts prices them, and regions/ groups them.
import { intersection } from '../model/boxes.js';
import type { Layouts } from '../model/layout.js';
import type { IndexedPixels, Pixels } from '../model/pixels.js';
import { noCost } from './cost.js';
import { fadedOriginal, hatch, markFindings, outline, paintMask } from './diff.js';
import { type Judged, judge } from './judge.js';
import { matchInPlace } from './matches.js';
import { CANDIDATE, Canvas, ORIGINAL } from './pixels/canvas.js';
import { compareInPlace } from './pixels/compare.js';
import { hasEdge, weighPictures } from './pixels/content.js';
import { boxesOf, ignoreAreas } from './pixels/ignore.js';
import { loadPictures } from './pixels/load.js';
import { plainRatio } from './plain-ratio.js';
import { hasInk } from './segment/labels.js';
import { Alignment } from './text/align.js';
import { realTextOf } from './text/real-text.js';
import { wordsOf } from './text/words.js';
import type { Figures, Score, ScoreOptions, Tolerance } from './types.js';

export { defectsOf } from './defects.js';
export type * from './types.js';

export const DEFAULT_TOLERANCE: Tolerance = { shift: 1, subpixel: true, colour: 4, edge: 0.28 };

/** What two equal pictures come to, where there is content and no ignore rule. */
const MATCH: Figures = {
  score: 0,
  parts: noCost(),
  regions: [],
  criticalDefects: [],
  matches: [],
  defectArea: 0,
  lostArea: 0,
  ignoredShare: 0,
  ignoredByRule: [],
  ignoredAsText: 0,
  warnings: [],
};

/** The figures of two equal pictures that have content and no ignore rule, unless their pixels must tell which text is drawn. */
export function scoreEqual({ layouts = {}, seeksDrawnText }: ScoreOptions): Figures | undefined {
  const alignment = alignmentOf(layouts);
  if (mayHaveDrawnText(alignment, layouts, seeksDrawnText)) return undefined;
  const realText = realTextOf(alignment, { shows: () => true, isSame: () => true });
  return { ...structuredClone(MATCH), matches: alignment.candidate.map(matchInPlace), realText };
}

export function scorePictures(original: Pixels, candidate: Pixels, options: ScoreOptions = {}): Score {
  const inFull = (): Score => scoreInFull(original, candidate, options);
  const isEqual = original === candidate && !options.ignore?.length && !options.ignoreText && hasEdge(original);
  const figures = isEqual && scoreEqual(options);
  return figures ? { ...figures, drawDiff: () => inFull().drawDiff() } : inFull();
}

const alignmentOf = ({ original, candidate }: Layouts): Alignment =>
  new Alignment(wordsOf(original), wordsOf(candidate));

function mayHaveDrawnText(alignment: Alignment, { candidate }: Layouts, seeksDrawnText = false): boolean {
  return Boolean(candidate) && !alignment.isWhole && (seeksDrawnText || alignment.original.length > 0);
}

function scoreInFull(original: Pixels, candidate: Pixels, options: ScoreOptions): Score {
  const { metric, threshold = 0.1, layouts = {}, ignoreText = false, cuts, known, seeksDrawnText, memo = {} } = options;
  const tolerance = { ...DEFAULT_TOLERANCE, ...options.tolerance };
  const canvas = new Canvas(original, candidate, options.scale ?? 1);
  const sharedRows = loadPictures(canvas, tolerance.subpixel);
  const rules = (options.ignore ?? []).map(boxesOf);
  const shares = ignoreAreas(canvas, rules, tolerance.colour);
  const contents = weighPictures(canvas);
  const cellDiff = compareInPlace(canvas, contents, sharedRows, tolerance);
  const alignment = alignmentOf(layouts);
  const realText = realTextOf(alignment, {
    shows: (side, word) =>
      hasInk(canvas, side === 'original' ? ORIGINAL : CANDIDATE, intersection(canvas.fromPx(word), canvas.area)),
    isSame: (box) => !cellDiff.isWrongIn(canvas.fromPx(box)),
  });
  const isSettled = !cellDiff.extent() && !ignoreText && !mayHaveDrawnText(alignment, layouts, seeksDrawnText);
  const judged: Partial<Judged> | undefined = isSettled
    ? undefined
    : judge(canvas, contents, cellDiff, { tolerance, layouts, alignment, ignoreText, cuts, known, memo });
  const { findings = [], forgiven = [], ...figures } = judged ?? { matches: alignment.candidate.map(matchInPlace) };
  const content: Figures = { ...structuredClone(MATCH), ...shares, ...figures, realText };
  content.ignoredShare = Math.min(
    100,
    shares.ignoredShare + (content.ignoredAsText * (100 - shares.ignoredShare)) / 100,
  );
  if (!content.score && contents.original.isBlank) content.warnings = ['Both pictures are blank.'];

  const ignored = [...rules.flat(), ...forgiven];
  const plain =
    metric === 'pixelmatch'
      ? plainRatio(original, candidate, { scale: canvas.scale, threshold, ignored, explained: content.regions })
      : undefined;
  const drawDiff = (): IndexedPixels => {
    if (!canvas.isLatest) throw new Error('drawDiff() was called after another score. Call it before the next one.');
    if (!plain) markFindings(canvas, findings);
    const picture = fadedOriginal(canvas, !plain);
    if (plain) paintMask(picture, plain.differs);
    hatch(picture, ignored, canvas.scale, 'ignored');
    const doubted = (layouts.original?.doubts ?? []).map(({ box }) => box);
    if (!plain) hatch(picture, doubted, canvas.scale, 'doubtful');
    outline(picture, (plain ?? content).regions, canvas.scale);
    return picture;
  };
  if (!plain) return { ...content, drawDiff };
  const { score, regions, defectArea } = plain;
  return { ...content, score, regions, defectArea, parts: undefined, criticalDefects: [], matches: [], drawDiff };
}

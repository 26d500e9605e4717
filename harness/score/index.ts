import { Canvas } from './canvas.js';
import { joinEffects } from './causes.js';
import { findWrongCells } from './compare.js';
import { hasEdge, weighPictures } from './content.js';
import { defectsOf } from './defects.js';
import { fadedOriginal, hatch, outline, paintMask } from './diff.js';
import { boxesOf, ignoreAreas } from './ignore.js';
import { loadPictures } from './load.js';
import { Mismatch, Tally } from './mismatch.js';
import { findMoves } from './moves.js';
import { plainRatio } from './plain-ratio.js';
import { refineKind, regionsOf, roundUp } from './regions.js';
import { judgeText } from './text/forgive.js';
import type { Figures, IndexedPixels, Pixels, Score, ScoreOptions, Tolerance } from './types.js';

export { explainRegions } from './explain.js';
export type * from './types.js';

export const DEFAULT_TOLERANCE: Tolerance = { shift: 1, subpixel: true, colour: 4, edge: 0.28 };

/** What two equal pictures come to, where there is content and no ignore rule. */
export const MATCH: Figures = {
  score: 0,
  regions: [],
  defectArea: 0,
  lostArea: 0,
  ignoredShare: 0,
  ignoredByRule: [],
  ignoredAsText: 0,
  warnings: [],
};

export function scorePictures(original: Pixels, candidate: Pixels, options: ScoreOptions = {}): Score {
  const inFull = (): Score => scoreInFull(original, candidate, options);
  if (original !== candidate || options.ignore?.length || options.ignoreText || !hasEdge(original)) return inFull();
  return { ...structuredClone(MATCH), drawDiff: () => inFull().drawDiff() };
}

function scoreInFull(original: Pixels, candidate: Pixels, options: ScoreOptions): Score {
  const tolerance = { ...DEFAULT_TOLERANCE, ...options.tolerance };
  const canvas = new Canvas(original, candidate, options.scale ?? 1);
  const sharedRows = loadPictures(canvas, tolerance.subpixel);
  const rules = (options.ignore ?? []).map(boxesOf);
  const text = options.ignoreText && judgeText(canvas, options.ignoreText, tolerance);
  const shares = ignoreAreas(canvas, rules, text, tolerance.colour);
  const contents = weighPictures(canvas);
  const mismatch = new Mismatch(canvas, contents, findWrongCells(canvas, contents, sharedRows, tolerance));
  const parts = defectsOf(mismatch, findMoves(mismatch, tolerance), text?.misplaced);
  for (const part of parts) refineKind(mismatch, part, tolerance);
  const defects = joinEffects(mismatch, parts);

  const sum = (field: 'wrong' | 'extra' | 'lost'): number => defects.reduce((all, defect) => all + defect[field], 0);
  const content = contents.original.total() + sum('extra');
  const points = 100 / Math.max(content, sum('wrong') + sum('extra'));
  const explained = regionsOf(mismatch, defects, points, tolerance);
  const ignored = [...rules.flat(), ...(text?.forgiven ?? [])];
  const { metric, threshold = 0.1 } = options;
  const plain =
    metric === 'pixelmatch'
      ? plainRatio(original, candidate, { scale: canvas.scale, threshold, ignored, explained })
      : undefined;
  const regions = plain?.regions ?? explained;
  const drawDiff = (): IndexedPixels => {
    const picture = fadedOriginal(canvas, plain ? [] : mismatch.cells);
    if (plain) paintMask(picture, plain.differs);
    hatch(picture, ignored, canvas.scale);
    outline(picture, regions, canvas.scale);
    return picture;
  };
  return {
    score: plain?.score ?? roundUp(points * (sum('wrong') + sum('extra'))),
    regions,
    defectArea: plain?.defectArea ?? Math.ceil(mismatch.sum(mismatch.cells, Tally.area) * canvas.unit ** 2),
    lostArea: Math.ceil(sum('lost') * canvas.unit ** 2),
    ...shares,
    warnings: content ? [] : ['Both pictures are blank.'],
    drawDiff,
  };
}

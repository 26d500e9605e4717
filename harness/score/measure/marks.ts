// Small marks that change what words mean: underlines, strike-throughs, exponents, bullets and arrowheads.

import { bottomOf, centreOf, grown, rightOf, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Decoration } from '../../model/layout.js';
import type { Mark } from '../../model/regions.js';
import type { InkProfile } from '../match/ink-profile.js';
import type { Matching, MatchSide, PiecePair } from '../match/pairs.js';
import { CANDIDATE, type Canvas, ORIGINAL, SHARP, type Side } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';
import type { Label, Rule } from '../segment/pieces.js';
import { contrastOf, lengthOf } from '../segment/rules.js';
import type { PieceFinding } from './findings.js';

const WIDEST_HEAD = 24;
/** A stroke over these shares of a word's width strikes it through. */
const STRUCK = { surely: 0.95, perhaps: 0.55 };
const NAMES: Record<Decoration, Mark> = {
  underline: 'underline',
  'line-through': 'strike-through',
  overline: 'overline',
};

type Marked = Pick<PieceFinding, 'mark' | 'isMarkAdded'> | undefined;

/** The mark that only one side of a pair has. */
export function markBetween(matching: Matching, pair: PiecePair): Marked {
  const { canvas } = matching;
  const { labels, profiles, rules } = pair;
  if (rules?.candidate && rules.original.stroke !== undefined) {
    const heads = [-1, 1].map((end) => [
      headOf(canvas, ORIGINAL, rules.original, end),
      headOf(canvas, CANDIDATE, rules.candidate as Rule, end),
    ]);
    const lone = heads.find((widths) => Math.max(...widths) >= 4 && Math.min(...widths) <= 1);
    return lone && { mark: 'arrowhead', isMarkAdded: lone[1] > lone[0] };
  }
  const known = pair.isSameText && labels ? markInLayouts(matching, labels) : undefined;
  if (
    known ||
    pair.kind !== 'word' ||
    !profiles ||
    pair.distance < 0.02 ||
    pair.isOtherText ||
    pair.original.width < 1.6 * pair.original.height
  )
    return known;
  const [isStruck, mayBeStruck] = [STRUCK.surely, STRUCK.perhaps].map(
    (share) => (side: Side) =>
      hasStrokeThrough(canvas, side, side === ORIGINAL ? profiles.original : profiles.candidate, share),
  );
  if (isStruck(ORIGINAL) && !mayBeStruck(CANDIDATE)) return { mark: 'strike-through', isMarkAdded: false };
  return isStruck(CANDIDATE) && !mayBeStruck(ORIGINAL) ? { mark: 'strike-through', isMarkAdded: true } : undefined;
}

/** Whether an unbroken stroke runs through the middle of a word, over a share of its width. */
function hasStrokeThrough(canvas: Canvas, side: Side, profile: InkProfile, share: number): boolean {
  const { box, y: middle, spread, ground, peak, left, right } = profile;
  const length = share * (right - left);
  for (let y = Math.round(middle - 0.7 * spread); y < middle + 0.5 * spread; y++) {
    for (let x = box.x, run = 0; x <= rightOf(box) && rightOf(box) + 1 - x + run >= length; x++) {
      run = Math.abs(canvas.bytes[canvas.at(x, y, side + SHARP)] - (ground & 255)) > 0.6 * peak ? run + 1 : 0;
      if (run >= length) return true;
    }
  }
  return false;
}

/** By how many pixels a line widens at one end, where it then tapers again. */
function headOf(canvas: Canvas, side: Side, rule: Rule, end: number): number {
  const { x, y } = centreOf(rule);
  const widthAt = (step: number): number => {
    const along = end * (lengthOf(rule) / 2 + step);
    const isInk = (across: number): boolean =>
      colourDistance(
        rule.isUpright ? colourOn(canvas, side, x + across, y + along) : colourOn(canvas, side, x + along, y + across),
        rule.stroke ?? -1,
      ) <
      0.4 * contrastOf(rule);
    let [from, to] = [0, 0];
    while (from < WIDEST_HEAD && isInk(-from)) from++;
    while (to < WIDEST_HEAD && isInk(to + 1)) to++;
    return from + to;
  };
  const widths = Array.from({ length: 24 }, (_, n) => widthAt(n - 8));
  const widest = widths.indexOf(Math.max(...widths.filter((width) => width < WIDEST_HEAD)));
  const tapers =
    widths[widest + 2] > 0 && widths[widest + 2] < widths[widest] && widths[widest + 4] < widths[widest + 2];
  return tapers ? widths[widest] - widthAt(-16) : 0;
}

function markInLayouts(matching: Matching, { original, candidate }: Record<MatchSide['name'], Label[]>): Marked {
  const isRaised = (labels: Label[]): boolean => labels.some(({ word }) => word.isScript);
  if (original[0].word.passage) return undefined;
  if (isRaised(original) !== isRaised(candidate))
    return { mark: 'exponent or index', isMarkAdded: isRaised(candidate) };
  const [a, b] = [original, candidate].map(([{ word }]) => word.decorations);
  if (!a || !b) return undefined;
  for (const [own, other, matchSide, [{ box }]] of [
    [a, b, matching.candidate, candidate],
    [b, a, matching.original, original],
  ] as const) {
    const lacking = own.find((decoration) => !other.includes(decoration));
    // A border can draw the same line.
    const isDrawn = matchSide.rules
      .near(box, 0, 4)
      .some(
        (rule) => !rule.isUpright && rule.stroke !== undefined && lineMark(rule, box) === NAMES[lacking as Decoration],
      );
    if (lacking && !isDrawn) return { mark: NAMES[lacking], isMarkAdded: own === b };
  }
  return undefined;
}

/** Of a piece that only one side has: the mark that it is to what stands beside it. */
export function markOf(matchSide: MatchSide, { single, kind }: PieceFinding): Mark | undefined {
  if (!single) return undefined;
  const { box, rule, span } = single;
  const words = matchSide.pieces.wordGrid
    .near(box, 32, 6)
    .filter((word) => word !== span && matchSide.kindOf(word) === 'word' && matchSide.matchedBy[word.first]);
  if (rule) {
    const line = words
      .map((word) => matchSide.lineOf(word.first))
      .find((each) => each.height < 2 * each.size && box.x > each.x - 8 && rightOf(box) < rightOf(each) + 8);
    return line && !rule.isUpright ? lineMark(box, grown(line, 0, 0.15 * line.size)) : undefined;
  }
  if (span && matchSide.labelsOf(span).length)
    return matchSide.labelsOf(span)[0].word.isScript ? 'exponent or index' : undefined;
  if (kind === 'panel' || single.isPart) return isArrowhead(matchSide, box) ? 'arrowhead' : undefined;
  const leads = (word: Box): boolean =>
    word.x > rightOf(box) &&
    Math.max(box.width, box.height) < 0.75 * word.height &&
    shareInside(box, grown(word, 40, 0)) > 0.9;
  return Math.abs(box.width - box.height) <= 2 && words.some(leads) && !words.some((word) => word.x < box.x)
    ? 'bullet'
    : undefined;
}

/** At the end of one line that is there. */
function isArrowhead(matchSide: MatchSide, box: Box): boolean {
  const [line, ...others] = matchSide.rules.near(box, 3);
  const isThere = line?.stroke !== undefined && !matchSide.singles.some(({ rule }) => rule === line);
  return isThere && !others.length && Math.max(box.width, box.height) < 32 && shareInside(box, grown(line, 24)) === 1;
}

function lineMark(line: Box, word: Box): Mark | undefined {
  const level = (centreOf(line).y - word.y) / word.height;
  if (level > 0.3 && level < 0.7) return 'strike-through';
  return level >= 0.7 && centreOf(line).y < bottomOf(word) + 4 ? 'underline' : undefined;
}

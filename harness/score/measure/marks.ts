// Small marks that change what words mean: underlines, strike-throughs, exponents, bullets and arrowheads.

import { bottomOf, centreOf, grown, rightOf, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import type { Decoration } from '../../model/layout.js';
import type { Mark } from '../../model/regions.js';
import type { Matching, Pair, Sheet } from '../match/pairs.js';
import type { Label } from '../segment/pieces.js';
import type { Finding } from './findings.js';

const NAMES: Record<Decoration, Mark> = { underline: 'underline', 'line-through': 'strike-through', overline: 'overline' };

/** Of words that both sources know: the mark that only one of them has. */
export function markBetween(matching: Matching, { original, candidate }: Record<Sheet['name'], Label[]>): Pick<Finding, 'mark' | 'isMarkAdded'> | undefined {
  const isRaised = (labels: Label[]): boolean => labels.some(({ word }) => word.isScript);
  if (original[0].word.passage) return undefined;
  if (isRaised(original) !== isRaised(candidate)) return { mark: 'exponent or index', isMarkAdded: isRaised(candidate) };
  const [a, b] = [original, candidate].map(([{ word }]) => word.decorations);
  if (!a || !b) return undefined;
  for (const [own, other, sheet, [{ box }]] of [
    [a, b, matching.candidate, candidate],
    [b, a, matching.original, original],
  ] as const) {
    const lacking = own.find((decoration) => !other.includes(decoration));
    // A border can draw the same line.
    const isDrawn = sheet.rules.near(box, 0, 4).some((rule) => !rule.isUpright && rule.stroke !== undefined && lineMark(rule, box) === NAMES[lacking as Decoration]);
    if (lacking && !isDrawn) return { mark: NAMES[lacking], isMarkAdded: own === b };
  }
  return undefined;
}

/** Of a piece that only one side has: the mark that it is to what stands beside it. */
export function markOf(sheet: Sheet, { single, kind }: Finding): Mark | undefined {
  if (!single) return undefined;
  const { box, rule, span } = single;
  const words = sheet.pieces.wordGrid.near(box, 32, 6).filter((word) => word !== span && sheet.kindOf(word) === 'word' && sheet.matchedBy[word.first]);
  if (rule) {
    const line = words.map((word) => sheet.lineOf(word.first)).find((each) => box.x > each.x - 8 && rightOf(box) < rightOf(each) + 8);
    return line && !rule.isUpright ? lineMark(box, grown(line, 0, 0.15 * line.size)) : undefined;
  }
  if (span && sheet.labelsOf(span).length) return sheet.labelsOf(span)[0].word.isScript ? 'exponent or index' : undefined;
  if (kind === 'panel' || single.isPart) return isArrowhead(sheet, box) ? 'arrowhead' : undefined;
  const leads = (word: Box): boolean =>
    word.x > rightOf(box) && Math.max(box.width, box.height) < 0.75 * word.height && shareInside(box, grown(word, 40, 0)) > 0.9;
  return Math.abs(box.width - box.height) <= 2 && words.some(leads) && !words.some((word) => word.x < box.x) ? 'bullet' : undefined;
}

/** Of a small shape at the end of a line, where the other side has little more than the line. */
export function arrowheadBetween(matching: Matching, { kind, looks }: Pair): Pick<Finding, 'mark' | 'isMarkAdded'> | undefined {
  if (!looks || kind === 'word') return undefined;
  const [more, less] = looks.original.amount > looks.candidate.amount ? [matching.original, matching.candidate] : [matching.candidate, matching.original];
  const { box, amount } = looks[more.name];
  const isLost = looks[less.name].amount < 0.72 * amount && Math.min(box.width, box.height) > 5 && isArrowhead(more, box);
  return isLost ? { mark: 'arrowhead', isMarkAdded: more === matching.candidate } : undefined;
}

/** At the end of one line that is there. */
function isArrowhead(sheet: Sheet, box: Box): boolean {
  const [line, ...others] = sheet.rules.near(box, 3);
  const isThere = line?.stroke !== undefined && !sheet.singles.some(({ rule }) => rule === line);
  return isThere && !others.length && Math.max(box.width, box.height) < 32 && shareInside(box, grown(line, 24)) === 1;
}

function lineMark(line: Box, word: Box): Mark | undefined {
  const level = (centreOf(line).y - word.y) / word.height;
  if (level > 0.3 && level < 0.7) return 'strike-through';
  return level >= 0.7 && centreOf(line).y < bottomOf(word) + 4 ? 'underline' : undefined;
}

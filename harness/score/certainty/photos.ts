// On a photo, cutting out pieces by pixels alone is unreliable. It gives the same pieces on both sides only while
// nothing has moved.

import { grown, shareInside } from '../../model/boxes.js';
import type { Box } from '../../model/geometry.js';
import { Grid } from '../../model/grid.js';
import type { Matching, MatchSide } from '../match/pairs.js';
import { labelsOf, type PieceFinding, placeOf } from '../measure/findings.js';
import type { Canvas } from '../pixels/canvas.js';
import { colourDistance, colourOn } from '../pixels/colours.js';

/** A view has been laid out anew once this share of its content has moved or changed size. */
const RELAID_SHARE = 0.05;
/** Of the points around a piece on plain ground, more than half are within two levels of one of them. */
const RING = { points: 24, away: 5, levels: 2 };

/** Marks pixel-only findings as unsure where they lie on a picture that changed, or on any photo in a view that moved. */
export function doubtOnPhotos(matching: Matching, findings: PieceFinding[]): void {
  const { canvas, original, candidate } = matching;
  const changed = Grid.of(
    findings.flatMap(({ pair, faults, picture }) =>
      pair?.view && (faults.size || faults.colour || picture) ? [pair.original] : [],
    ),
  );
  const moved = findings.reduce((sum, { faults, weight }) => sum + (faults.shift || faults.size ? weight : 0), 0);
  const isDisturbed = moved > RELAID_SHARE * original.pieces.weight;
  for (const finding of findings) {
    const { pair, faults, kind, expected, isOnPicture } = finding;
    const isKnown = (matchSide: MatchSide): boolean => labelsOf(matchSide, finding).length > 0;
    if (!finding.isSure || pair?.view) continue;
    const box = placeOf(finding);
    const isNamed = isKnown(original) || isKnown(candidate);
    // A wrong letter is found by pixels, even in a word that one source knows.
    const isByPixels = !isNamed || finding.hasOtherLetter;
    if (isByPixels && !isOnPicture && changed.near(box).some((picture) => shareInside(box, grown(picture, 6)) > 0.7))
      finding.isSure = false;
    if (isNamed) continue;
    // A source that knows its pictures also knows what stands on them.
    const matchSide = finding.original ? original : candidate;
    if (!isDisturbed || !(expected || faults.garbled) || kind === 'picture' || matchSide.pieces.knowsGraphics) continue;
    finding.isSure &&= [original, candidate].some((each) =>
      isOnPlainGround(canvas, each, (finding[each.name] ?? expected) as Box),
    );
  }
}

function isOnPlainGround(canvas: Canvas, { side }: MatchSide, box: Box): boolean {
  const { x, y, width, height } = grown(box, RING.away);
  const colours = Array.from({ length: RING.points }, (_, n) =>
    colourOn(canvas, side, x + (width * (n >> 1)) / (RING.points / 2 - 1), y + (n & 1) * height),
  );
  const isUsual = (colour: number): boolean =>
    2 * colours.filter((other) => colourDistance(colour, other) <= RING.levels).length > RING.points;
  return colours.some(isUsual);
}
